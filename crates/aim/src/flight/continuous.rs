//! The continuous stepper: adaptive Runge-Kutta steps, with event location.
//!
//! A cap, a drag curve and a missile's turn put corners in the law, across which an error estimate cannot be
//! trusted. So each step keeps to one smooth regime, and is cut back until it leaves that by too little to matter.

use glam::{DVec3, DVec4};

use super::dynamics::Dynamics;
use super::forces::Segment;
use super::guidance::Steering;
use super::runge_kutta::{self, State};
use super::spline::Knot;
use super::trial::{MAX_STEPS, STEP_WORK};
use crate::budget::WorkBudget;

/// A speed within this fraction of the cap is at it.
const AT_CAP: f64 = 1e-9;
/// As a fraction of the flight, no event is expected sooner than this, so that steps get across each.
const SOONEST: f64 = 1e-5;
/// A missile may drift off course within a step by this many times what puts it on course.
const OFF_COURSE: f64 = 16.0;
/// Seconds.
const LIFT_OFF: f64 = 1e-3;
/// A missile takes a step or more for each corner of its target's path. So many are kept in under 3 MB.
const MAX_GUIDED_STEPS: u32 = 16_000;

#[derive(Clone, Copy)]
pub struct Node {
    pub time: f64,
    pub state: State<DVec4>,
}

/// The smooth law that holds about one moment.
#[derive(Clone, Copy)]
struct Regime {
    thrust: f64,
    segment: Segment,
    /// Whether the cap is holding the speed down.
    is_held: bool,
    steering: Steering,
}

pub struct Continuous<'a> {
    pub dynamics: Dynamics<'a>,
    pub step_error: f64,
}

