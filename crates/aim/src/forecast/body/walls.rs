//! Keeps many guesses out of walls, by sweeping only a few of them.
//!
//! Those few are spread over the rest by weight and distance, as k-means++ seeds are. Every guess is then confined by
//! the surfaces that the nearest of them met.

use super::confines::{Confines, Surfaces};
use crate::forecast::guess::Guess;

const MOST_SWEPT: usize = 5;
/// A guess is not worth a sweep if its weight, times its squared distance in radii from a swept one, is under this.
const NEGLIGIBLE: f64 = 0.01;

/// For shots that land by about `time`. The guesses have their points at the same times. Returns when a wall stops each.
pub fn confine(guesses: &mut [Guess], confines: &Confines<'_>, time: f64, radius: f64) -> Vec<f64> {
    let last = guesses
        .first()
        .map_or(0, |guess| guess.points[..guess.points.len() - 2].partition_point(|point| point.0 < time));
    let ends: Vec<_> = guesses.iter().map(|guess| guess.points[last].1).collect();
    // For each guess, the nearest that has been swept, and the squared distance to it.
    let (mut swept, mut nearest) = (Vec::<Surfaces>::new(), vec![(usize::MAX, 1e30); ends.len()]);
    while swept.len() < MOST_SWEPT {
        let needs = guesses.iter().zip(&nearest).map(|(guess, nearest)| guess.weight * nearest.1);
        let neediest = needs.enumerate().max_by(|one, other| one.1.total_cmp(&other.1));
        let Some((index, _)) = neediest.filter(|&(_, need)| need > NEGLIGIBLE * radius * radius) else {
            break;
        };
        for (nearest, end) in nearest.iter_mut().zip(&ends) {
            let apart = end.distance_squared(ends[index]);
            if apart < nearest.1 {
                *nearest = (swept.len(), apart);
            }
        }
        swept.push(confines.survey(&mut guesses[index].points[..=last].to_vec()));
    }
    let confine = |(guess, (sweep, _)): (&mut Guess, (usize, f64))| {
        let surfaces = swept.get(sweep).filter(|surfaces| !surfaces.is_empty());
        surfaces.map_or(f64::INFINITY, |surfaces| confines.confine_by(surfaces, &mut guess.points))
    };
    guesses.iter_mut().zip(nearest).map(confine).collect()
}
