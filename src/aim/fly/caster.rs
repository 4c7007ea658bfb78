//! Shape casts through a scene, along a line or a curve.

use glam::DVec3;

use super::advance::advance;
use crate::aim::budget::WorkBudget;
use crate::aim::flight::Curve;
use crate::aim::problem::Problem;
use crate::aim::scene::{Convex, Move, Piece, SceneView};

/// Touching is not entering: a shooter may stand on the floor, and a shot may skim it. A surface
/// gives by this fraction of the tolerance.
const SKIN: f64 = 0.05;
/// A coarse tolerance does not let shots through walls: the skin is never thicker than this.
const THICKEST_SKIN: f64 = 5e-5;
/// Nor thinner than this fraction of the coordinates, which is where their digits run out.
const THINNEST_SKIN: f64 = 1e-13;

/// Casts balls through a scene.
pub struct Caster<'a> {
    view: SceneView<'a>,
    pub skin: f64,
    work: &'a WorkBudget<'a>,
}

/// A point of a flight, in the world and at a time since time zero.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub position: DVec3,
    pub time: f64,
}

impl<'a> Caster<'a> {
    pub fn new(problem: &Problem<'a>, work: &'a WorkBudget<'a>) -> Option<Self> {
        let size = problem.shooter.position.abs().max(problem.target.position.abs()).max_element();
        let skin = (problem.limits.tolerance * SKIN).min(THICKEST_SKIN).max((1.0 + size) * THINNEST_SKIN);
        Some(Self { view: problem.surroundings?, skin, work })
    }

    /// The fraction of a straight move at which a ball first enters `piece`.
    pub fn entry(&self, piece: Piece<'_>, from: Waypoint, to: Waypoint, radius: f64) -> Option<f64> {
        let (path, skin) = (Move::between(from.position, to.position), self.skin);
        match piece {
            Piece::Obstacle(obstacle) => {
                let relative = |point: Waypoint| point.position - obstacle.velocity * point.time;
                let path = Move::between(relative(from), relative(to));
                obstacle.solid.eroded(2.0 * skin).sweep(path, radius + skin)
            }
            Piece::Triangle(..) if radius > 2.0 * skin => piece.sweep(path, radius - skin),
            Piece::Triangle(level, index) => {
                // A thin shot enters a triangle by coming up to it, and not by starting in its
                // plane. It keeps some width, so as not to slip through a shared edge.
                let triangle = level.triangle(index);
                let height = (path.from - triangle.a).dot(triangle.scaled_normal().normalize());
                triangle.sweep(path, skin).filter(|_| height.abs() > skin / 2.0)
            }
        }
    }

    /// The fraction of a straight move at which a ball first enters something, and what.
    pub fn cast(&self, from: Waypoint, to: Waypoint, radius: f64) -> Option<(f64, Piece<'a>)> {
        let path = Move::between(from.position, to.position);
        self.view.first(path, radius + self.skin, self.work, |piece| {
            Some((self.entry(piece, from, to, radius)?, piece))
        })
    }

    /// The fraction of the way at which a ball, moving from outside, meets something that stands
    /// still, and the normal there.
    pub fn first_still_surface(&self, from: DVec3, to: DVec3, radius: f64) -> Option<(f64, DVec3)> {
        let (path, point) = (Move::between(from, to), |position| Waypoint { position, time: 0.0 });
        self.view.first(path, radius + self.skin, self.work, |piece| {
            let fraction = self.entry(piece, point(from), point(to), radius);
            let fraction = fraction.filter(|&fraction| fraction > 0.0 && piece.velocity() == DVec3::ZERO)?;
            Some((fraction, piece.nearest(path.at(fraction)).normal))
        })
    }

    /// The distance from a point to the nearest thing that stands still, up to `most`.
    pub fn room_around(&self, point: DVec3, most: f64) -> f64 {
        let distance = |piece: Piece<'_>| {
            (piece.velocity() == DVec3::ZERO).then(|| (piece.nearest(point).distance.max(0.0), ()))
        };
        self.view
            .first(Move::between(point, point), most, self.work, distance)
            .map_or(most, |(nearest, ())| nearest.min(most))
    }

    /// The fraction of a curve, up to `end`, at which a ball first enters something, and what.
    pub fn follow(
        &self,
        curve: &Curve<'_>,
        end: f64,
        radius: f64,
        at: impl Fn(f64) -> Waypoint,
    ) -> Option<(f64, Piece<'a>)> {
        let cast = |from, to, sag: f64| {
            self.cast(from, to, if sag > 0.0 { radius + sag + 2.0 * self.skin } else { radius })
        };
        advance(end, self.skin / 2.0, self.work, at, |from, to| curve.sag(from, to), cast)
    }

    /// Whether anything but a friend cuts a thin line, with everything where it is at `time`.
    pub fn shields(&self, from: DVec3, to: DVec3, time: f64) -> bool {
        let point = |position| Waypoint { position, time };
        let cuts = |piece: Piece<'_>| {
            Some((self.entry(piece, point(from), point(to), 0.0).filter(|_| !piece.is_friendly())?, ()))
        };
        self.view.first(Move::between(from, to), self.skin, self.work, cuts).is_some()
    }

    /// Likewise for a thin line between two points, with everything where it is at `time`.
    pub fn line(&self, from: DVec3, to: DVec3, time: f64) -> Option<(f64, Piece<'a>)> {
        let point = |position| Waypoint { position, time };
        self.cast(point(from), point(to), 0.0)
    }
}
