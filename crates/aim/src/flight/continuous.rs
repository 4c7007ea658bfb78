//! Integrates any forces by adaptive Runge-Kutta steps, with event location.
//!
//! A cap and a drag curve put corners in the law, across which an error estimate cannot be trusted.
//! So each step keeps to one smooth regime, and is cut back until it leaves that by too little to matter.

use glam::{DVec3, DVec4};

use super::drag_curve::Segment;
use super::forces::{Forces, Start};
use super::runge_kutta::{self, State};
use super::trial::{FLIGHT_ERROR, MAX_STEPS, STEP_WORK};
use crate::budget::WorkBudget;

/// A speed within this fraction of the cap is at it.
const AT_CAP: f64 = 1e-9;
/// As a fraction of the flight, no event is expected sooner than this, so that steps get across each.
const SOONEST: f64 = 1e-5;

#[derive(Clone, Copy)]
pub struct Node {
    pub time: f64,
    pub state: State<DVec4>,
}

/// The smooth law that holds about one moment.
#[derive(Clone, Copy)]
struct Regime {
    push: DVec4,
    segment: Segment,
    /// Whether the cap is holding the speed down.
    is_held: bool,
}

pub struct Continuous<'a> {
    pub forces: &'a Forces,
    pub start: Start,
    spin: DVec3,
    step_error: f64,
}

impl<'a> Continuous<'a> {
    pub fn new(forces: &'a Forces, start: Start, step_error: f64) -> Self {
        Self { forces, start, spin: forces.spin.turning(start.direction, forces.basic.gravity), step_error }
    }

    /// How far off a whole flight may be.
    pub fn error(&self) -> f64 {
        self.step_error * FLIGHT_ERROR
    }

    fn airspeed(&self, velocity: DVec4) -> f64 {
        self.forces.through_air(velocity).truncate().length()
    }

    fn regime(&self, time: f64, velocity: DVec4) -> Regime {
        let segment = self.forces.drag_curve.segment(self.airspeed(velocity));
        let free = Regime { push: self.forces.push(&self.start, time), segment, is_held: false };
        let at_cap = velocity.truncate().length() >= self.forces.max_speed * (1.0 - AT_CAP);
        Regime { is_held: at_cap && self.gain(&free, velocity) > 0.0, ..free }
    }

    #[inline]
    fn uncapped(&self, regime: &Regime, velocity: DVec4) -> DVec4 {
        let (air, airspeed) = (self.forces.through_air(velocity), self.airspeed(velocity));
        regime.push + self.spin.cross(air.truncate()).extend(0.0)
            - air * self.forces.drag(airspeed, regime.segment.factor(airspeed))
    }

    /// The fraction of its speed that it would gain in a second with no cap.
    #[inline]
    fn gain(&self, regime: &Regime, velocity: DVec4) -> f64 {
        self.uncapped(regime, velocity).truncate().dot(velocity.truncate())
            / velocity.truncate().length_squared()
    }

    #[inline]
    fn accelerate(&self, regime: &Regime, velocity: DVec4) -> DVec4 {
        let uncapped = self.uncapped(regime, velocity);
        if regime.is_held { uncapped - velocity * self.gain(regime, velocity) } else { uncapped }
    }

    pub fn acceleration(&self, node: &Node) -> DVec4 {
        self.accelerate(&self.regime(node.time, node.state.velocity), node.state.velocity)
    }

    #[inline]
    fn step_in(&self, regime: &Regime, from: &Node, time: f64) -> (Node, State<DVec4>) {
        let (state, error) =
            runge_kutta::step(from.state, time - from.time, |velocity| self.accelerate(regime, velocity));
        (Node { time, state }, error)
    }

    /// For a time within a step that [`Self::fly`] took from there.
    pub fn step(&self, from: &Node, time: f64) -> Node {
        self.step_in(&self.regime(from.time, from.state.velocity), from, time).0
    }

