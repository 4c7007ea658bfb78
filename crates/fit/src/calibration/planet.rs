//! Where a planet that bends the flights would be.

use glam::{DMat3, DVec3};

use super::candidate::{Candidate, PLANET_CENTRE, PLANET_RADIUS, PLANET_STRENGTH};
use super::fit::Guess;
use super::flights::{Log, LoggedFlight};
use super::rounding::significant;

/// Places in the world, each with the acceleration there, over enough samples that rounding does not swamp it.
fn accelerations(flight: &LoggedFlight) -> impl Iterator<Item = (DVec3, DVec3)> {
    let (LoggedFlight { times, positions, start, .. }, span) = (flight, flight.times.len().div_ceil(12));
    let velocity =
        move |from: usize| (positions[from + span] - positions[from]) / (times[from + span] - times[from]);
    (span..times.len() - span).map(move |at| {
        (
            *start + positions[at],
            (velocity(at) - velocity(at - span)) * 2.0 / (times[at + span] - times[at - span]),
        )
    })
}

/// The point that is nearest, by least squares, to all the lines along which the flights are pulled.
pub fn first_guess(log: &Log) -> Option<Guess> {
    let pulls: Vec<_> = log.flights.iter().flat_map(accelerations).collect();
    let (mut normal, mut sum) = (DMat3::ZERO, DVec3::ZERO);
    for &(place, pull) in &pulls {
        let across = DMat3::IDENTITY * pull.length_squared()
            - DMat3::from_cols(pull * pull.x, pull * pull.y, pull * pull.z);
        (normal, sum) = (normal + across, sum + across * place);
    }
    let centre = normal.try_inverse()? * sum;
    let strength =
        pulls.iter().map(|&(place, pull)| pull.dot(centre - place) * place.distance(centre)).sum::<f64>();
    let mut guess = Guess { free: [&PLANET_CENTRE[..], &[PLANET_STRENGTH]].concat(), ..Guess::straight(log) };
    let constants = &mut guess.candidate.constants;
    PLANET_CENTRE.iter().zip(centre.to_array()).for_each(|(&axis, part)| constants[axis] = part);
    // Well inside the flights, so that they stay outside it while its centre is fitted.
    (constants[PLANET_STRENGTH], constants[PLANET_RADIUS]) =
        (strength / pulls.len() as f64, nearest(log, centre) / 4.0);
    Some(guess)
}

fn nearest(log: &Log, centre: DVec3) -> f64 {
    let places =
        log.flights.iter().flat_map(|flight| flight.positions.iter().map(|&place| flight.start + place));
    places.map(|place| place.distance(centre)).fold(f64::MAX, f64::min)
}

/// With its planet about as large as the flights allow, so that no shot is sent through the real one.
pub fn with_largest_radius(mut candidate: Candidate, log: &Log) -> Candidate {
    let centre = PLANET_CENTRE.map(|axis| candidate.constants[axis]).into();
    candidate.constants[PLANET_RADIUS] = significant(0.999 * nearest(log, centre), 4);
    candidate
}
