//! A request for one shot, already checked.

use std::sync::Arc;

use glam::DVec3;

use super::flight::Flight;
use super::history::History;
use super::motion::{Accelerating, Route, Turn, Walker};
use super::mount::Shooter;
use super::scene::{SceneView, Solid};
use super::strategy::Strategy;

#[derive(Clone)]
pub struct Problem<'a> {
    pub shooter: Shooter,
    pub target: Target,
    pub projectile: Projectile,
    pub strategy: Strategy,
    pub limits: Limits,
    pub arc: ArcChoice,
    pub surroundings: Option<SceneView<'a>>,
    pub handicap: Option<Handicap>,
    /// Zero, or at least two.
    pub path_points: usize,
    pub include_alternatives: bool,
    pub min_range: f64,
}

impl Problem<'_> {
    /// A shot from rest at the origin, with nothing in the way and nothing more asked for.
    pub fn plain(target: Target, speed: f64, flight: Flight) -> Self {
        Self {
            shooter: Shooter::default(),
            target,
            projectile: Projectile {
                launch: Launch::Speed(speed),
                flight,
                inherit_velocity: 0.0,
                radius: 0.0,
                lifetime: f64::INFINITY,
                splash: None,
                least_power: 1.0,
                fuse: f64::INFINITY,
                deflection: None,
            },
            strategy: Strategy::Bracketing,
            limits: Limits::DEFAULT,
            arc: ArcChoice::EarliestClear,
            surroundings: None,
            handicap: None,
            path_points: 0,
            include_alternatives: false,
            min_range: 0.0,
        }
    }

    /// The distance between centres at which projectile and target touch.
    pub fn radii(&self) -> f64 {
        self.target.bounding_radius() + self.projectile.radius
    }

    /// Whether a shot is judged by its damage, and not by how near it comes to the centre.
    #[inline]
    pub fn counts_damage(&self) -> bool {
        !self.target.hitboxes.is_empty() || self.projectile.splash.is_some()
    }

    /// The miss that a forecast takes for a hit when it ranks its guesses. Above zero with a history.
    pub fn forecast_radius(&self) -> f64 {
        /// A blast this fraction of its radius away still does most of its damage.
        const NEAR: f64 = 0.25;
        self.radii().max(self.projectile.splash.map_or(0.0, |splash| NEAR * splash.radius))
    }

    /// After this no shot is in the air, or none is of interest.
    pub fn longest_flight(&self) -> f64 {
        self.projectile.lifetime.min(self.projectile.fuse).min(self.limits.max_time)
    }

    /// The widest miss that can still be a hit.
    pub fn contact_distance(&self) -> f64 {
        self.radii().max(self.limits.tolerance)
    }
}

#[derive(Clone)]
pub struct Target {
    pub position: DVec3,
    pub radius: f64,
    pub motion: MotionKind,
    /// Empty if it is a ball.
    pub hitboxes: Vec<Hitbox>,
}

impl Target {
    pub fn ball(position: DVec3, radius: f64, motion: MotionKind) -> Self {
        Self { position, radius, motion, hitboxes: Vec::new() }
    }

    /// Of a ball about its centre that holds all of it.
    #[inline]
    pub fn bounding_radius(&self) -> f64 {
        self.hitboxes
            .iter()
            .map(|hitbox| hitbox.solid.farthest_from(DVec3::ZERO))
            .reduce(f64::max)
            .unwrap_or(self.radius)
    }
}

#[derive(Clone)]
pub struct Hitbox {
    pub id: String,
    /// Relative to the target's centre, and bounded.
    pub solid: Solid,
    /// Zero for a shield.
    pub value: f64,
}

#[derive(Clone, Copy)]
pub struct Splash {
    /// Positive.
    pub radius: f64,
    /// From 0 to 1.
    pub edge_damage: f64,
    pub direct_damage: f64,
    pub through_walls: bool,
    pub prefer_surface: bool,
}

impl Splash {
    /// The damage at `distance`, if nothing shields.
    pub fn falloff(&self, distance: f64) -> f64 {
        if distance > self.radius {
            0.0
        } else {
            1.0 - (1.0 - self.edge_damage) * distance.max(0.0) / self.radius
        }
    }
}

#[derive(Clone)]
pub struct Projectile {
    pub launch: Launch,
    pub flight: Flight,
    pub inherit_velocity: f64,
    pub radius: f64,
    /// Infinite if it never expires.
    pub lifetime: f64,
    pub splash: Option<Splash>,
    /// The lowest fraction of a `speed` launch's speed that may be chosen.
    pub least_power: f64,
    /// Infinite if it has none.
    pub fuse: f64,
    pub deflection: Option<Box<Deflection>>,
}

impl Projectile {
    pub fn bounce(&self) -> Option<&Bounce> {
        if let Deflection::Bounce(bounce) = self.deflection.as_deref()? { Some(bounce) } else { None }
    }

    pub fn homing(&self) -> Option<&Homing> {
        if let Deflection::Homing(homing) = self.deflection.as_deref()? { Some(homing) } else { None }
    }

    /// Whether it can hit otherwise than by flying straight to an aim point.
    #[inline(always)]
    pub fn is_indirect(&self) -> bool {
        self.deflection.is_some() || self.fuse.is_finite()
    }
}

/// What turns a projectile, apart from the forces of its flight.
#[derive(Clone)]
pub enum Deflection {
    Bounce(Bounce),
    Homing(Homing),
}

#[derive(Clone, Copy)]
pub struct Bounce {
    /// From 1 to [`Self::MOST`].
    pub count: usize,
    /// The fractions that it keeps of its velocity along a surface's normal, and of the rest.
    pub restitution: f64,
    pub slide: f64,
}

impl Bounce {
    pub const MOST: usize = 8;
}

#[derive(Clone, Copy)]
pub struct Homing {
    /// Radians a second, above zero.
    pub turn_rate: f64,
    pub delay: f64,
    /// Zero for pursuit.
    pub navigation_gain: f64,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// At least one.
    pub max_iterations: u32,
    pub max_time: f64,
    pub tolerance: f64,
    /// `None` leaves it to the strategy.
    pub step: Option<f64>,
}

impl Limits {
    pub const DEFAULT: Self = Self { max_iterations: 10_000, max_time: 60.0, tolerance: 0.001, step: None };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArcChoice {
    EarliestClear,
    Low,
    High,
}

/// Shared, since many gunners may aim at one target.
#[derive(Clone)]
pub enum MotionKind {
    Accelerating(Accelerating),
    Turn(Arc<Turn>),
    Route(Arc<Route>),
    Walker(Arc<Walker>),
    History(Arc<History>),
}

#[derive(Clone, Copy)]
pub enum Launch {
    Speed(f64),
    Hitscan,
    FlightTime(f64),
    ApexHeight(f64),
    /// Degrees, between -90 and 90.
    Elevation(f64),
    MinSpeed,
}

#[derive(Clone, Copy)]
pub struct Handicap {
    pub seed: u64,
    pub lead_fraction: f64,
    pub inaccuracy: Option<Inaccuracy>,
}

#[derive(Clone, Copy)]
pub enum Inaccuracy {
    /// The half-angle of a cone, in degrees.
    Spread(f64),
    /// The fraction of shots that hit.
    Accuracy(f64),
}
