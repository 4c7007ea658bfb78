//! A request for one shot, already checked.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::budget::{IterationBudget, WorkBudget};
use super::flight::{Flight, Homing};
use super::history::History;
use super::motion::{Accelerating, Route, Turn, Walker};
use super::mount::Shooter;
use super::numbers::direction_of;
use super::plane::Plane;
use super::rotation::Rotation;
use super::scene::{Obstacle, SceneView, Solid};
use super::strategy::Strategy;

#[derive(Clone)]
pub struct Problem<'a> {
    pub shooter: Shooter,
    pub target: Target,
    pub projectile: Projectile,
    pub strategy: Strategy,
    pub limits: Limits,
    pub arc: ArcChoice,
    /// A projectile also meets [`Self::own_obstacles`]: see [`Self::scene`].
    pub surroundings: Option<SceneView<'a>>,
    /// The planets that pull the projectile, and the parts of the shooter's hull.
    pub own_obstacles: Option<Arc<[Obstacle]>>,
    pub given: Option<Box<Given>>,
    pub handicap: Option<Handicap>,
    /// Zero, or at least two.
    pub path_points: usize,
    pub include_alternatives: bool,
    pub min_range: f64,
    /// A shot that ends farther than this from the pivot is as good as blocked. Only a look has one.
    pub max_range: f64,
    /// Shots stay in it. If it was not given, `symmetry` may yet find that the game has one.
    pub plane: Option<Box<Plane>>,
    pub cap: Option<Box<Cap>>,
}

