//! The ticked stepper: runs an engine's update rule tick by tick, for what cannot be summed in closed form.

use glam::DVec4;

use super::dynamics::Dynamics;
use super::runge_kutta::State;
use super::stepped::{Damping, Operation, UpdateRule};
use crate::budget::WorkBudget;

/// A flight is not followed past this many substeps: over a minute at 1,000 a second. With its start that is a power of
/// two, so the list of its points has no room to spare.
const MAX_SUBSTEPS: u32 = 65_535;
/// Ticks that are paid for at once.
const RUN: u32 = 16;

/// How it bounces a ball.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContactRule {
    /// It turns where it touches, and loses the rest of the tick.
    AtTheTouch,
    Rapier,
    Jolt {
        is_swept: bool,
    },
    /// With no `continuous_cd`.
    Godot,
}

#[derive(Clone, Copy)]
pub struct Ticks {
    pub rule: UpdateRule,
    /// Seconds.
    pub tick: f64,
    pub substeps: u32,
    /// Whether it is a physics engine, which damps by itself and is handed every other force once a tick.
    /// A hand-written loop works each force out as it comes to it.
    pub is_engine: bool,
    pub contact: ContactRule,
}

impl Ticks {
    /// The longest flight that is followed.
    pub fn longest(&self) -> f64 {
        (f64::from(MAX_SUBSTEPS / self.substeps) - 0.5) * self.tick
    }

    /// Runs every tick that begins by `until`, unless the flight is over before, and shows `visit` the state at
    /// each one's end. Says whether the flight is known that far.
    pub fn fly(
        &self,
        dynamics: &Dynamics<'_>,
        until: f64,
        work: &WorkBudget<'_>,
        mut visit: impl FnMut(State<DVec4>),
    ) -> bool {
        let ticks = ((until / self.tick) as u32).saturating_add(1).min(MAX_SUBSTEPS / self.substeps);
        // An engine is handed the forces once a tick, and a loop sums them in every substep.
        let substep_cost = if self.is_engine { 1 } else { 1 + dynamics.forces.others.len() as u64 };
        let run_work = u64::from(RUN / 2) * (u64::from(self.substeps) * substep_cost + 3 * dynamics.cost());
        let mut state = dynamics.start.state();
        for done in 0..ticks {
            let (time, before) = (f64::from(done) * self.tick, state.position);
            if dynamics.lies_still(state.velocity) {
                return true;
            } else if (done % RUN == 0 && !work.charge(run_work)) || !self.run(dynamics, time, &mut state) {
                return false;
            }
            visit(state);
            if dynamics.has_arrived([(time, before), (time + self.tick, state.position)]) {
                return true;
            }
        }
        until <= self.longest()
    }

    /// The tick that begins at `time`. It fails if drag reverses the projectile, or a missile cannot choose its way.
    #[inline]
    pub(super) fn run(&self, dynamics: &Dynamics<'_>, time: f64, state: &mut State<DVec4>) -> bool {
        let (h, linear) = (self.tick / f64::from(self.substeps), dynamics.forces.basic.linear);
        // A burn of a whole number of ticks must not gain one by rounding.
        let thrust = dynamics.thrust(time + 1e-9 * self.tick);
        let (mut is_sound, mut stops, mut has_turned) = (true, false, false);
        let handed = self.is_engine.then(|| {
            let (drag, friction) = (dynamics.whole_drag(state), dynamics.friction(state.velocity));
            (is_sound, stops) = ((drag - linear) * self.tick < 1.0, friction * self.tick >= 1.0);
            dynamics.push(time, state, thrust) - dynamics.through_air(state.velocity) * drag
                + state.velocity * (linear - friction.min(self.tick.recip()))
        });
        let mut is_decided = true;
        let mut steer = |state: &mut State<DVec4>| {
            if let Some(seeker) =
                dynamics.seeker(time, state).filter(|_| !std::mem::replace(&mut has_turned, true))
            {
                is_decided = !seeker.is_undecided();
                state.velocity = seeker.turned(self.tick).extend(0.0);
            }
        };
        let mut operate = |operation: Operation, damping: Damping, state: &mut State<DVec4>| match operation {
            Operation::Gravity => {
                state.velocity += handed.unwrap_or_else(|| dynamics.push(time, state, thrust)) * h;
            }
            Operation::Drag if self.is_engine => state.velocity *= 1.0 - damping.loss(linear, h),
            Operation::Drag => {
                let loss = damping.loss(dynamics.whole_drag(state), h);
                is_sound &= loss < 1.0;
                state.velocity -= dynamics.through_air(state.velocity) * loss;
                state.velocity *= (1.0 - dynamics.friction(state.velocity) * h).max(0.0);
            }
            Operation::Move => {
                steer(state);
                state.velocity = dynamics.capped(state.velocity);
                state.position += state.velocity * h;
            }
        };
        match self.rule {
            UpdateRule::Ordered(order, damping) => {
                (0..self.substeps)
                    .flat_map(|_| order)
                    .for_each(|operation| operate(operation, damping, state));
            }
            UpdateRule::DampedOnceATick => {
                let operations = (0..self.substeps).flat_map(|_| [Operation::Gravity, Operation::Move]);
                operations.for_each(|operation| operate(operation, Damping::Reciprocal, state));
                state.velocity *= 1.0 - Damping::Reciprocal.loss(linear, self.tick);
            }
            UpdateRule::Verlet => {
                steer(state);
                for _ in 0..self.substeps {
                    let next = dynamics.capped(state.velocity + handed.unwrap_or_default() * h);
                    *state = State {
                        position: state.position + (state.velocity + next) * (h / 2.0),
                        velocity: next,
                    };
                }
            }
        }
        if stops {
            state.velocity = DVec4::ZERO;
        }
        is_sound && is_decided && state.position.is_finite()
    }
}
