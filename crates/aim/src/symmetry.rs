//! Tells a 2D game from a 3D one, and finds the plane of symmetry that a 3D one may have.

use std::sync::Arc;

use glam::DVec3;

use super::flight::Flight;
use super::motion::Walker;
use super::plane::Plane;
use super::problem::{Hitbox, MotionKind, Problem, Target};
use super::scene::{Layout, SceneView, Solid};

/// What takes a shot out of a plane.
pub enum Departure {
    Gravity,
    SteadyPush,
    Wind,
    /// Spin, or a planet.
    OtherForce,
    InheritedVelocity,
    Hull,
    MuzzleOffset,
    GivenAim,
}

pub fn departure(problem: &Problem<'_>, plane: Plane) -> Option<Departure> {
    let Problem { shooter, projectile, limits, given, .. } = problem;
    let others =
        if let Flight::Simulated(flight) = &projectile.flight { &flight.forces.others[..] } else { &[] };
    let drifts = (shooter.velocity.dot(plane.normal) * projectile.inherit_velocity).abs() > limits.tolerance;
    let is_offset = shooter.turret.as_ref().is_some_and(|turret| {
        (turret.muzzle_offset.x != 0.0 && !plane.is_normal_to(turret.up))
            || (turret.muzzle_offset.y != 0.0 && !plane.contains(turret.up))
    });
    let departures = [
        (!plane.contains(projectile.gravity), Departure::Gravity),
        (!plane.contains(projectile.flight.gravity()), Departure::SteadyPush),
        (!plane.contains(projectile.flight.wind()), Departure::Wind),
        (!others.iter().all(|force| force.keeps_to(plane, shooter.position)), Departure::OtherForce),
        (drifts, Departure::InheritedVelocity),
        (shooter.hull.as_ref().is_some_and(|hull| !hull.turn.keeps_to(plane)), Departure::Hull),
        (is_offset, Departure::MuzzleOffset),
        (given.as_ref().is_some_and(|given| !plane.contains(given.direction)), Departure::GivenAim),
    ];
    departures.into_iter().find_map(|(departs, departure)| departs.then_some(departure))
}

fn moves_in(target: &Target, plane: Plane) -> bool {
    target.rotation.as_ref().is_none_or(|rotation| rotation.keeps_to(plane))
        && match &target.motion {
            MotionKind::Accelerating(motion) => {
                plane.contains(motion.velocity) && plane.contains(motion.acceleration)
            }
            MotionKind::Turn(turn) => turn.keeps_to(plane),
            MotionKind::Route(route) => route.corners().all(|corner| plane.contains(corner)),
            MotionKind::Walker(walker) => {
                plane.contains(walker.velocity) && plane.contains(walker.up * walker.gravity)
            }
            MotionKind::History(history) => {
                history.velocity.is_none_or(|velocity| plane.contains(velocity))
                    && history
                        .raw_trail()
                        .positions
                        .iter()
                        .all(|&position| plane.contains(position - history.raw_trail().here()))
            }
            MotionKind::Flight(shot) => departure(shot, plane).is_none(),
        }
}

/// Of every solid, as offsets from the pivot.
fn layout(problem: &Problem<'_>) -> Layout {
    let (pivot, target) = (problem.shooter.position, &problem.target);
    let scene = problem.surroundings.map_or(Layout::EMPTY, |view| view.layout().shifted(-pivot));
    let hull_centre = problem.shooter.hull.as_ref().map_or(DVec3::ZERO, |hull| -hull.pivot_offset);
    let own = problem.own_obstacles.iter().flat_map(|own| &**own).map(|obstacle| {
        Layout::of(obstacle).shifted(if obstacle.carrier.is_some() { hull_centre } else { -pivot })
    });
    let body = target.hitboxes.iter().map(|hitbox| Layout::of_solid(&hitbox.solid));
    own.fold(scene, Layout::merged)
        .merged(body.fold(Layout::of_point(DVec3::ZERO), Layout::merged).shifted(target.position - pivot))
}

/// The plane across one of the `axes` in which every centre, motion and force lies. Most 2D games leave out z.
fn common_plane(problem: &Problem<'_>, layout: Layout, axes: impl Fn(usize) -> bool) -> Option<Plane> {
    let is_level = layout.is_within(problem.limits.tolerance / 1e3);
    let planes = (0..3).rev().filter(|&axis| is_level.test(axis) && axes(axis));
    planes.map(|axis| Plane { normal: DVec3::AXES[axis] }).find(|&plane| {
        plane.contains(problem.shooter.velocity)
            && departure(problem, plane).is_none()
            && moves_in(&problem.target, plane)
    })
}

pub fn plane_of_symmetry(problem: &Problem<'_>) -> Option<Plane> {
    common_plane(problem, layout(problem), |_| true)
}

/// The plane that was given, or else the one that a cuboid with no thickness shows.
#[inline(always)]
pub fn plane_of_2d_game(problem: &Problem<'_>) -> Option<Plane> {
    #[inline(never)]
    fn inferred(problem: &Problem<'_>) -> Option<Plane> {
        let layout = layout(problem);
        common_plane(problem, layout, |axis| layout.has_flat_cuboid.test(axis))
    }
    match &problem.plane {
        Some(plane) => Some(**plane),
        None if problem.has_scene() || !problem.target.hitboxes.is_empty() => inferred(problem),
        None => None,
    }
}

/// Runs `solve` on the problem as a 2D game has it, if it is one: its cuboids have no end, and its movers keep to
/// the plane.
pub fn in_own_dimensions<T>(problem: &Problem<'_>, solve: impl FnOnce(&Problem<'_>) -> T) -> T {
    let Some(plane) = plane_of_2d_game(problem) else { return solve(problem) };
    let surroundings =
        problem.has_scene().then(|| SceneView::adding(problem.surroundings, &[]).extruded(&plane));
    let mut flat = Problem { plane: Some(Box::new(plane)), surroundings, ..problem.clone() };
    let Target { position, motion, hitboxes, .. } = &mut flat.target;
    let depth = |point: DVec3| (point - problem.shooter.position).project_onto_normalized(plane.normal);
    match motion {
        MotionKind::Walker(walker) if plane.contains(walker.up) => {
            let velocity = plane.project(walker.velocity);
            *walker = Arc::new(Walker { velocity, plane_normal: plane.normal, ..**walker });
        }
        MotionKind::History(history)
            if history.trail().positions.iter().any(|&at| depth(at) != DVec3::ZERO) =>
        {
            Arc::make_mut(history).move_samples(|sample| sample - depth(sample));
            *position -= depth(*position);
        }
        _ => {}
    }
    for Hitbox { solid, .. } in hitboxes {
        if let Some(axis) = solid.axis_nearest(plane.normal)
            && let Solid::Cuboid { centre, half_extents, .. } = solid
        {
            // A shot in the plane cannot tell this from no end, and the body stays small.
            half_extents[axis] = half_extents[(axis + 1) % 3].min(half_extents[(axis + 2) % 3]);
            *centre -= depth(*position + *centre);
        }
    }
    solve(&flat)
}
