//! The walker's ball against the scene.

use glam::DVec3;

use super::capsule::Stretched;
use crate::budget::WorkBudget;
use crate::numbers::direction_of;
use crate::scene::{Convex, Move, Nearest, Part, Piece, SceneView};

/// The ball rests two skins from what it touches, and is stopped only by what would come within
/// one. The difference lets it slide over the seams of a mesh. A skin is this fraction of the radius.
const SKIN: f64 = 1e-5;
/// A skin is at least this fraction of the coordinates, so that rounding cannot eat it.
const THINNEST_SKIN: f64 = 3e-14;
/// A point has no side to be on, so the smallest ball is this many skins.
const SMALLEST_RADIUS: f64 = 10.0;
/// Coordinates are taken as at least this large, since a walker near the origin walks away from it.
const LEAST_COORDINATE: f64 = 3e6;
/// A ball that this many pushes do not free is wedged.
const MAX_PUSHES: u32 = 24;
/// How many times the search for a free place doubles its distance, from a quarter of the radius.
const NEAR_DOUBLINGS: i32 = 6;
/// The same for the last resort, which reaches out of any level.
const FAR_DOUBLINGS: i32 = 32;
/// The fractions of its radius that a ball is tried at when it is shut in.
const SQUEEZES: [f64; 2] = [0.95, 0.85];

#[derive(Clone, Copy)]
pub struct Collider<'a> {
    pub radius: f64,
    pub skin: f64,
    /// As [`Stretched::axis`].
    axis: DVec3,
    /// The normal of the plane that the walker keeps to, or else zero.
    pub plane_normal: DVec3,
    view: Option<SceneView<'a>>,
    pub work: &'a WorkBudget<'a>,
}

#[derive(Clone, Copy)]
pub struct ShapeCastHit {
    /// The fraction of the move that was made.
    pub fraction: f64,
    /// Where the ball's centre stopped.
    pub centre: DVec3,
    pub normal: DVec3,
    pub on_edge: bool,
    /// The point that is touched.
    pub point: DVec3,
}

impl<'a> Collider<'a> {
    pub fn new(
        position: DVec3,
        radius: f64,
        axis: DVec3,
        plane_normal: DVec3,
        view: Option<SceneView<'a>>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        let skin = (radius * SKIN).max((position.abs().max_element() + LEAST_COORDINATE) * THINNEST_SKIN);
        Self { radius: radius.max(skin * SMALLEST_RADIUS), skin, axis, plane_normal, view, work }
    }

    /// A normal, as it is seen in the walker's plane. One that is across the plane is not seen at all.
    fn in_plane(&self, normal: DVec3) -> DVec3 {
        if self.plane_normal == DVec3::ZERO {
            normal
        } else {
            direction_of(normal.reject_from_normalized(self.plane_normal)).unwrap_or_default()
        }
    }

    fn resting_distance(&self) -> f64 {
        self.radius + 2.0 * self.skin
    }

    fn first<T>(&self, path: Move, score: impl Fn(Stretched<'a>) -> Option<(f64, T)>) -> Option<(f64, T)> {
        let if_still = |piece: Piece<'a>| {
            (piece.velocity() == DVec3::ZERO).then(|| score(Stretched { piece, axis: self.axis }))?
        };
        let middle = Move { from: path.from + self.axis / 2.0, ..path };
        self.view?.first(
            middle,
            [0.0; 2],
            self.radius + self.skin + self.axis.length() / 2.0,
            self.work,
            if_still,
        )
    }

    /// What stops a move, if anything does.
    pub fn sweep(&self, from: DVec3, shift: DVec3) -> Option<ShapeCastHit> {
        let path = Move { from, shift };
        let (_, piece) = self.first(path, |piece| {
            // Whatever is already too near stops only a move that brings it nearer still.
            let Nearest { distance, normal, .. } = piece.nearest(from);
            let nearer = (distance - self.skin / 100.0).min(self.radius + self.skin);
            let fraction = if nearer > self.radius {
                piece.sweep(path, nearer)
            } else {
                (normal.dot(shift) < 0.0).then_some(0.0)
            };
            Some((fraction?, piece))
        })?;
        let fraction = piece.sweep(path, self.resting_distance()).unwrap_or(0.0);
        let (centre, (Nearest { normal, on_edge, .. }, along)) =
            (path.at(fraction), piece.nearest_along(path.at(fraction)));
        Some(ShapeCastHit {
            fraction,
            centre,
            normal: self.in_plane(normal),
            on_edge,
            point: centre + self.axis * along - normal * self.radius,
        })
    }

