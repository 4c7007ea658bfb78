//! 2D games, and scenes that are symmetric about a plane.

use glam::DVec3;
use serde_json::{Value, json};
use support::anything::{Kind, plant};
use support::planting::Planted;
use support::proto::{InterceptResponse, Outcome, Shot};
use support::random::{Random, cases};
use support::world::Ticker;
use support::{cuboid, flat, floor, merged, message, players, referee, vector};

use crate::harness::{Engine, check_share};

fn leaves_the_plane(shot: &Shot) -> bool {
    let points =
        [shot.direction, shot.launch_position, shot.launch_velocity, shot.impact_point, shot.burst_point];
    let mut points =
        points.into_iter().chain(shot.contacts.iter().flat_map(|contact| [contact.position, contact.normal]));
    points.any(|point| vector(point).z.abs() > 1e-9)
}

fn any_flat_shot(random: &mut Random) -> Planted {
    random.is_flat = true;
    let kinds =
        [Kind::Direct, Kind::Direct, Kind::Direct, Kind::Homing, Kind::Bouncing(1), Kind::Bouncing(2)];
    let kind = random.pick(&kinds);
    let planted = plant(random, kind);
    let thin = flat::with_no_thickness(&planted.request).filter(|_| random.chance(0.5));
    let request = thin.unwrap_or_else(|| flat::with_normal(&planted.request, random.pick(&[0.0, 7.0])));
    Planted { request, ..planted }
}

#[test]
fn planted_shots_of_every_kind_are_true_and_in_the_plane() {
    check_share(&cases(400, any_flat_shot), 0.975, |planted, response| {
        if leaves_the_plane(response.attempt()) {
            return Err("it leaves the plane".to_owned());
        }
        referee::check(&flat::flattened(&planted.request), response.attempt()).map(|()| true)
    });
}

/// At a target behind a wall that a shot could pass by a hair's breadth of z.
fn walled(changes: Value) -> Value {
    let wall = merged(cuboid([15.0, 0.0, 0.0], [0.5, 50.0, 0.0]), &json!({"id": "wall"}));
    let request = json!({
        "target": {"position": {"x": 20}, "radius": 1}, "projectile": {"speed": 40},
        "surroundings": {"obstacles": [wall]},
    });
    merged(request, &changes)
}

fn weaving() -> Value {
    let time = |step: u32| f64::from(step) / 20.0;
    let samples: Vec<_> =
        (0..60).map(|step| (time(step), DVec3::new(20.0, (3.0 * time(step)).sin(), 0.0))).collect();
    merged(players::history(&samples), &json!({"up": {"y": 1, "z": 0}}))
}

#[test]
fn a_wall_with_no_thickness_stops_every_kind_of_shot() {
    let engine = Engine::new();
    for changes in [
        json!({"target": {"hitboxes": [{"sphere": {"radius": 1}}]}}),
        json!({"target": {"hitboxes": [cuboid([0.0; 3], [1.0, 2.0, 3.0])]}}),
        json!({"projectile": {"splash": {"radius": 8}}}),
        json!({"target": {"velocity": {"y": 1}, "walker": {"up": {"y": 1}, "height": 4}}}),
        json!({"target": {"velocity": {"y": 1}, "walker": {"up": {"z": 1}, "height": 4}}}),
        json!({"projectile": {"homing": {"turn_rate": 30}, "lifetime": 1}}),
        json!({"projectile": {"splash": {"radius": 8}}, "target": {"position": null, "history": weaving()}}),
    ] {
        let response = engine.solve(walled(changes.clone()));
        assert_eq!((response.outcome(), &*response.blocked_by), (Outcome::Blocked, "wall"), "{changes}");
    }
}

#[test]
fn a_game_is_not_2d_if_anything_differs_along_the_thin_axis() {
    let engine = Engine::new();
    let body = walled(json!({"target": {"hitboxes": [{"sphere": {"radius": 1}}]}}));
    for changes in [
        json!({"target": {"velocity": {"z": 0.01}}}),
        json!({"shooter": {"position": {"z": 0.01}}}),
        json!({"projectile": {"gravity": {"z": -0.01}}}),
    ] {
        engine.solve(merged(body.clone(), &changes)).hit();
    }
}

