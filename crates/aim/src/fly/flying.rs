//! The path of a target that is a projectile itself.

use glam::DVec3;

use super::bounce;
use crate::context::{Aim, SolveContext};
use crate::flight::{Curve, Flight};
use crate::motion::Motion;

pub struct Flying<'a> {
    curve: Curve<'a>,
    tick: Option<f64>,
    is_integrated: bool,
}

impl<'a> Flying<'a> {
    /// Flies the given shot of `context` for up to `until` seconds, until it stops and lies there.
    pub fn new(context: SolveContext<'a>, until: f64) -> Self {
        let frame = context.first_launch();
        let (direction, speed) = (
            context.problem.given.as_ref().map_or(DVec3::ZERO, |given| given.direction),
            frame.given_speed().unwrap_or(0.0),
        );
        let aim = Aim { launch_time: 0.0, flight_time: until, direction, speed, is_deflected: true };
        let curve = frame.verified(&aim, until, |tolerance| bounce::fly(&frame, &aim, until, tolerance));
        let flight = &context.problem.projectile.flight;
        Self { curve, tick: flight.tick(), is_integrated: matches!(flight, Flight::Quadratic(_)) }
    }

    pub fn curve(&self) -> &Curve<'a> {
        &self.curve
    }

    /// After this time its path is not known.
    pub fn known_until(&self) -> f64 {
        self.curve.known_until()
    }
}

impl Motion for Flying<'_> {
    fn displacement(&self, time: f64) -> DVec3 {
        self.curve.at(time)
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.curve.sag_between(from, to)
    }

    fn next_corner(&self, time: f64) -> f64 {
        let stop = self.curve.stop();
        let is_flying = stop.is_none_or(|stop| time < stop.time);
        let tick = self.tick.filter(|_| is_flying).map(|tick| ((time / tick).floor() + 1.0) * tick);
        let contacts = self.curve.bounces().iter().chain(&stop).map(|contact| contact.time);
        contacts.chain(tick).filter(|&corner| corner > time).fold(f64::INFINITY, f64::min)
    }

    fn travel(&self, time: f64) -> f64 {
        self.curve.at(time).length()
    }

    fn tracking_work(&self) -> u64 {
        // Each point of a flight under quadratic drag takes a step of integration.
        if self.is_integrated { 12 } else { 2 }
    }
}
