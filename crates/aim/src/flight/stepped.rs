//! A projectile moved tick by tick, summed in closed form so that more ticks cost no more.
//!
//! Every engine's step comes to `p += a v + b g; v = d v + e g`. After `n` steps,
//! `A = a S` and `B = a e Q + b n`, where `S = (1 - dⁿ) / (1 - d)` and `Q = (n - S) / (1 - d)`.

use super::linear_drag::{phi, phi_in_lanes};
use super::weights::{Bend, Growth, Weights};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Gravity,
    Drag,
    Move,
}

/// The factor by which drag `c` scales the velocity in a step `h`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Damping {
    /// `1 - c h`
    Subtractive,
    /// `1 / (1 + c h)`
    Reciprocal,
}

#[derive(Clone, Copy)]
pub enum UpdateRule {
    /// The three operations in this order, in every substep.
    Ordered([Operation; 3], Damping),
    /// Gravity and a move in every substep, then reciprocal damping once a tick.
    DampedOnceATick,
    /// Half the gravity, a move, and the other half, with no drag.
    Verlet,
}

#[derive(Clone)]
pub struct Stepped {
    pub(super) tick: f64,
    steps_per_tick: f64,
    step: Step,
    /// `-ln d`, and its ratio to `1 - d`.
    decay: f64,
    decay_ratio: f64,
    /// `φ2` of the decay.
    decay_phi: f64,
    first_tick: Weights,
}

/// One step, with `loss = 1 - d` kept apart so that a tiny drag keeps its digits.
#[derive(Clone, Copy)]
struct Step {
    a: f64,
    b: f64,
    e: f64,
    loss: f64,
}

impl Damping {
    pub(super) fn loss(self, drag: f64, step: f64) -> f64 {
        match self {
            Self::Subtractive => drag * step,
            Self::Reciprocal => drag * step / (1.0 + drag * step),
        }
    }
}

impl Stepped {
    /// `None` if the drag would stop the projectile dead, or reverse it, in one step.
    pub fn new(rule: UpdateRule, tick: f64, substeps: u32, drag: f64) -> Option<Self> {
        let substeps = f64::from(substeps);
        let (step, steps_per_tick) = match rule {
            UpdateRule::Ordered(order, damping) => {
                let h = tick / substeps;
                (Step::of(order, h, damping.loss(drag, h)), substeps)
            }
            UpdateRule::DampedOnceATick => {
                let loss = Damping::Reciprocal.loss(drag, tick);
                let b = tick * tick * (substeps + 1.0) / (2.0 * substeps);
                (Step { a: tick, b, e: (1.0 - loss) * tick, loss }, 1.0)
            }
            UpdateRule::Verlet => (Step { a: tick, b: tick * tick / 2.0, e: tick, loss: 0.0 }, 1.0),
        };
        let decay = -(-step.loss).ln_1p();
        let decay_ratio = if step.loss > 0.0 { decay / step.loss } else { 1.0 };
        let first_tick = Weights { velocity: 0.0, acceleration: 0.0 };
        let stepped =
            Self { tick, steps_per_tick, step, decay, decay_ratio, decay_phi: phi(decay).1, first_tick };
        (step.loss < 1.0).then(|| Self { first_tick: stepped.after_ticks(1.0), ..stepped })
    }

    fn after_ticks(&self, ticks: f64) -> Weights {
        let n = ticks * self.steps_per_tick;
        self.after_steps(n, phi(n * self.decay))
    }

    /// `first` and `second` are `φ1` and `φ2` of the decay over those `n` steps.
    #[inline(always)]
    fn after_steps(&self, n: f64, (first, second): (f64, f64)) -> Weights {
        let Step { a, b, e, .. } = self.step;
        let s = n * first * self.decay_ratio;
        let q = n * (n * second - self.decay_phi) * self.decay_ratio.powi(2);
        Weights { velocity: a * s, acceleration: a * e * q + b * n }
    }

    /// For vector lanes. Any tick is the first one over again, from the velocity that the shot has by then.
    #[inline(always)]
    pub fn growth(&self, time: f64) -> Growth {
        let (Step { a, e, loss, .. }, first, per_second) = (self.step, self.first_tick, self.tick.recip());
        let whole = (time * per_second).floor();
        let (n, rest) = (whole * self.steps_per_tick, time - whole * self.tick);
        let before = self.after_steps(n, phi_in_lanes(n * self.decay));
        let rates = Weights {
            velocity: (1.0 - loss / a * before.velocity) * first.velocity * per_second,
            acceleration: (first.acceleration + e / a * first.velocity * before.velocity) * per_second,
        };
        let weights = Weights {
            velocity: before.velocity + rates.velocity * rest,
            acceleration: before.acceleration + rates.acceleration * rest,
        };
        Growth { weights, rates }
    }

    pub(super) fn weights(&self, time: f64) -> Weights {
        let ticks = time / self.tick;
        let (before, after) = (self.after_ticks(ticks.floor()), self.after_ticks(ticks.floor() + 1.0));
        let between = |before: f64, after: f64| before + (after - before) * ticks.fract();
        Weights {
            velocity: between(before.velocity, after.velocity),
            acceleration: between(before.acceleration, after.acceleration),
        }
    }

    pub(super) fn bend(&self, from: f64, to: f64) -> Bend {
        let Step { a, e, loss, .. } = self.step;
        let first_tick = (from / self.tick).floor();
        let corners = ((to / self.tick).ceil() - first_tick - 1.0).max(0.0);
        // At each tick B's slope rises by at most this, and by less as the velocity decays.
        let fading = (-self.decay * self.steps_per_tick * first_tick).exp();
        let kink = a * e * self.steps_per_tick.powi(2) / self.tick * fading;
        // A corner adds at most kink * length / 4 to the sag, and evenly spaced ones half of that.
        let effective = corners.min(corners / 2.0 + 1.0).min(1.0 + 1.0 / (loss * self.steps_per_tick));
        Bend { sag: kink * effective * (to - from) / 4.0, drag: loss / e }
    }
}

impl Step {
    /// Runs the operations on a unit velocity and on a unit gravity, side by side.
    fn of(order: [Operation; 3], h: f64, loss: f64) -> Self {
        let (mut step, mut kept) = (Self { a: 0.0, b: 0.0, e: 0.0, loss }, 1.0);
        for operation in order {
            match operation {
                Operation::Gravity => step.e += h,
                Operation::Drag => (kept, step.e) = (1.0 - loss, step.e * (1.0 - loss)),
                Operation::Move => (step.a, step.b) = (kept * h, step.e * h),
            }
        }
        step
    }
}
