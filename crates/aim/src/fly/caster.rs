//! Shape casts through a scene, along a line or a curve.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::advance::advance;
use crate::budget::WorkBudget;
use crate::flight::Curve;
use crate::problem::Problem;
use crate::scene::{Convex, Move, Part, Piece, SceneView, Shape};

/// Touching is not entering: a shooter may stand on the floor, and a shot may skim it. A surface
/// gives by this fraction of the tolerance.
const SKIN: f64 = 0.05;
/// A coarse tolerance does not let shots through walls: the skin is never thicker than this.
const THICKEST_SKIN: f64 = 5e-5;
/// Nor thinner than this fraction of the coordinates, which is where their digits run out.
const THINNEST_SKIN: f64 = 1e-13;

/// Casts balls through a scene.
#[derive(Clone)]
pub struct ShapeCaster<'a> {
    view: SceneView<'a>,
    pub skin: f64,
    pub(super) work: &'a WorkBudget<'a>,
}

/// A point of a flight, in the world and at a time since time zero.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub position: DVec3,
    pub time: f64,
}

impl Waypoint {
    /// As `piece` sees it.
    fn move_to(self, to: Self, piece: Piece<'_>) -> Move {
        Move::between(self.position, to.position).relative_to(piece.velocity(), [self.time, to.time])
    }
}

impl<'a> ShapeCaster<'a> {
    pub fn new(problem: &'a Problem<'a>, work: &'a WorkBudget<'a>) -> Option<Self> {
        let size = problem.shooter.position.abs().max(problem.target.position.abs()).max_element();
        let skin = (problem.limits.tolerance * SKIN).min(THICKEST_SKIN).max((1.0 + size) * THINNEST_SKIN);
        Some(Self { view: problem.scene()?, skin, work })
    }

    /// `None` if that leaves nothing.
    pub fn without_level(&self) -> Option<Self> {
        Some(Self { view: self.view.without_level()?, ..*self })
    }

    /// The fraction of a straight move at which a ball first enters `piece`.
    #[inline]
    pub fn entry(&self, piece: Piece<'_>, from: Waypoint, to: Waypoint, radius: f64) -> Option<f64> {
        let (path, skin) = (from.move_to(to, piece), self.skin);
        match piece.part() {
            Part::Solid(solid) if let Some(carrier) = &piece.obstacle.carrier => {
                let at = |fraction: f64| {
                    (from.time + (to.time - from.time) * fraction, from.position.lerp(to.position, fraction))
                };
                let (solid, seen) = (solid.eroded(2.0 * skin), |(time, point)| carrier.back(point, time));
                let sag = |from, to| carrier.sag([at(from), at(to)]);
                let cast =
                    |from, to, sag| Some((solid.sweep(Move::between(from, to), radius + skin + sag)?, ()));
                advance(1.0, skin / 2.0, self.work, |fraction| seen(at(fraction)), sag, cast)
                    .map(|entry| entry.0)
            }
            Part::Solid(solid) | Part::Block(solid) => solid.eroded(2.0 * skin).sweep(path, radius + skin),
            Part::Triangle(triangle) if !self.is_thin(radius) => triangle.sweep(path, radius - skin),
            Part::Triangle(triangle) if piece.is_polygon(triangle.scaled_normal()) => {
                // A shot that starts on its edge and leaves it does not enter it.
                let ahead = (4.0 * skin / path.shift.length()).min(1.0);
                let is_leaving = || triangle.nearest(path.at(ahead)).distance > skin;
                triangle.sweep(path, skin).filter(|&fraction| fraction > 0.0 || !is_leaving())
            }
            Part::Triangle(triangle) => {
                // A thin shot enters a triangle by coming up to it, and not by starting in its
                // plane. It keeps some width, so as not to slip through a shared edge.
                let height = || (path.from - triangle.a).dot(triangle.scaled_normal().normalize());
                triangle.sweep(path, skin).filter(|_| height().abs() > skin / 2.0)
            }
        }
    }

    /// Whether a ball could pass between two surfaces that touch, as each gives by its skin.
    fn is_thin(&self, radius: f64) -> bool {
        radius <= 2.0 * self.skin
    }