#[test]
fn a_world_is_2d_for_as_long_as_its_obstacles_are() {
    let (engine, mut shot) =
        (Engine::new(), walled(json!({"target": {"hitboxes": [{"sphere": {"radius": 1}}]}})));
    let (mut world, surroundings) =
        (engine.world("flat"), shot.as_object_mut().unwrap().remove("surroundings"));
    let mut verdict =
        |tick: Value| world.tick(merged(json!({"requests": [shot]}), &tick)).verdicts().remove(0);
    assert_eq!(verdict(json!({"surroundings": surroundings})), "wall");
    let aside = merged(cuboid([0.0, 9.0, 9.0], [1.0; 3]), &json!({"id": "aside"}));
    assert_eq!(verdict(json!({"put_obstacles": [aside]})), "hit");
    assert_eq!(verdict(json!({"remove_obstacles": ["aside"]})), "wall");
}

#[test]
fn a_walker_stays_in_the_plane_and_stops_at_a_wall() {
    let walker = json!({"position": {"x": 10}, "velocity": {"x": 5}, "walker": {"up": {"y": 1}}});
    let response = Engine::new()
        .solve(walled(json!({"target": walker, "projectile": {"speed": null, "flight_time": 3}})));
    support::assert_at(response.hit().impact_point, [13.5, 0.0, 0.0], 1e-3);
}

#[test]
fn handicaps_and_forecasts_stay_in_the_plane() {
    let engine = Engine::new();
    let open = walled(json!({"surroundings": null, "plane_normal": {"z": 1}}));
    let mut noisy = weaving();
    noisy["positions"].as_array_mut().unwrap().iter_mut().skip(2).step_by(6).for_each(|z| *z = json!(0.2));
    let mut widest = 0.0_f64;
    for seed in 0..40 {
        for changes in [
            json!({"handicap": {"seed": seed, "spread": 10}}),
            json!({"handicap": {"seed": seed, "accuracy": 0}}),
            json!({"target": {"position": null, "history": noisy}, "projectile": {"speed": 10 + seed, "splash": {"radius": 2}}}),
        ] {
            let shot = engine.solve(merged(open.clone(), &changes)).hit().clone();
            assert!(!leaves_the_plane(&shot), "{changes}: {shot:?}");
            widest = widest.max(if changes["handicap"]["spread"].is_null() {
                0.0
            } else {
                vector(shot.direction).y.abs()
            });
        }
    }
    assert!((8.0..=10.0).contains(&widest.asin().to_degrees()), "{widest}");
}

#[test]
fn any_normal_will_do() {
    let normal = DVec3::new(0.0, 0.6, 0.8);
    let wall = json!({"id": "wall", "cuboid": {
        "center": support::xyz(DVec3::X * 15.0 + normal * 30.0), "half_extents": {"x": 0.5, "y": 50, "z": 0.1},
        "rotation": {"x": -(0.1_f64.sqrt()), "w": 0.9_f64.sqrt()},
    }});
    let request =
        walled(json!({"plane_normal": support::xyz(normal), "surroundings": {"obstacles": [wall]}}));
    assert_eq!(Engine::new().solve(request).blocked_by, "wall");
}

#[test]
fn a_target_off_the_plane_is_hit_only_if_the_plane_cuts_it() {
    let at = |z: f64| {
        Engine::new().solve(walled(
            json!({"surroundings": null, "plane_normal": {"z": 1}, "target": {"position": {"z": z}}}),
        ))
    };
    assert_eq!(vector(at(0.5).hit().direction), DVec3::X);
    assert_eq!(at(1.5).outcome(), Outcome::Unreachable);
}

