//! A fast path for one shot under quadratic drag alone.
//!
//! Along any one shot this is a linear drag whose coefficient changes with time. So the velocity
//! through the air stays a weighted sum of three fixed vectors: what was inherited less the wind,
//! gravity, and the barrel's direction. Integrating the three weights, and not x, y and z, costs
//! the same and gives a whole [`Reach`]: exact for this shot, and close for those near it.

use glam::{DMat3, DVec3};

use super::basic_forces::BasicForces;
use super::reach::{Reach, Thrust};
use super::runge_kutta::{self, State};
use super::series::{Contributions, Series};
use super::start::Start;
use super::trial::{Arrival, FLIGHT_ERROR, MAX_STEPS, STEP_WORK, TrialFlight};
use crate::budget::WorkBudget;
use crate::mount::Muzzle;

/// A step by series lasts at most this fraction of the time in which drag, or gravity, would stop the shot.
const SMOOTH: f64 = 0.6;
/// Near a standstill such steps get ever shorter. Below this fraction of the flight they are not taken.
const SHORTEST_SERIES: f64 = 0.01;

/// One shot in flight.
struct Integrator<'a> {
    flight: &'a BasicForces,
    muzzle: Muzzle,
    /// Its columns are the three vectors.
    basis: DMat3,
    step_error: f64,
}

#[derive(Clone, Copy)]
struct Node {
    time: f64,
    weights: State<DVec3>,
    /// Whether the step that ends here was by series.
    by_series: bool,
}

impl TrialFlight for BasicForces {
    fn law(&self) -> &BasicForces {
        self
    }

    #[inline]
    fn arrival(&self, start: Start, time: f64, tolerance: f64, work: &WorkBudget<'_>) -> Option<Arrival> {
        let integrator = Integrator::new(self, start.muzzle, start.direction, time, tolerance);
        integrator.fly(time, work, |_| ()).map(|node| integrator.arrival(&node))
    }

    fn sag(&self, start: &Start, from: f64, to: f64) -> f64 {
        self.sag_at(self.top_airspeed(&start.muzzle, from, to), from, to)
    }

    fn truncation_error(&self, arrival: &Arrival, speed: f64, wait: f64) -> f64 {
        (arrival.drag * speed + self.gravity.length()) * arrival.drag * wait.abs().powi(3)
    }
}

/// A shot's integration steps, kept so that any point of it can be had for one step more.
pub struct DenseOutput<'a> {
    integrator: Integrator<'a>,
    nodes: Vec<Node>,
    complete: bool,
}

impl<'a> Integrator<'a> {
    fn new(flight: &'a BasicForces, muzzle: Muzzle, direction: DVec3, time: f64, tolerance: f64) -> Self {
        let basis = DMat3::from_cols(muzzle.inherited - flight.wind, flight.gravity, direction);
        Self { flight, muzzle, basis, step_error: flight.step_error(&muzzle, time, tolerance) }
    }

    fn drag_at(&self, weights: DVec3) -> f64 {
        self.flight.linear + self.flight.quadratic * (self.basis * weights).length()
    }

    #[inline]
    fn step(&self, from: &Node, time: f64) -> (Node, State<DVec3>) {
        let Thrust { acceleration, burn_time } = self.flight.thrust;
        let forces = DVec3::new(0.0, 1.0, if from.time < burn_time { acceleration } else { 0.0 });
        let step = runge_kutta::step(from.weights, time - from.time, |_, State { velocity, .. }| {
            forces - velocity * self.drag_at(velocity)
        });
        (Node { time, weights: step.state, by_series: false }, step.error)
    }

    #[inline]
    fn series(&self, from: &Node) -> Series {
        Series::new(
            self.basis * from.weights.velocity,
            self.flight.gravity,
            self.flight.linear,
            self.flight.quadratic,
        )
    }

    #[inline]
    fn coast(from: &Node, series: &Series, time: f64) -> Node {
        let (moved, kept) = series.after(time - from.time);
        let weigh = |parts: Contributions| from.weights.velocity * parts.airspeed + DVec3::Y * parts.gravity;
        Node {
            time,
            weights: State { position: from.weights.position + weigh(moved), velocity: weigh(kept) },
            by_series: true,
        }
    }