    /// The fraction of a straight move at which a ball first enters something, and what.
    pub fn cast(&self, from: Waypoint, to: Waypoint, radius: f64) -> Option<(f64, Piece<'a>)> {
        self.cast_among(from, to, radius, |_, _| true)
    }

    /// Likewise among the pieces that `count`, by the fraction at which they are entered.
    fn cast_among(
        &self,
        from: Waypoint,
        to: Waypoint,
        radius: f64,
        count: impl Fn(f64, Piece<'_>) -> bool,
    ) -> Option<(f64, Piece<'a>)> {
        let (path, grazes_voxels) = (Move::between(from.position, to.position), Cell::new(false));
        let entered = self.view.first(path, [from.time, to.time], radius + self.skin, self.work, |piece| {
            let entry = self.entry(piece, from, to, radius);
            grazes_voxels.update(|grazes| {
                grazes || (entry.is_none() && matches!(piece.obstacle.shape, Shape::Voxels(_)))
            });
            Some((entry.filter(|&fraction| count(fraction, piece))?, piece))
        });
        let seam =
            (grazes_voxels.get() && self.is_thin(radius)).then(|| self.seam(from, to, &count)).flatten();
        entered.into_iter().chain(seam).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// Where a thin shot comes to a seam between voxels. One that only skims them is clear of them if it
    /// is shifted a little the right way. One that goes between them is stopped whichever way it is shifted.
    fn seam(
        &self,
        from: Waypoint,
        to: Waypoint,
        count: &impl Fn(f64, Piece<'_>) -> bool,
    ) -> Option<(f64, Piece<'a>)> {
        let shifted = |corner: u8| {
            let shift =
                DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.4 } else { 0.4 })) * self.skin;
            let [start, end] = [from, to].map(|point| Waypoint { position: point.position + shift, ..point });
            let path = Move::between(start.position, end.position);
            self.view.first(path, [from.time, to.time], self.skin, self.work, |piece| {
                let Part::Block(block) = piece.part() else { return None };
                let fraction = block.sweep(start.move_to(end, piece), self.skin / 8.0)?;
                count(fraction, piece).then_some((fraction, piece))
            })
        };
        let mut stops = (0..8).map(shifted).collect::<Option<ArrayVec<_, 8>>>()?;
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        // From just outside the first block there, the normal is the face's and not the seam's.
        let there = stops[7].0 - 4.0 * self.skin / from.position.distance(to.position);
        let &(_, piece) = stops.iter().find(|stop| stop.0 >= there)?;
        Some((piece.sweep(from.move_to(to, piece), self.skin)?, piece))
    }

    /// The fraction of the way at which a ball, moving from outside, meets something that stands
    /// still, and the normal there.
    pub fn first_still_surface(&self, from: DVec3, to: DVec3, radius: f64) -> Option<(f64, DVec3)> {
        let point = |position| Waypoint { position, time: 0.0 };
        let counts = |fraction, piece: Piece<'_>| fraction > 0.0 && piece.is_still();
        let (fraction, piece) = self.cast_among(point(from), point(to), radius, counts)?;
        Some((fraction, piece.nearest(Move::between(from, to).at(fraction)).normal))
    }

    /// The distance from a point to the nearest thing that stands still, up to `most`.
    pub fn room_around(&self, point: DVec3, most: f64) -> f64 {
        let distance =
            |piece: Piece<'_>| piece.is_still().then(|| (piece.nearest(point).distance.max(0.0), ()));
        self.view
            .first(Move::between(point, point), [0.0; 2], most, self.work, distance)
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

    /// The first thing but a friend that cuts a thin line, with everything where it is at `time`.
    pub fn shield(&self, from: DVec3, to: DVec3, time: f64) -> Option<Piece<'a>> {
        let point = |position| Waypoint { position, time };
        self.cast_among(point(from), point(to), 0.0, |_, piece| !piece.is_friendly()).map(|entry| entry.1)
    }

    /// As [`Self::cast`] for a thin line between two points, with everything where it is at `time`.
    pub fn line(&self, from: DVec3, to: DVec3, time: f64) -> Option<(f64, Piece<'a>)> {
        let point = |position| Waypoint { position, time };
        self.cast(point(from), point(to), 0.0)
    }
}
