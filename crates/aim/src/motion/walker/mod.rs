//! A ball or a standing capsule that minds whatever stands still around it.
//!
//! Its path is a chain of straight moves, each of which was swept through the scene, so it cannot
//! tunnel. [`body`] sweeps, [`gait`] makes one stride in a given direction, and [`steering`] chooses
//! the directions. The path is worked out only as far ahead as it is asked for.

mod body;
mod capsule;
mod gait;
mod steering;

use std::cell::{Ref, RefCell};

use glam::DVec3;

use super::path::Motion;
use super::polyline::Polyline;
use crate::budget::WorkBudget;
use crate::numbers::direction_of;
use crate::scene::SceneView;
use body::Collider;
use gait::Gait;
use steering::Steering;

#[derive(Clone, Copy)]
pub struct Walker {
    pub velocity: DVec3,
    /// A unit vector.
    pub up: DVec3,
    /// Degrees.
    pub max_sidestep: f64,
    /// The strength of gravity, which points against `up`.
    pub gravity: f64,
    pub step_height: f64,
    pub jump_speed: f64,
    /// From the centre to that of the capsule's upper ball. Zero for a ball.
    pub half_axis: DVec3,
    /// The normal of the upright plane that the walker and its velocity keep to, or else zero.
    pub plane_normal: DVec3,
}

pub struct Walk<'a> {
    origin: DVec3,
    speed: f64,
    steering: RefCell<Steering<'a>>,
}

impl<'a> Walk<'a> {
    /// For a body of `radius` whose centre is at `origin` at time zero.
    pub fn new(
        walker: &Walker,
        origin: DVec3,
        radius: f64,
        view: Option<SceneView<'a>>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        let Walker { velocity, up, gravity, step_height, max_sidestep, half_axis, plane_normal, .. } =
            *walker;
        // The walk tracks the centre of the capsule's lower ball.
        let origin = origin - half_axis;
        let (body, position) =
            Collider::new(origin, radius, 2.0 * half_axis, plane_normal, view, work).move_out(origin, up);
        let level = velocity.reject_from_normalized(up);
        let heading = direction_of(level).filter(|heading| heading.dot(up).abs() < 0.5);
        let gait = Gait {
            body,
            up,
            gravity,
            step_height,
            jump_speed: walker.jump_speed,
            max_sidestep: max_sidestep.to_radians(),
            speed: heading.map_or(0.0, |_| level.length()),
        };
        let start = gait.start(position, velocity.dot(up));
        let steering = Steering::new(gait, start, heading.unwrap_or_default());
        Self { origin, speed: velocity.length(), steering: RefCell::new(steering) }
    }

    fn path_until(&self, time: f64) -> Ref<'_, Polyline> {
        self.steering.borrow_mut().walk_until(time);
        Ref::map(self.steering.borrow(), Steering::path)
    }
}

impl Motion for Walk<'_> {
    fn displacement(&self, time: f64) -> DVec3 {
        self.path_until(time).at(time) - self.origin
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.path_until(to).sag(from, to)
    }

    fn travel(&self, time: f64) -> f64 {
        self.speed * time
    }
}