    /// A step by series, if the shot is coasting and far enough from a standstill for that to pay.
    #[inline]
    fn try_coasting(&self, from: &Node, until: f64) -> Option<Node> {
        let BasicForces { gravity, thrust, linear, quadratic, .. } = *self.flight;
        let (airspeed, left) = ((self.basis * from.weights.velocity).length(), until - from.time);
        let smooth = SMOOTH / (gravity.length() / airspeed).max(linear + quadratic * airspeed);
        if thrust.acceleration > 0.0 && from.time < thrust.burn_time
            || airspeed == 0.0
            || smooth < SHORTEST_SERIES * until
        {
            return None;
        }
        let series = self.series(from);
        let length = series.longest_step(smooth.min(left), self.step_error / (2.0 * airspeed * left));
        let time = if length < left { from.time + length } else { until };
        (length >= smooth.min(left) / 20.0).then(|| Self::coast(from, &series, time))
    }

    /// Integrates up to `until` with steps as long as the error allows, showing each to `visit`.
    fn fly(&self, until: f64, work: &WorkBudget<'_>, mut visit: impl FnMut(Node)) -> Option<Node> {
        let velocity = DVec3::new(1.0, 0.0, self.muzzle.speed);
        let mut node =
            Node { time: 0.0, weights: State { position: DVec3::ZERO, velocity }, by_series: false };
        visit(node);
        let mut length = until;
        for _ in 0..MAX_STEPS {
            if node.time >= until {
                return Some(node);
            }
            if !work.charge(STEP_WORK) {
                break;
            }
            if let Some(next) = self.try_coasting(&node, until) {
                (length, node) = ((next.time - node.time) / 2.0, next);
                visit(node);
                continue;
            }
            let burn_time = self.flight.thrust.burn_time;
            let stop = if node.time < burn_time { until.min(burn_time) } else { until };
            // The error estimate means nothing over a step in which drag changes the speed much.
            length = length.min(0.5 / self.drag_at(node.weights.velocity));
            let (next, error) = self.step(&node, (node.time + length).min(stop));
            let error = (self.basis * error.position).length()
                + (self.basis * error.velocity).length() * (until - node.time);
            length = (next.time - node.time) * runge_kutta::rescaling(error, self.step_error);
            if error <= self.step_error {
                node = next;
                visit(node);
            }
        }
        None
    }

    fn arrival(&self, node: &Node) -> Arrival {
        let (weights, drag) = (node.weights.velocity, self.drag_at(node.weights.velocity));
        let through_air = self.basis * weights.with_z(0.0);
        Arrival {
            reach: self.reach(node),
            velocity: through_air + self.flight.wind,
            acceleration: self.flight.gravity - through_air * drag,
            fall: self.flight.gravity.length() * weights.y,
            drift: self.basis.x_axis.length() * weights.x + self.flight.wind.length(),
            growth: weights.z,
            drag,
        }
    }

    fn reach(&self, node: &Node) -> Reach {
        let weights = node.weights.position;
        Reach {
            centre: self.basis * weights.with_z(0.0) + self.flight.wind * node.time,
            radius: self.muzzle.radius_after(weights.z),
        }
    }
}

impl<'a> DenseOutput<'a> {
    pub fn new(
        flight: &'a BasicForces,
        muzzle: Muzzle,
        direction: DVec3,
        until: f64,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> Self {
        let integrator = Integrator::new(flight, muzzle, direction, until, tolerance);
        let mut nodes = Vec::with_capacity(16);
        let complete = integrator.fly(until, work, |node| nodes.push(node)).is_some();
        Self { integrator, nodes, complete }
    }

    pub fn position(&self, time: f64) -> DVec3 {
        let passed = self.nodes.partition_point(|node| node.time <= time);
        let mut node = self.nodes[passed.saturating_sub(1)];
        if let Some(next) = self.nodes.get(passed).filter(|_| node.time < time) {
            node = if next.by_series {
                Integrator::coast(&node, &self.integrator.series(&node), time)
            } else {
                self.integrator.step(&node, time).0
            };
        }
        let reach = self.integrator.reach(&node);
        reach.centre + self.integrator.basis.z_axis * reach.radius
    }

    pub fn sag(&self, from: f64, to: f64) -> f64 {
        let Integrator { flight, muzzle, .. } = &self.integrator;
        flight.sag_at(flight.top_airspeed(muzzle, from, to), from, to)
    }

    pub fn error(&self) -> f64 {
        self.integrator.step_error * FLIGHT_ERROR
    }

    pub fn known_until(&self) -> f64 {
        self.nodes.last().filter(|_| !self.complete).map_or(f64::INFINITY, |last| last.time)
    }
}
