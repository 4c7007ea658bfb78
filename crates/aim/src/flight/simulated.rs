//! A flight that has no formula, moved continuously or tick by tick.

use glam::{DVec3, DVec4};

use super::basic_forces::BasicForces;
use super::continuous::Continuous;
use super::dynamics::Dynamics;
use super::forces::Forces;
use super::guidance::Guidance;
use super::reach::Reach;
use super::spline::Spline;
use super::start::Start;
use super::ticks::Ticks;
use super::trial::{Arrival, FLIGHT_ERROR, TrialFlight};
use crate::budget::WorkBudget;
use crate::motion::Polyline;

#[derive(Clone)]
pub struct Simulated {
    pub forces: Forces,
    pub ticks: Option<Ticks>,
}

/// One shot's steps, from which any point of it can be had.
pub enum Steps {
    /// With how far from the truth it may be.
    Continuous { spline: Spline, error: f64 },
    /// With the velocity at the end of each tick.
    Ticks { line: Polyline, velocities: Vec<DVec3>, tick: f64 },
}

impl Simulated {
    /// With the time up to which the steps are known.
    pub(super) fn fly(
        &self,
        start: Start,
        guidance: Option<Guidance<'_>>,
        until: f64,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> (Steps, f64) {
        let (dynamics, state) = (Dynamics { forces: &self.forces, start, guidance }, start.state());
        let known_until = |is_known: bool, end: f64| if is_known { f64::INFINITY } else { end };
        let Some(ticks) = self.ticks else {
            let mut stepper =
                Continuous { dynamics, step_error: self.step_error(&start.muzzle, until, tolerance) };
            let mut spline = Spline::starting_at(state.position.truncate(), state.velocity.truncate());
            let is_known = stepper.fly(until, work, |time, knots| spline.push(time, knots)).is_some();
            let known_until = known_until(is_known, spline.end_time());
            return (Steps::Continuous { spline, error: stepper.step_error * FLIGHT_ERROR }, known_until);
        };
        let (mut line, mut velocities) = (Polyline::starting_at(state.position.truncate()), Vec::new());
        let is_known = ticks.fly(&dynamics, until, work, |state| {
            velocities.push(state.velocity.truncate());
            line.push(velocities.len() as f64 * ticks.tick, state.position.truncate());
        });
        let known_until = known_until(is_known, line.end_time());
        (Steps::Ticks { line, velocities, tick: ticks.tick }, known_until)
    }

    /// Whether an error of integration can grow past its estimate.
    pub fn is_sensitive(&self, homes: bool) -> bool {
        self.ticks.is_none() && (homes || self.forces.are_sensitive())
    }

    /// A muzzle speed above this gets no farther: it is capped, or one tick's drag takes most of it.
    pub(super) fn top_speed(&self, start: &Start) -> f64 {
        let (forces, inherited) = (&self.forces, start.muzzle.inherited);
        let (ahead, cap) = (inherited.dot(start.direction), forces.max_speed);
        let capped = match cap * cap - inherited.length_squared() {
            room if room > 0.0 => (ahead * ahead + room).sqrt() - ahead,
            _ => cap + inherited.length(),
        };
        let drag = forces.basic.quadratic * forces.drag_curve.range()[1] * forces.density(start.position());
        capped.min(self.ticks.map_or(f64::INFINITY, |ticks| 0.5 / (drag * ticks.tick)))
    }
}

impl TrialFlight for Simulated {
    fn law(&self) -> &BasicForces {
        &self.forces.basic
    }

    fn max_speed(&self) -> f64 {
        self.forces.max_speed
    }

