//! A flight that has no formula, moved continuously or tick by tick.

use glam::{DVec3, DVec4};

use super::basic_forces::BasicForces;
use super::continuous::{Continuous, Node};
use super::forces::{Forces, Start};
use super::reach::Reach;
use super::ticks::Ticks;
use super::trial::{Arrival, TrialFlight};
use crate::budget::WorkBudget;
use crate::motion::Polyline;
use crate::mount::Muzzle;

#[derive(Clone)]
pub struct Simulated {
    pub forces: Forces,
    pub ticks: Option<Ticks>,
}

/// One shot's steps, from which any point of it can be had.
pub enum Steps<'a> {
    Continuous {
        integrator: Continuous<'a>,
        nodes: Vec<Node>,
        is_complete: bool,
    },
    /// With the velocity at the end of each tick.
    Ticks {
        line: Polyline,
        velocities: Vec<DVec3>,
        tick: f64,
        is_complete: bool,
    },
}

impl Simulated {
    pub fn fire(&self, start: Start, until: f64, tolerance: f64, work: &WorkBudget<'_>) -> Steps<'_> {
        let Some(ticks) = self.ticks else {
            let integrator =
                Continuous::new(&self.forces, start, self.step_error(&start.muzzle, until, tolerance));
            let mut nodes = Vec::with_capacity(16);
            let is_complete = integrator.fly(until, work, |node| nodes.push(node)).is_some();
            return Steps::Continuous { integrator, nodes, is_complete };
        };
        let (mut line, mut velocities) =
            (Polyline::starting_at(start.state().position.truncate()), Vec::new());
        let is_complete = ticks.fly(&self.forces, &start, until, work, |state| {
            velocities.push(state.velocity.truncate());
            line.push(velocities.len() as f64 * ticks.tick, state.position.truncate());
        });
        Steps::Ticks { line, velocities, tick: ticks.tick, is_complete }
    }
}

impl TrialFlight for Simulated {
    fn law(&self) -> &BasicForces {
        &self.forces.basic
    }

    fn max_speed(&self) -> f64 {
        self.forces.max_speed
    }

    fn arrival(
        &self,
        muzzle: Muzzle,
        direction: DVec3,
        time: f64,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> Option<Arrival> {
        let start = Start { muzzle, direction, age: 0.0 };
        let [position, velocity, acceleration] = if let Some(ticks) = self.ticks {
            let mut last = [start.state(); 2];
            ticks.fly(&self.forces, &start, time, work, |state| last = [last[1], state]).then_some(())?;
            let [before, after] = last;
            let changes = [after.position - before.position, after.velocity - before.velocity];
            [
                before.position + changes[0] * (time / ticks.tick).fract(),
                changes[0] / ticks.tick,
                changes[1] / ticks.tick,
            ]
        } else {
            let integrator = Continuous::new(&self.forces, start, self.step_error(&muzzle, time, tolerance));
            let node = integrator.fly(time, work, |_| ())?;
            [node.state.position, node.state.velocity, integrator.acceleration(&node)]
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

    fn sag(&self, muzzle: &Muzzle, from: f64, to: f64) -> f64 {
        // Ticks lag the continuous flight, and gather its bending into corners.
        let tick = self.ticks.map_or(0.0, |ticks| ticks.tick);
        let length = to - from;
        let corners = if tick > 0.0 && (from / tick).floor() + 1.0 >= to / tick {
            0.0
        } else {
            1.0 + 2.0 * tick / length
        };
        let lagged = (from - tick).max(0.0);
        if length > 0.0 { self.forces.sag(muzzle, lagged, lagged + length) * corners } else { 0.0 }
    }

    fn truncation_error(&self, arrival: &Arrival, _: f64, wait: f64) -> f64 {
        // The law may turn a corner at any moment.
        let tick = self.ticks.map_or(0.0, |ticks| ticks.tick);
        (arrival.acceleration.length() + (arrival.drag * arrival.growth).abs())
            * wait.abs()
            * (wait.abs() + tick)
    }

    fn anisotropy(&self, muzzle: &Muzzle, time: f64) -> f64 {
        let Forces { basic: law, drag_curve, spin, max_speed } = &self.forces;
        let drift = muzzle.inherited.length() + law.gravity.length() * time;
        (law.asymmetry(muzzle, time) * drag_curve.range()[1].max(1.0)
            + spin.rate() * time
            + drift / max_speed)
            .min(2.0)
    }
}

impl Steps<'_> {
    fn node_at(integrator: &Continuous<'_>, nodes: &[Node], time: f64) -> Node {
        let passed = nodes.partition_point(|node| node.time <= time).max(1);
        let node = nodes[passed - 1];
        if passed < nodes.len() && node.time < time { integrator.step(&node, time) } else { node }
    }

    pub fn position(&self, time: f64) -> DVec3 {
        match self {
            Self::Continuous { integrator, nodes, .. } => {
                Self::node_at(integrator, nodes, time).state.position.truncate()
            }
            Self::Ticks { line, .. } => line.at(time),
        }
    }

    /// The velocity that a bounce at `time` turns, and the time at which the flight goes on.
    pub fn interrupt(&self, time: f64) -> (DVec3, f64) {
        match self {
            Self::Continuous { integrator, nodes, .. } => {
                (Self::node_at(integrator, nodes, time).state.velocity.truncate(), time)
            }
            Self::Ticks { velocities, tick, .. } => {
                let ticks = (time / tick).ceil().max(1.0);
                (velocities.get(ticks as usize - 1).copied().unwrap_or_default(), ticks * tick)
            }
        }
    }

    pub fn sag(&self, from: f64, to: f64) -> f64 {
        match self {
            Self::Continuous { integrator, .. } => integrator.forces.sag(&integrator.start.muzzle, from, to),
            Self::Ticks { line, .. } => line.sag(from, to),
        }
    }

    pub fn error(&self) -> f64 {
        match self {
            Self::Continuous { integrator, is_complete: true, .. } => integrator.error(),
            Self::Ticks { is_complete: true, .. } => 0.0,
            _ => f64::INFINITY,
        }
    }
}