    /// Where a move ends.
    pub fn moved(&self, from: DVec3, shift: DVec3) -> DVec3 {
        self.sweep(from, shift).map_or(from + shift, |contact| contact.centre)
    }

    /// What the ball is deepest in at `centre`.
    fn overlap(&self, centre: DVec3) -> Option<Nearest> {
        let found = self.first(Move::between(centre, centre), |piece| {
            let nearest = piece.nearest(centre);
            // The search prunes boxes that score above the best piece. Those that the ball overlaps score
            // zero, so scores above 1 prune none.
            (nearest.distance < self.radius + self.skin)
                .then(|| (1.0 + (nearest.distance / self.radius).exp(), nearest))
        });
        found.map(|(_, nearest)| nearest)
    }

    /// The ball, moved out of whatever it starts in, and its centre.
    ///
    /// Moving it through a wall would put a hidden target in the open, so a ball that is only a
    /// little too large for the space that it is shut in is made smaller instead.
    pub fn move_out(self, start: DVec3, up: DVec3) -> (Self, DVec3) {
        let pushed = |radius: f64| {
            let body = Self { radius, ..self };
            let centre = body.pushed_out(start, up)?;
            // A smaller ball can be pushed to a place where the whole one fits.
            Some((if radius < self.radius && self.overlap(centre).is_none() { self } else { body }, centre))
        };
        let free = |doublings, any_way: bool| {
            let mut places = self.free_places(start, up, doublings);
            places.find(|&place| any_way || !self.crosses(start, place)).map(|centre| (self, centre))
        };
        pushed(self.radius)
            // It may fit exactly, with no room for its skin.
            .or_else(|| pushed(self.radius - 4.0 * self.skin))
            .or_else(|| free(NEAR_DOUBLINGS, false))
            .or_else(|| SQUEEZES.iter().find_map(|fraction| pushed(self.radius * fraction)))
            .or_else(|| free(FAR_DOUBLINGS, true))
            .unwrap_or((self, start))
    }

    fn pushed_out(&self, mut centre: DVec3, up: DVec3) -> Option<DVec3> {
        for push in 0..MAX_PUSHES {
            let Some(Nearest { distance, normal, .. }) = self.overlap(centre) else { return Some(centre) };
            // A centre on a two-sided floor belongs above it.
            let in_floor = distance.abs() <= self.skin && normal.dot(up) < 0.0 && self.is_on_mesh(centre);
            // In a corner each push undoes part of the last, so later ones go a little farther.
            let depth = (self.resting_distance() - distance) * if push < 4 { 1.0 } else { 1.5 };
            let next =
                centre + self.in_plane(normal) * if in_floor { -depth - 2.0 * distance } else { depth };
            if !in_floor && self.crosses(centre, next) {
                break;
            }
            centre = next;
        }
        None
    }

    fn is_on_mesh(&self, centre: DVec3) -> bool {
        let touches = |Stretched { piece, .. }: Stretched<'_>| {
            matches!(piece.part(), Part::Triangle(_)) && piece.nearest(centre).distance <= self.skin
        };
        self.first(Move::between(centre, centre), |piece| touches(piece).then_some((1.0, ()))).is_some()
    }

    /// Whether the centre would pass into anything that it does not start in.
    fn crosses(&self, from: DVec3, to: DVec3) -> bool {
        let path = Move::between(from, to);
        self.first(path, |Stretched { piece, .. }| {
            Some((piece.sweep(path, self.skin).filter(|&fraction| fraction > 0.0)?, ()))
        })
        .is_some()
    }

    /// For a ball that is wedged: the free places on ever wider shells.
    fn free_places(self, start: DVec3, up: DVec3, doublings: i32) -> impl Iterator<Item = DVec3> {
        let (one, other) = up.any_orthonormal_pair();
        let steps = [0.0, 1.0, -1.0];
        let around = [1.0, 0.0, -1.0].into_iter().flat_map(move |height| {
            steps.into_iter().flat_map(move |x| {
                steps.into_iter().filter_map(move |y| {
                    direction_of(
                        (up * height + one * x + other * y).reject_from_normalized(self.plane_normal),
                    )
                })
            })
        });
        let shell = move |doubling| {
            around.clone().map(move |direction| start + direction * self.radius * 2_f64.powi(doubling - 2))
        };
        (0..doublings).flat_map(shell).filter(move |&place| self.overlap(place).is_none())
    }
}