    fn arrival(&self, start: Start, time: f64, tolerance: f64, work: &WorkBudget<'_>) -> Option<Arrival> {
        let (dynamics, direction) =
            (Dynamics { forces: &self.forces, start, guidance: None }, start.direction);
        let [position, velocity, acceleration] = if let Some(ticks) = self.ticks {
            let (mut last, mut flown) = ([start.state(); 2], 0.0);
            let visit = |state| (last, flown) = ([last[1], state], flown + 1.0);
            (time <= ticks.longest() && ticks.fly(&dynamics, time, work, visit)).then_some(())?;
            // It may have come to rest before the last tick.
            let [before, after] = if flown > time / ticks.tick { last } else { [last[1]; 2] };
            let changes = [after.position - before.position, after.velocity - before.velocity];
            [
                before.position + changes[0] * (time / ticks.tick).fract(),
                changes[0] / ticks.tick,
                changes[1] / ticks.tick,
            ]
        } else {
            let mut stepper =
                Continuous { dynamics, step_error: self.step_error(&start.muzzle, time, tolerance) };
            let node = stepper.fly(time, work, |_, _| ())?;
            [node.state.position, node.state.velocity, stepper.acceleration(&node)]
        };
        let of_centre = |vector: DVec4| vector.truncate() - direction * vector.w;
        let fall = of_centre(velocity).dot(self.forces.basic.gravity.normalize_or_zero()).max(0.0);
        Some(Arrival {
            reach: Reach { centre: of_centre(position), radius: position.w },
            velocity: of_centre(velocity),
            acceleration: of_centre(acceleration),
            fall,
            drift: (of_centre(velocity).length_squared() - fall * fall).max(0.0).sqrt(),
            growth: velocity.w,
            drag: if velocity.w > 0.0 { -acceleration.w / velocity.w } else { 0.0 },
        })
    }

    fn sag(&self, start: &Start, from: f64, to: f64) -> f64 {
        // Ticks lag the continuous flight, and gather its bending into corners.
        let tick = self.ticks.map_or(0.0, |ticks| ticks.tick);
        let length = to - from;
        let corners = if tick > 0.0 && (from / tick).floor() + 1.0 >= to / tick {
            0.0
        } else {
            1.0 + 2.0 * tick / length
        };
        let lagged = (from - tick).max(0.0);
        if length > 0.0 { self.forces.sag(start, lagged, lagged + length) * corners } else { 0.0 }
    }

    fn truncation_error(&self, arrival: &Arrival, _: f64, wait: f64) -> f64 {
        // The law may turn a corner at any moment.
        let tick = self.ticks.map_or(0.0, |ticks| ticks.tick);
        (arrival.acceleration.length() + (arrival.drag * arrival.growth).abs())
            * wait.abs()
            * (wait.abs() + tick)
    }

    fn anisotropy(&self, start: &Start, time: f64) -> f64 {
        let (forces, law, muzzle) = (&self.forces, &self.forces.basic, &start.muzzle);
        let drift = muzzle.inherited.length() + law.gravity.length() * time;
        let airspeed = law.top_airspeed(muzzle, 0.0, time);
        let others = forces.bounds(start.position(), airspeed * time, airspeed);
        // What drag does to a shot depends on how far it climbs.
        let thinning = (forces.thinning.length() * airspeed * time).min(1.0)
            * ((law.linear + law.quadratic * airspeed) * time).min(1.0);
        let friction = (forces.friction * time / muzzle.speed).min(1.0) * (drift + law.wind.length());
        (law.asymmetry(muzzle, time) * forces.drag_curve.range()[1].max(1.0)
            + (others.rate * time).min(others.acceleration * time / airspeed)
            + thinning
            + if forces.friction > 0.0 { friction / muzzle.speed } else { 0.0 }
            + drift / forces.max_speed)
            .min(2.0)
    }
}

impl Steps {
    pub fn position(&self, time: f64) -> DVec3 {
        match self {
            Self::Continuous { spline, .. } => spline.at(time),
            Self::Ticks { line, .. } => line.at(time),
        }
    }

    /// The velocity that a bounce at `time` turns, and the time at which the flight goes on.
    pub fn interrupt(&self, time: f64) -> (DVec3, f64) {
        match self {
            Self::Continuous { spline, .. } => (spline.velocity(time), time),
            Self::Ticks { velocities, tick, .. } => {
                let ticks = (time / tick).ceil().max(1.0);
                (velocities.get(ticks as usize - 1).copied().unwrap_or_default(), ticks * tick)
            }
        }
    }

    pub fn sag(&self, from: f64, to: f64) -> f64 {
        match self {
            Self::Continuous { spline, .. } => spline.sag(from, to),
            Self::Ticks { line, .. } => line.sag(from, to),
        }
    }

    pub fn end_time(&self) -> f64 {
        match self {
            Self::Continuous { spline, .. } => spline.end_time(),
            Self::Ticks { line, .. } => line.end_time(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Continuous { spline, .. } => spline.bytes(),
            Self::Ticks { line, velocities, .. } => line.bytes() + size_of_val(&velocities[..]),
        }
    }

    pub fn error(&self) -> f64 {
        if let Self::Continuous { error, .. } = self { *error } else { 0.0 }
    }
}