impl Continuous<'_> {
    /// With no steering.
    fn regime(&self, node: &Node) -> Regime {
        let (dynamics, velocity) = (&self.dynamics, node.state.velocity);
        let segment = dynamics.forces.drag_curve.segment(dynamics.airspeed(velocity));
        let free =
            Regime { thrust: dynamics.thrust(node.time), segment, is_held: false, steering: Steering::Off };
        let at_cap = velocity.truncate().length() >= dynamics.forces.max_speed * (1.0 - AT_CAP);
        Regime { is_held: at_cap && self.gain(&free, node) > 0.0, ..free }
    }

    /// By the forces alone.
    #[inline]
    fn forced(&self, regime: &Regime, Node { time, state }: &Node) -> DVec4 {
        let (dynamics, velocity) = (&self.dynamics, state.velocity);
        let airspeed = dynamics.airspeed(velocity);
        dynamics.push(*time, state, regime.thrust)
            - dynamics.through_air(velocity) * dynamics.drag(state, airspeed, regime.segment.factor(airspeed))
            - velocity * dynamics.friction(velocity)
    }

    /// The fraction of its speed that it would gain in a second with no cap.
    fn gain(&self, regime: &Regime, node: &Node) -> f64 {
        along(self.forced(regime, node), node.state.velocity)
    }

    #[inline]
    fn accelerate(&self, regime: &Regime, node: &Node) -> DVec4 {
        let (mut acceleration, velocity) = (self.forced(regime, node), node.state.velocity);
        if regime.is_held {
            acceleration -= velocity * along(acceleration, velocity);
        }
        if regime.steering != Steering::Off
            && let Some(seeker) = self.dynamics.seeker(node.time, &node.state)
        {
            acceleration += seeker.turn(regime.steering, acceleration.truncate()).extend(0.0);
        }
        acceleration
    }

    /// Of a shot that does not home.
    pub fn acceleration(&self, node: &Node) -> DVec4 {
        let is_still = self.dynamics.lies_still(node.state.velocity);
        if is_still { DVec4::ZERO } else { self.accelerate(&self.regime(node), node) }
    }

    /// The fraction of a step at which it left its regime, if going on in that made too large an error by the
    /// end of the flight, which is `left` after the step's start.
    fn overrun(&self, regime: &Regime, from: &Node, to: &Node, left: f64) -> Option<f64> {
        let (dynamics, forces, length) = (&self.dynamics, self.dynamics.forces, to.time - from.time);
        let (before, after) = (from.state.velocity, to.state.velocity);
        let crossing = |inside: f64, outside: f64| {
            (outside < 0.0).then(|| inside.max(0.0) / (inside.max(0.0) - outside))
        };
        let too_wrong = |fraction: &f64, wrong: f64, carried: f64| {
            wrong * length * (1.0 - fraction) * carried > self.step_error
        };

        let has_corners = !forces.drag_curve.points.is_empty();
        let (air, change) = (dynamics.through_air(before).truncate(), (after - before).truncate());
        // The airspeed can dip within a step, as at the top of a lob.
        let slowest = Some(-air.dot(change) / change.length_squared()).filter(|at| (0.0..1.0).contains(at));
        let on_curve = slowest.into_iter().chain([1.0]).filter(|_| has_corners).find_map(|at| {
            let (first, last, segment) = (air.length(), (air + change * at).length(), regime.segment);
            let fraction = at
                * crossing(first - segment.lowest, last - segment.lowest)
                    .or(crossing(segment.highest - first, segment.highest - last))?;
            let drag = |factor: f64| dynamics.drag(&to.state, last, factor) * last;
            let wrong = (drag(forces.drag_curve.factor(last)) - drag(segment.factor(last))).abs();
            Some(fraction).filter(|fraction| too_wrong(fraction, wrong, left))
        });

        let below_cap = |velocity: DVec4| forces.max_speed - velocity.truncate().length();
        let on_cap = if regime.is_held {
            let gain = self.gain(regime, to);
            crossing(self.gain(regime, from), gain)
                .filter(|fraction| too_wrong(fraction, -gain * forces.max_speed, left))
        } else {
            // The speed is capped after the step, so what is left is of the second order.
            let rate = change.length() / length;
            crossing(below_cap(before), below_cap(after)).filter(|fraction| {
                too_wrong(fraction, rate, length * (1.0 - fraction) * (1.0 + left * rate / forces.max_speed))
            })
        };

        let seeker = (regime.steering == Steering::OnCourse).then(|| dynamics.seeker(to.time, &to.state));
        let strays = seeker.flatten().is_some_and(|seeker| {
            seeker.heading_error(self.forced(regime, to).truncate()) > OFF_COURSE * self.step_error
        });
        on_curve.into_iter().chain(on_cap).chain(strays.then_some(0.5)).reduce(f64::min)
    }

    /// A little over the time in which the regime would end at the present rate of change.
    fn next_event(&self, regime: &Regime, velocity: DVec4, acceleration: DVec3) -> f64 {
        let air = self.dynamics.through_air(velocity).truncate();
        let (airspeed, speed, segment) = (air.length(), velocity.truncate().length(), regime.segment);
        let change = air.dot(acceleration) / airspeed;
        // Under quadratic drag it is the reciprocal of the airspeed that changes steadily.
        let to_corner = if change < 0.0 {
            (segment.lowest - airspeed) / change * airspeed / segment.lowest.max(0.0)
        } else {
            (segment.highest - airspeed) / change
        };
        let to_cap =
            (self.dynamics.forces.max_speed - speed).max(0.0) * speed / velocity.truncate().dot(acceleration);
        [to_corner, if regime.is_held { 0.0 } else { to_cap }]
            .into_iter()
            .filter(|&wait| wait > 0.0)
            .fold(f64::INFINITY, f64::min)
            * 1.001
    }

    /// The error estimate means nothing over a step in which the velocity or the forces change much.
    fn longest_step(&self, regime: &Regime, Node { state, .. }: &Node, acceleration: DVec3) -> f64 {
        let (dynamics, forces) = (&self.dynamics, self.dynamics.forces);
        let (airspeed, speed) = (dynamics.airspeed(state.velocity), state.velocity.truncate().length());
        let turning =
            if regime.is_held { (forces.basic.gravity.length() + regime.thrust) / speed } else { 0.0 };
        let rate = dynamics.drag(state, airspeed, regime.segment.factor(airspeed))
            + forces.bounds(dynamics.in_world(state), 0.0, airspeed).rate
            + state.velocity.truncate().dot(forces.thinning).abs()
            + turning;
        // Friction turns about at a standstill, so steps close in on that from one side.
        let to_rest =
            if forces.friction > 0.0 { speed / acceleration.length().max(forces.friction) } else { f64::MAX };
        (0.5 / rate).min(0.9 * to_rest)
    }

    /// The first moment of a missile that starts at rest and is pulled aside. Thrust follows its velocity, which
    /// the least pull would turn at once, so it is held to the barrel for that long.
    fn lift_off(&self, node: &Node, until: f64) -> Option<(Node, [Knot; 2])> {
        self.dynamics
            .guidance
            .filter(|_| self.dynamics.thrust(0.0) > 0.0 && node.state.velocity.truncate() == DVec3::ZERO)?;
        let (push, time) = (
            self.accelerate(&self.regime(node), node),
            LIFT_OFF.min(until).min(self.dynamics.burn_out().max(0.0)),
        );
        let is_aside = push.truncate().cross(self.dynamics.start.direction).length() > 1e-9 * push.length();
        let state =
            State { position: node.state.position + push * (time * time / 2.0), velocity: push * time };
        let knot = |state: State<DVec4>| [state.position, state.velocity, push].map(DVec4::truncate);
        is_aside.then(|| (Node { time, state }, [knot(node.state), knot(state)]))
    }

    /// Integrates up to `until`, and shows `visit` each step's time and ends. Gives the last node, which is
    /// earlier if the flight was over by then, or `None` if the rest of the flight cannot be known.
    pub fn fly(
        &mut self,
        until: f64,
        work: &WorkBudget<'_>,
        mut visit: impl FnMut(f64, [Knot; 2]),
    ) -> Option<Node> {
        let state = self.dynamics.start.state();
        let mut node =
            Node { time: 0.0, state: State { velocity: self.dynamics.capped(state.velocity), ..state } };
        let (mut length, mut ahead) = (until, f64::INFINITY);
        if let Some((next, knots)) = self.lift_off(&node, until) {
            visit(next.time, knots);
            node = next;
        }
        for _ in 0..if self.dynamics.guidance.is_some() { MAX_GUIDED_STEPS } else { MAX_STEPS } {
            if let Some(guidance) = &mut self.dynamics.guidance {
                ahead = ahead.min(guidance.narrow(self.dynamics.start.age + node.time));
            }
            let dynamics = &self.dynamics;
            // With less than a hundredth of a step's error left to roll, it has stopped.
            if node.state.velocity.truncate().length_squared()
                < dynamics.forces.friction * self.step_error / 50.0
            {
                node.state.velocity = DVec4::ZERO;
            }
            if node.time >= until || dynamics.lies_still(node.state.velocity) {
                return Some(node);
            } else if !work.charge(3 * STEP_WORK * dynamics.cost()) {
                break;
            }
            let (mut regime, mut left) = (self.regime(&node), until - node.time);
            let forced = self.accelerate(&regime, &node).truncate();
            length = length.min(self.longest_step(&regime, &node, forced));
            ahead = ahead.min(self.next_event(&regime, node.state.velocity, forced).max(SOONEST * until));
            if let Some(seeker) = dynamics.seeker(node.time, &node.state) {
                let plan = Some(seeker)
                    .filter(|seeker| !seeker.is_undecided() && !seeker.has_overshot())?
                    .plan(forced, self.step_error);
                (regime.steering, ahead) = (plan.steering, ahead.min(plan.lasts));
                left = left.min(plan.horizon);
                node.state.velocity = plan.velocity.extend(0.0);
            }
            let stop = if node.time < dynamics.burn_out() { until.min(dynamics.burn_out()) } else { until };
            let time = (node.time + length.min(ahead)).min(stop);
            let taken = time - node.time;
            let step = runge_kutta::step(node.state, taken, |wait, state| {
                self.accelerate(&regime, &Node { time: node.time + wait, state })
            });
            let next = Node { time, state: step.state };
            let error =
                step.error.position.truncate().length() + step.error.velocity.truncate().length() * left;
            if error.is_nan() || error > self.step_error {
                length = taken * runge_kutta::rescaling(error, self.step_error);
            } else if let Some(fraction) = self.overrun(&regime, &node, &next, left) {
                ahead = taken * fraction.max(0.05);
            } else {
                // A step that was cut back to an event says nothing against a longer one.
                let scaled = taken * runge_kutta::rescaling(error, self.step_error);
                length = if ahead < length { length.max(scaled) } else { scaled };
                let knot = |node: &Node, acceleration: DVec4| {
                    [node.state.position, node.state.velocity, acceleration].map(DVec4::truncate)
                };
                visit(time, [knot(&node, step.accelerations[0]), knot(&next, step.accelerations[1])]);
                let (velocity, cap) = (next.state.velocity, dynamics.forces.max_speed);
                let held = if regime.is_held { cap / velocity.truncate().length() } else { 1.0 };
                node =
                    Node { time, state: State { velocity: dynamics.capped(velocity * held), ..next.state } };
                ahead = f64::INFINITY;
                if dynamics.has_arrived([(time, node.state.position); 2]) {
                    return Some(node);
                }
            }
        }
        None
    }
}

/// The multiple of `velocity` that is an acceleration's part along it.
fn along(acceleration: DVec4, velocity: DVec4) -> f64 {
    acceleration.truncate().dot(velocity.truncate()) / velocity.truncate().length_squared()
}