    /// The fraction of a step at which it left its regime, if going on in that made too large an error by the
    /// end of the flight, which is `left` after the step's start.
    fn overrun(&self, regime: &Regime, from: &Node, to: &Node, left: f64) -> Option<f64> {
        let (forces, length) = (self.forces, to.time - from.time);
        let (before, after) = (from.state.velocity, to.state.velocity);
        let crossing = |inside: f64, outside: f64| {
            (outside < 0.0).then(|| inside.max(0.0) / (inside.max(0.0) - outside))
        };
        let too_wrong = |fraction: &f64, wrong: f64, carried: f64| {
            wrong * length * (1.0 - fraction) * carried > self.step_error
        };

        let has_corners = !forces.drag_curve.points.is_empty();
        let (air, change) = (forces.through_air(before).truncate(), (after - before).truncate());
        // The airspeed can dip within a step, as at the top of a lob.
        let slowest = Some(-air.dot(change) / change.length_squared()).filter(|at| (0.0..1.0).contains(at));
        let on_curve = slowest.into_iter().chain([1.0]).filter(|_| has_corners).find_map(|at| {
            let (first, last, segment) = (air.length(), (air + change * at).length(), regime.segment);
            let fraction = at
                * crossing(first - segment.lowest, last - segment.lowest)
                    .or(crossing(segment.highest - first, segment.highest - last))?;
            let wrong = (forces.drag_curve.factor(last) - segment.factor(last)).abs()
                * forces.basic.quadratic
                * last
                * last;
            Some(fraction).filter(|fraction| too_wrong(fraction, wrong, left))
        });

        let below_cap = |velocity: DVec4| forces.max_speed - velocity.truncate().length();
        let on_cap = if regime.is_held {
            let gain = self.gain(regime, after);
            crossing(self.gain(regime, before), gain)
                .filter(|fraction| too_wrong(fraction, -gain * forces.max_speed, left))
        } else {
            // The speed is capped after the step, so what is left is of the second order.
            let rate = change.length() / length;
            crossing(below_cap(before), below_cap(after)).filter(|fraction| {
                too_wrong(fraction, rate, length * (1.0 - fraction) * (1.0 + left * rate / forces.max_speed))
            })
        };
        on_curve.into_iter().chain(on_cap).reduce(f64::min)
    }

    /// A little over the time in which the regime would end at the present rate of change.
    fn next_event(&self, regime: &Regime, velocity: DVec4) -> f64 {
        let (air, acceleration) =
            (self.forces.through_air(velocity).truncate(), self.accelerate(regime, velocity).truncate());
        let (airspeed, speed, segment) = (air.length(), velocity.truncate().length(), regime.segment);
        let change = air.dot(acceleration) / airspeed;
        // Under quadratic drag it is the reciprocal of the airspeed that changes steadily.
        let to_corner = if change < 0.0 {
            (segment.lowest - airspeed) / change * airspeed / segment.lowest.max(0.0)
        } else {
            (segment.highest - airspeed) / change
        };
        let to_cap = (self.forces.max_speed - speed).max(0.0) * speed / velocity.truncate().dot(acceleration);
        [to_corner, if regime.is_held { 0.0 } else { to_cap }]
            .into_iter()
            .filter(|&wait| wait > 0.0)
            .fold(f64::INFINITY, f64::min)
            * 1.001
    }

    /// Integrates up to `until`, showing each step to `visit`.
    pub fn fly(&self, until: f64, work: &WorkBudget<'_>, mut visit: impl FnMut(Node)) -> Option<Node> {
        let (forces, state) = (self.forces, self.start.state());
        let mut node = Node { time: 0.0, state: State { velocity: forces.capped(state.velocity), ..state } };
        let (burn_time, mut length, mut ahead) =
            (forces.basic.thrust.burn_time - self.start.age, until, f64::INFINITY);
        visit(node);
        for _ in 0..MAX_STEPS {
            if node.time >= until {
                return Some(node);
            } else if !work.charge(STEP_WORK) {
                break;
            }
            let (velocity, left) = (node.state.velocity, until - node.time);
            let (regime, airspeed) = (self.regime(node.time, velocity), self.airspeed(velocity));
            // The error estimate means nothing over a step in which the velocity changes much.
            let turning =
                if regime.is_held { regime.push.truncate().length() / forces.max_speed } else { 0.0 };
            let rate = forces.drag(airspeed, regime.segment.factor(airspeed)) + forces.spin.rate() + turning;
            length = length.min(0.5 / rate);
            ahead = ahead.min(self.next_event(&regime, velocity).max(SOONEST * until));
            let stop = if node.time < burn_time { until.min(burn_time) } else { until };
            let (next, error) = self.step_in(&regime, &node, (node.time + length.min(ahead)).min(stop));
            let error = error.position.truncate().length() + error.velocity.truncate().length() * left;
            let taken = next.time - node.time;
            if error.is_nan() || error > self.step_error {
                length = taken * runge_kutta::rescaling(error, self.step_error);
            } else if let Some(fraction) = self.overrun(&regime, &node, &next, left) {
                ahead = taken * fraction.max(0.05);
            } else {
                // A step that was cut back to an event says nothing against a longer one.
                let scaled = taken * runge_kutta::rescaling(error, self.step_error);
                length = if ahead < length { length.max(scaled) } else { scaled };
                let velocity = next.state.velocity;
                let held = if regime.is_held { forces.max_speed / velocity.truncate().length() } else { 1.0 };
                node =
                    Node { state: State { velocity: forces.capped(velocity * held), ..next.state }, ..next };
                ahead = f64::INFINITY;
                visit(node);
            }
        }
        None
    }
}
