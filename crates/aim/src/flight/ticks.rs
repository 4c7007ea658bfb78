//! Runs an engine's update rule tick by tick, for what cannot be summed in closed form.

use glam::DVec4;

use super::forces::{Forces, Start};
use super::runge_kutta::State;
use super::stepped::{Damping, Operation, UpdateRule};
use crate::budget::WorkBudget;

/// A flight of more substeps than this is given up on: over a minute at 1,000 a second.
const MAX_SUBSTEPS: f64 = 65_536.0;

#[derive(Clone, Copy)]
pub struct Ticks {
    pub rule: UpdateRule,
    /// Seconds.
    pub tick: f64,
    pub substeps: u32,
}

impl Ticks {
    /// Runs every tick that begins by `until`, and shows `visit` the state at each one's end. Says whether it got there.
    pub fn fly(
        &self,
        forces: &Forces,
        start: &Start,
        until: f64,
        work: &WorkBudget<'_>,
        mut visit: impl FnMut(State<DVec4>),
    ) -> bool {
        let ticks = (until / self.tick).floor() + 1.0;
        let substeps = ticks * f64::from(self.substeps);
        if substeps > MAX_SUBSTEPS || !work.charge(1 + substeps as u64 / 4) {
            return false;
        }
        let mut state = start.state();
        for done in 0..ticks as u32 {
            // A burn of a whole number of ticks must not gain one by rounding.
            let push = forces.push(start, (f64::from(done) + 1e-9) * self.tick);
            if !self.run(forces, push, &mut state) {
                return false;
            }
            visit(state);
        }
        true
    }

    /// One tick. Says whether the drag stayed short of reversing the projectile.
    #[inline]
    fn run(&self, forces: &Forces, push: DVec4, state: &mut State<DVec4>) -> bool {
        let (h, mut is_stable) = (self.tick / f64::from(self.substeps), true);
        let mut damp = |velocity: DVec4, damping: Damping, h: f64| {
            let air = forces.through_air(velocity);
            let airspeed = if forces.basic.quadratic > 0.0 { air.truncate().length() } else { 0.0 };
            let loss = damping.loss(forces.drag(airspeed, 1.0), h);
            is_stable &= loss < 1.0;
            velocity - air * loss
        };
        let advance = |state: &mut State<DVec4>| {
            state.velocity = forces.capped(state.velocity);
            state.position += state.velocity * h;
        };
        match self.rule {
            UpdateRule::Ordered(order, damping) => {
                for operation in (0..self.substeps).flat_map(|_| order) {
                    match operation {
                        Operation::Gravity => state.velocity += push * h,
                        Operation::Drag => state.velocity = damp(state.velocity, damping, h),
                        Operation::Move => advance(state),
                    }
                }
            }
            UpdateRule::DampedOnceATick => {
                for _ in 0..self.substeps {
                    state.velocity += push * h;
                    advance(state);
                }
                state.velocity = damp(state.velocity, Damping::Reciprocal, self.tick);
            }
            UpdateRule::Verlet => {
                for _ in 0..self.substeps {
                    let next = forces.capped(state.velocity + push * h);
                    *state = State {
                        position: state.position + (state.velocity + next) * (h / 2.0),
                        velocity: next,
                    };
                }
            }
        }
        is_stable
    }
}