#[test]
fn what_would_leave_the_plane_is_refused_by_name() {
    let engine = Engine::new();
    let turret = json!({"forward": {"x": 1}, "up": {"y": 1}, "muzzle_side": 1});
    for (changes, field) in [
        (json!({"projectile": {"gravity": {"z": -9}}}), "projectile.gravity"),
        (json!({"projectile": {"acceleration": {"z": 1}}}), "projectile.acceleration"),
        (json!({"projectile": {"wind": {"z": 1}, "linear_drag": 1}}), "projectile.wind"),
        (json!({"projectile": {"gravity": {"y": -9}, "spin": {"curve": 1}}}), "projectile.spin.curve"),
        (
            json!({"projectile": {"attractors": [{"center": {"z": 9}, "strength": 1, "radius": 1}]}}),
            "projectile.attractors",
        ),
        (
            json!({"projectile": {"inherit_velocity": 1}, "shooter": {"velocity": {"z": 1}}}),
            "shooter.velocity",
        ),
        (json!({"shooter": {"hull": {"turn": {"axis": {"y": 1}, "rate": 5}}}}), "shooter.hull.turn"),
        (json!({"shooter": {"turret": turret}}), "shooter.turret"),
        (json!({"aim": {"x": 1, "z": 1}}), "aim"),
        (
            json!({"target": {"walker": {"up": {"y": 1}, "plane_normal": {"x": 1}}}}),
            "target.walker.plane_normal",
        ),
        (
            json!({"plane_normal": null, "target": {"walker": {"up": {"y": 1}, "plane_normal": {"x": 1}}}}),
            "target.walker.plane_normal",
        ),
    ] {
        let request = merged(walled(json!({"plane_normal": {"z": 1}})), &changes);
        assert_eq!(engine.call(message(request)).unwrap_err().field.unwrap(), field);
    }
}

#[test]
fn a_shot_leaves_a_plane_of_symmetry_only_to_do_better() {
    let missile = |height: f64, width: f64| -> InterceptResponse {
        Engine::new().solve(json!({
            "shooter": {"position": {"y": 1}}, "target": {"position": {"x": 30, "y": 1}, "radius": 0.5},
            "projectile": {"speed": 30, "homing": {"turn_rate": 60}},
            "surroundings": {"obstacles": [floor(), cuboid([15.0, 0.0, 0.0], [0.5, height, width])]},
        }))
    };
    for height in [2.0, 3.0, 5.0] {
        assert!(!leaves_the_plane(missile(height, 500.0).hit()), "{height}");
    }
    assert!(leaves_the_plane(missile(500.0, 1.0).hit()));
}

#[test]
fn a_tile_map_and_a_polygon_stop_a_thin_shot() {
    let engine = Engine::new();
    let tiles = json!({"voxels": {
        "origin": {"x": 10, "y": -5}, "size": 1, "count_x": 1, "count_y": 10, "count_z": 1, "runs": [0, 10],
    }});
    let polygon = json!({"mesh": {"vertices": [10, -5, 0, 12, -5, 0, 11, 5, 0], "triangles": [0, 1, 2]}});
    let outcome = |changes: Value| engine.solve(walled(changes)).outcome();
    for shape in [&tiles, &polygon] {
        let changes = json!({"plane_normal": {"z": 1}, "surroundings": {"obstacles": [shape]}});
        assert_eq!(outcome(changes.clone()), Outcome::Blocked, "{shape}");
        assert_eq!(
            outcome(merged(changes, &json!({"target": {"position": {"y": 20}}}))),
            Outcome::Hit,
            "{shape}"
        );
    }
    let on_its_edge = json!({
        "plane_normal": {"z": 1}, "surroundings": {"obstacles": [polygon]},
        "shooter": {"position": {"x": 11.5}},
    });
    assert_eq!(outcome(on_its_edge), Outcome::Hit);
    let flat = cuboid([5.0, 20.0, 0.0], [1.0, 1.0, 0.0]);
    assert_eq!(outcome(json!({"surroundings": {"obstacles": [tiles, flat]}})), Outcome::Blocked);
}
