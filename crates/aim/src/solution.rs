//! The answer for one shot.

use glam::DVec3;

use super::learning::Wave;
use super::mount::Angles;
use super::strategy::Strategy;

pub struct Solution {
    pub outcome: Outcome,
    pub shot: Shot,
    pub strategy: Strategy,
    pub iterations: u32,
    pub alternatives: Vec<Shot>,
    /// The perfect shot, when `shot` is handicapped.
    pub ideal_shot: Option<Box<Shot>>,
    /// For the world that is learning the target.
    pub wave: Option<Box<Wave>>,
    /// If there is one, the solution is not true of an engine that has its default cap.
    pub overspeed: Option<Box<Overspeed>>,
}

/// A flight that passes a cap which it was not held to.
pub struct Overspeed {
    pub speed: f64,
    pub cap: f64,
    /// Whether the flight is the target's.
    pub is_targets: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Hit,
    Unreachable,
    IterationLimit,
    Expired,
    OutOfTraverse,
    /// By the obstacle or the level of this name.
    Blocked(String),
    TooClose,
    /// For the friend of this name.
    Unsafe(String),
    /// Of a given aim only.
    Miss,
}

pub struct Shot {
    pub direction: DVec3,
    pub launch_position: DVec3,
    pub launch_velocity: DVec3,
    pub impact_point: DVec3,
    pub launch_time: f64,
    pub flight_time: f64,
    pub miss_distance: f64,
    pub angles: Option<Angles>,
    pub hit_probability: Option<f64>,
    pub model_weight: Option<f64>,
    pub projectile_path: Vec<DVec3>,
    pub target_path: Vec<DVec3>,
    /// Boxed, since a plain shot has none.
    pub effect: Option<Box<Effect>>,
}

/// What a shot meets, and what it does.
#[derive(Clone, Default)]
pub struct Effect {
    pub hitbox: String,
    pub contacts: Vec<NamedContact>,
    pub burst_point: Option<DVec3>,
    pub damage: Option<f64>,
}

#[derive(Clone)]
pub struct NamedContact {
    /// After the launch.
    pub time: f64,
    pub position: DVec3,
    pub normal: DVec3,
    pub obstacle: String,
}
