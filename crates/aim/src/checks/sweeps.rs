//! Sweeps against stepping along the move, and the index against trying every piece.

use glam::{DQuat, DVec3};

use super::random::{scale, vector};
use crate::budget::WorkBudget;
use crate::rng::Rng;
use crate::scene::{Convex, Move, Obstacle, Scene, SceneView, Shape, Solid};

const STEPS: u32 = 2000;

fn solid(rng: &mut Rng, spread: f64) -> Solid {
    let (centre, size) = (vector(rng, spread), vector(rng, 2.0));
    match (rng.uniform() * 3.0) as u32 {
        0 => Solid::Cuboid {
            centre,
            half_extents: size.abs(),
            rotation: DQuat::from_scaled_axis(vector(rng, 2.0)),
        },
        kind => Solid::Capsule {
            start: centre,
            end: centre + size * f64::from(kind - 1),
            radius: scale(rng, 0.1, 1.0),
        },
    }
}

#[test]
fn a_ball_stops_where_stepping_first_finds_it_touching() {
    let mut touches = 0;
    for seed in 0..800 {
        let rng = &mut Rng::new(seed);
        let triangle =
            parry3d_f64::shape::Triangle::new(vector(rng, 3.0), vector(rng, 3.0), vector(rng, 3.0));
        let half_space = Solid::HalfSpace { point: vector(rng, 3.0), normal: vector(rng, 1.0).normalize() };
        for shape in [&solid(rng, 1.0) as &dyn Convex, &triangle, &half_space] {
            let (path, radius) = (Move::between(vector(rng, 6.0), vector(rng, 3.0)), scale(rng, 0.05, 1.0));
            let mut fractions = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
            let stepped = fractions.find(|&fraction| shape.nearest(path.at(fraction)).distance <= radius);
            let swept = shape.sweep(path, radius);
            assert_eq!(
                swept.map(|fraction| (fraction * f64::from(STEPS)).ceil() / f64::from(STEPS)),
                stepped,
                "seed {seed}"
            );
            touches += usize::from(swept.is_some_and(|fraction| fraction > 0.0));
        }
    }
    assert!(touches > 300, "{touches}");
}

#[test]
fn a_normal_is_the_gradient_of_the_distance() {
    for seed in 0..2000 {
        let rng = &mut Rng::new(seed);
        let (solid, point) = (solid(rng, 1.0), vector(rng, 5.0));
        let slope = |axis: DVec3| {
            (solid.nearest(point + axis * 1e-6).distance - solid.nearest(point - axis * 1e-6).distance) / 2e-6
        };
        assert!(
            DVec3::from(DVec3::AXES.map(slope)).distance(solid.nearest(point).normal) < 1e-7,
            "seed {seed}"
        );
    }
}

#[test]
fn the_index_finds_what_trying_every_piece_finds() {
    let (rng, work) = (&mut Rng::new(1), WorkBudget::new(u64::MAX, &|| None));
    let solids: Vec<_> = (0..200).map(|_| solid(rng, 20.0)).collect();
    let obstacle = |&solid: &Solid| Obstacle::still(String::new(), Shape::Solid(solid));
    let scene = Scene::new(None, solids.iter().map(obstacle).collect());
    for _ in 0..1000 {
        let (path, radius) = (Move::between(vector(rng, 20.0), vector(rng, 20.0)), scale(rng, 0.01, 2.0));
        let indexed = SceneView::new(&scene, &[])
            .first(path, [0.0; 2], radius, &work, |piece| Some((piece.sweep(path, radius)?, ())));
        let every = solids.iter().filter_map(|solid| solid.sweep(path, radius)).min_by(f64::total_cmp);
        assert_eq!(indexed.map(|(fraction, ())| fraction), every);
    }
}
