//! The floors and walls near a point, on which a shot could burst.

use glam::DVec3;

use crate::context::SolveContext;
use crate::problem::Problem;
use crate::scene::{Convex, Part, Piece, SceneView, Solid};

/// In blast radii. Points of a fine mesh that are closer together than this are one surface.
const SAME_SURFACE: f64 = 0.1;
/// A point on an edge is moved in by this fraction, or a thin shot could pass it by.
const INSET: f64 = 0.01;
/// The cosine beyond which a cuboid's face is turned away. Shots at the face arrive a little differently.
const TURNED_AWAY: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    piece: Piece<'a>,
    /// Of a cuboid, whose nearest point is often on the side that no shot can reach.
    face: Option<Solid>,
    /// Where the projectile's centre is as it touches the surface.
    pub point: DVec3,
    /// Out of the side that the shot would strike.
    pub normal: DVec3,
}

/// The `most` nearest surfaces within `reach` of `centre` at `time`, each at its nearest point, for a shot that comes along `arrival`.
pub fn near<'a>(
    context: SolveContext<'a>,
    centre: DVec3,
    reach: f64,
    time: f64,
    arrival: DVec3,
    most: usize,
) -> Vec<Surface<'a>> {
    let projectile = &context.problem.projectile;
    let (Some(view), Some(splash)) = (context.problem.scene(), projectile.splash) else {
        return Vec::new();
    };
    let mut pieces = view.near(centre, reach + projectile.radius, time, context.work);
    pieces.sort_by(|one, other| one.1.distance.total_cmp(&other.1.distance));
    let mut surfaces = Vec::<Surface<'a>>::new();
    // The only things that are carried are the shooter's own.
    let is_fair_game = |piece: &Piece<'_>| !piece.is_friendly() && piece.obstacle.carrier.is_none();
    let pieces = pieces.into_iter().map(|(piece, _)| piece).filter(is_fair_game);
    for side in pieces.flat_map(|piece| Surface::sides(piece, arrival)) {
        let surface = side.nearest_to(centre, time, projectile.radius);
        let is_fragment = !surface.piece.is_whole();
        // A burst on the far side of a triangle or a voxel is shielded by it.
        let is_behind = is_fragment && surface.normal.dot(centre - surface.point) < 0.0;
        let is_like = |other: &Surface<'_>| {
            other.normal.dot(surface.normal) > 0.9
                && other.point.distance(surface.point) < SAME_SURFACE * splash.radius
        };
        if surfaces.len() == most || !context.work.charge(4 + surfaces.len() as u64 / 8) {
            break;
        }
        let faces_the_plane =
            context.problem.plane.as_ref().is_some_and(|plane| plane.is_normal_to(surface.normal));
        let is_needless = faces_the_plane
            || (is_behind && !splash.through_walls)
            || (is_fragment && surfaces.iter().any(is_like));
        surfaces.extend((!is_needless).then(|| surface.exposed(context, view, reach / 2.0, time)).flatten());
    }
    surfaces
}

impl<'a> Surface<'a> {
    /// The sides of a piece that a shot along `arrival` could strike. They have no points yet.
    fn sides(piece: Piece<'a>, arrival: DVec3) -> impl Iterator<Item = Self> {
        let side = |face, normal| Some(Self { piece, face, point: DVec3::ZERO, normal });
        let mut sides = [None; 6];
        match piece.part() {
            Part::Solid(Solid::Cuboid { centre, half_extents, rotation })
            | Part::Block(Solid::Cuboid { centre, half_extents, rotation }) => {
                for (found, out) in
                    sides.iter_mut().zip(DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]))
                {
                    let face = Solid::Cuboid {
                        centre: centre + rotation * (out * half_extents),
                        half_extents: half_extents * (1.0 - out.abs()) * (1.0 - INSET),
                        rotation,
                    };
                    *found = side(Some(face), rotation * out)
                        .filter(|face| face.normal.dot(arrival) < TURNED_AWAY);
                }
            }
            Part::Solid(_) | Part::Block(_) => sides[0] = side(None, DVec3::ZERO),
            Part::Triangle(triangle) => {
                let normal = triangle.scaled_normal().normalize();
                sides[0] = side(None, -normal * normal.dot(arrival).signum());
            }
        }
        sides.into_iter().flatten()
    }

    /// Itself, unless it is a point of a block's face that another block covers. A wide face may be bare `aside` from that.
    fn exposed(self, context: SolveContext<'_>, view: SceneView<'_>, aside: f64, time: f64) -> Option<Self> {
        let Problem { projectile, limits, .. } = context.problem;
        let is_block = |piece: Piece<'_>| matches!(piece.part(), Part::Block(_));
        let is_bare = |surface: &Self| {
            let outside = surface.point + surface.normal * (limits.tolerance - projectile.radius);
            !is_block(surface.piece)
                || !view.near(outside, 0.0, time, context.work).iter().any(|found| is_block(found.0))
        };
        let ways = DVec3::AXES
            .into_iter()
            .filter(|axis| axis.dot(self.normal) == 0.0)
            .flat_map(|axis| [axis, -axis]);
        let others = ways.map(|way| self.nearest_to(self.point + way * aside, time, projectile.radius));
        [self].into_iter().chain(others).find(is_bare)
    }

    /// The same surface, where a ball of `radius` touches it nearest to `point`.
    pub fn nearest_to(&self, point: DVec3, time: f64, radius: f64) -> Self {
        let then = point - self.piece.velocity() * time;
        let nearest = self.face.map_or_else(|| self.piece.nearest(then), |face| face.nearest(then));
        let (mut on_surface, mut normal) = (point - nearest.normal * nearest.distance, self.normal);
        match self.piece.part() {
            Part::Triangle(triangle) if nearest.on_edge => {
                on_surface = on_surface.move_towards(triangle.center(), INSET * nearest.distance);
            }
            Part::Solid(_) if self.face.is_none() => normal = nearest.normal,
            _ => {}
        }
        Self { point: on_surface + normal * radius, normal, ..*self }
    }
}