impl Problem<'_> {
    /// A shot from rest at the origin, with nothing in the way and nothing more asked for.
    pub fn plain(target: Target, speed: f64, flight: Flight) -> Self {
        Self {
            shooter: Shooter::default(),
            target,
            projectile: Projectile {
                launch: Launch::Speed(speed),
                gravity: flight.gravity(),
                flight,
                inherit_velocity: 0.0,
                radius: 0.0,
                lifetime: f64::INFINITY,
                splash: None,
                least_power: 1.0,
                fuse: f64::INFINITY,
                bounce: None,
                homing: None,
            },
            strategy: Strategy::Bracketing,
            limits: Limits::DEFAULT,
            arc: ArcChoice::EarliestClear,
            surroundings: None,
            own_obstacles: None,
            given: None,
            handicap: None,
            path_points: 0,
            include_alternatives: false,
            min_range: 0.0,
            max_range: f64::INFINITY,
            plane: None,
            cap: None,
        }
    }

    /// Everything that can stop the projectile.
    #[inline(always)]
    pub fn scene(&self) -> Option<SceneView<'_>> {
        match &self.own_obstacles {
            None => self.surroundings,
            Some(own) => Some(SceneView::adding(self.surroundings, own)),
        }
    }

    #[inline(always)]
    pub fn has_scene(&self) -> bool {
        self.surroundings.is_some() || self.own_obstacles.is_some()
    }

    /// False for a given aim whose request has no target. [`Self::target`] is then a stand-in.
    pub fn has_target(&self) -> bool {
        self.given.as_ref().is_none_or(|given| given.has_target)
    }

    /// So many iterations, each of which may do as much work as the manual says.
    #[inline(always)]
    pub fn budget<'w>(&self, iterations: u32, work: &'w WorkBudget<'w>) -> IterationBudget<'w> {
        /// Where the flight has a formula, and where each shot must be flown in steps.
        const COSTS: (u64, u64) = (50, 300);
        let has_formula = matches!(self.projectile.flight, Flight::Linear(_));
        IterationBudget::costing(iterations, if has_formula { COSTS.0 } else { COSTS.1 }, work)
    }

    pub fn is_forecast(&self) -> bool {
        matches!(self.target.motion, MotionKind::History(_))
    }

    /// The distance between centres at which projectile and target touch.
    pub fn radii(&self) -> f64 {
        let outline = |plane: &Plane| {
            let sections = self.target.hitboxes.iter().map(|hitbox| hitbox.solid.farthest_in(*plane));
            sections.reduce(f64::max)
        };
        self.plane.as_deref().and_then(outline).unwrap_or_else(|| self.target.bounding_radius())
            + self.projectile.radius
    }

    /// The nearest direction to a unit vector that the plane allows.
    #[inline(always)]
    pub fn in_plane(&self, direction: DVec3) -> DVec3 {
        match &self.plane {
            None => direction,
            Some(plane) => plane.nearest_direction(direction),
        }
    }

    /// The unit vectors at right angles to this one that a search may move along: two, or in a plane one.
    pub fn sideways(&self, direction: DVec3) -> ArrayVec<DVec3, 2> {
        match &self.plane {
            None => <[DVec3; 2]>::from(direction.any_orthonormal_pair()).into(),
            Some(plane) => ArrayVec::from_iter([plane.across(direction)]),
        }
    }

    /// Whether the mount and the plane allow a shot along `direction` at `time`.
    #[inline(always)]
    pub fn can_fire(&self, time: f64, direction: DVec3) -> bool {
        self.shooter.can_fire(time, direction)
            && self.plane.as_ref().is_none_or(|plane| plane.contains(direction))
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

/// A speed cap that makes no difference until a flight reaches it.
#[derive(Clone)]
pub struct Cap {
    pub speed: f64,
    /// The formula for the flight below a cap that was given, and the strategy for that. `None` for an engine's
    /// default cap, which the flight is not held to: an answer that passes it says so.
    pub below: Option<(Flight, Strategy)>,
}

/// A shot that is to be flown, and not searched for.
#[derive(Clone, Copy)]
pub struct Given {
    /// A unit vector.
    pub direction: DVec3,
    pub has_target: bool,
}

#[derive(Clone)]
pub struct Target {
    pub position: DVec3,
    pub radius: f64,
    pub motion: MotionKind,
    /// Empty if it is a ball.
    pub hitboxes: Vec<Hitbox>,
    /// Of the hitboxes, about its centre.
    pub rotation: Option<Box<Rotation>>,
}

impl Target {
    pub fn ball(position: DVec3, radius: f64, motion: MotionKind) -> Self {
        Self { position, radius, motion, hitboxes: Vec::new(), rotation: None }
    }

    /// A vector of its body's frame, which is the world's at time zero, as it is at `time`.
    #[inline]
    pub fn turned(&self, vector: DVec3, time: f64) -> DVec3 {
        self.rotation.as_ref().map_or(vector, |rotation| rotation.after(time) * vector)
    }

    /// The other way: from the world at `time`, to its body's frame.
    #[inline]
    pub fn unturned(&self, vector: DVec3, time: f64) -> DVec3 {
        self.turned(vector, -time)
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
    /// In the frame of the target's body, about its centre, and bounded.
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
    /// It bursts this near to the body. Zero if it does not.
    pub proximity: f64,
}

impl Splash {
    /// With `prefer_surface`, the least damage for which a surface is preferred.
    pub const WORTH_PREFERRING: f64 = 0.5;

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
    /// It says which way is up. The flight's own gravity also has any steady push.
    pub gravity: DVec3,
    pub inherit_velocity: f64,
    pub radius: f64,
    /// Infinite if it never expires.
    pub lifetime: f64,
    pub splash: Option<Splash>,
    /// The lowest fraction of a `speed` launch's speed that may be chosen.
    pub least_power: f64,
    /// Infinite if it has none.
    pub fuse: f64,
    pub bounce: Option<Box<Bounce>>,
    pub homing: Option<Box<Homing>>,
}

impl Projectile {
    /// The direction against gravity, or zero if there is none.
    pub fn up(&self) -> DVec3 {
        direction_of(-self.gravity).unwrap_or_default()
    }

    /// Whether it bounces or homes.
    #[inline(always)]
    pub fn can_deflect(&self) -> bool {
        self.bounce.is_some() || self.homing.is_some()
    }

    /// Whether it can hit otherwise than by flying straight to an aim point.
    #[inline(always)]
    pub fn is_indirect(&self) -> bool {
        self.can_deflect() || self.fuse.is_finite()
    }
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
    /// It stops at the first thing that it meets.
    pub const NEVER: Self = Self { count: 0, restitution: 0.0, slide: 0.0 };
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
    /// The problem of the shot that the target is, with that shot given.
    Flight(Arc<Problem<'static>>),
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
