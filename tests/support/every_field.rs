//! Small requests that between them set every field. Most are valid.

use serde_json::json;

use crate::proto::{InterceptRequest, Limits};
use crate::random::Random;
use crate::{cover, cuboid, half_space, message, planting, players};

/// Gives it a hull, a wait, a projectile that needs shooting, and sometimes a flying target or a given aim.
fn arm(request: &mut InterceptRequest, random: &mut Random) {
    let shooter = request.shooter.as_mut().unwrap();
    let hull = json!({"turn": {"axis": {"y": 1}, "rate": 9}, "pivot_offset": {"x": 1}, "steers": random.chance(0.5), "parts": [{"sphere": {"center": {"x": 3}, "radius": 1}}]});
    (shooter.hull, shooter.max_wait) =
        (random.chance(0.3).then(|| message(hull)), random.pick(&[0.0, 0.0, 2.0]));
    shooter.previous_direction = random.sometimes(0.3, |random| crate::wire(random.direction()));
    shooter.turret.iter_mut().for_each(|turret| (turret.muzzle_side, turret.muzzle_rise) = (0.3, 0.2));
    let stepping = json!({"engine": "PHYSICS_ENGINE_CUSTOM", "tick": 0.05, "order": 1});
    let bounce = json!({"count": 3, "restitution": 0.6, "slide": 0.8});
    let parts = [
        json!({"bounce": bounce}),
        json!({"bounce": bounce, "fuse": 2, "splash": {"radius": 3}}),
        json!({"gravity": null, "thrust": 9, "homing": {"turn_rate": 90, "delay": 0.1, "navigation_gain": random.pick(&[0, 3])}}),
        json!({"spin": {"lift": 0.2, "curve": 0.1}, "max_speed": 25}),
        json!({"quadratic_drag": 0.01, "drag_curve": [{"speed": 5, "factor": 1}, {"speed": 15, "factor": 2}]}),
        json!({"stepping": stepping, "linear_drag": 0.1, "thrust": 3, "quadratic_drag": 0.01, "bounce": bounce}),
        json!({"speed": null, "speed_range": {"min": 2, "max": 30}}),
        json!({"gravity": null, "friction": 2, "linear_drag": 0.1, "wind": {"x": 1}, "bounce": bounce}),
        json!({"quadratic_drag": 0.01, "air_scale_height": 50, "acceleration": {"x": 1}}),
        json!({"attractors": [{"center": {"x": 6, "y": 3}, "strength": 90, "radius": 2}]}),
        json!({"homing": {"turn_rate": 90}, "bounce": bounce, "splash": {"radius": 3}, "proximity": 1}),
        json!({"homing": {"turn_rate": 90, "navigation_gain": 3}, "stepping": stepping, "linear_drag": 0}),
        json!({"stepping": {"engine": random.pick(&[3, 4, 5, 10]), "tick": 0.02}, "linear_drag": 0.1, "radius": 0.2, "thrust": 3, "bounce": bounce}),
    ];
    let mut spec = || crate::merged(json!({"gravity": {"y": -10}}), &random.pick(&parts));
    let (own, flying) = (spec(), spec());
    let launches = [
        json!({"flight_time": 2}),
        json!({"apex_height": 4}),
        json!({"elevation": 40}),
        json!({"min_speed": true}),
    ];
    let launch = if own.get("speed_range").is_some() {
        json!({})
    } else if random.chance(0.6) {
        json!({"speed": 20})
    } else {
        random.pick(&launches)
    };
    (request.projectile, request.strategy) = (Some(message(crate::merged(launch, &own))), 0);

    let target = request.target.as_mut().unwrap();
    target.rotation = random.chance(0.3).then(|| message(json!({"axis": {"y": 1}, "rate": 30})));
    if random.chance(0.2) {
        *target = message(
            json!({"position": {"x": 9, "y": 2}, "velocity": {"x": -3, "y": 4}, "radius": 0.5, "flight": flying}),
        );
    }
    request.plane_normal = random.chance(0.1).then(|| message(json!({"z": 1})));
    if random.chance(0.2) {
        (request.aim, request.arc) = (crate::wire(random.direction()), 0);
        request.target.take_if(|_| random.chance(0.4));
    }
}

pub fn request(random: &mut Random) -> InterceptRequest {
    let planted =
        if random.chance(0.2) { planting::vacuum_shot(random) } else { planting::any_weapon(random) };
    let mut request = planting::with_any_launch(random, planted).place_target().request;
    request.limits = Some(Limits { max_iterations: 300, max_time: 30.0, tolerance: 1e-3, step: 0.2 });
    request.target.as_mut().unwrap().radius = 0.5;
    (request.strategy, request.arc) = (random.pick(&[0, 0, 0, 2, 3, 4]), random.pick(&[0, 0, 0, 1, 2]));
    (request.path_points, request.include_alternatives) = (3, random.chance(0.3));
    let handicaps =
        [json!({"spread": 3, "seed": 1}), json!({"accuracy": 0.1, "seed": 1, "lead_fraction": 0.5})];
    request.handicap = random.sometimes(0.2, |random| Some(message(random.pick(&handicaps))));
    let turret = json!({"forward": {"x": 1}, "up": {"y": 1}, "yaw": 5, "yaw_rate": 50, "pitch_rate": 20});
    request.shooter.as_mut().unwrap().turret = random.sometimes(0.2, |_| Some(message(turret)));

    if random.chance(0.4) {
        let ball = json!({"sphere": {"center": {"x": 3}, "radius": 1}, "velocity": {"x": 1}});
        let pillar = json!({"capsule": {"start": {"x": 2, "y": -1}, "end": {"x": 2, "y": 4}, "radius": 1}});
        let roof = json!({"mesh": {"vertices": [1, 6, 1, 9, 6, 1, 1, 7, 9], "triangles": [0, 1, 2]}});
        let hill = json!({"heightfield": {"origin": {"x": -3, "z": -1}, "column_step": {"x": 2}, "row_step": {"z": 2}, "up": {"y": 1}, "columns": 3, "heights": [0.1, -1, 0.3, -1, 0.2, 1]}});
        let blocks = json!({"voxels": {"origin": {"x": -1, "y": -0.5, "z": 1}, "size": 0.5, "count_x": 3, "count_y": 3, "count_z": 3, "runs": [2, 9, 5, 11]}});
        let obstacles = [
            ball,
            pillar,
            random.pick(&[roof, hill, blocks]),
            half_space([0.0, -1.0, 0.0], [0.1, 1.0, 0.0]),
            cuboid([9.0, 1.0, 1.0], [1.0, 2.0, 3.0]),
        ];
        request.surroundings = Some(message(json!({"obstacles": obstacles})));
        let walker = json!({"up": {"y": 1}, "gravity": {"y": random.pick(&[0, -10])}, "step_height": 0.3, "jump_speed": random.pick(&[0, 0, 5]), "max_sidestep": 60, "height": random.pick(&[0, 0, 2])});
        let walker = json!({"position": {"x": -2, "y": 1}, "velocity": {"x": 5, "y": 1, "z": 1}, "radius": 0.5, "walker": walker});
        request.target = if random.chance(0.7) { Some(message(walker)) } else { request.target };
    }

    if random.chance(0.1) {
        let noise = random.pick(&[0.0, 0.1]);
        let mut history = players::history(&players::sample(players::patrol, 0.0, 1.5, noise, random));
        history["model"] = random.pick(&["", "patrol-v1"]).into();
        let walker = json!({"up": {"z": 1}, "gravity": {"z": -9}, "height": 2, "step_height": 0.9});
        history["walker"] = random.sometimes(0.5, |_| walker);
        let velocity = random.sometimes(0.5, |_| json!({"x": 3, "z": 4}));
        request.target = Some(message(json!({"history": history, "radius": 0.5, "velocity": velocity})));
    }

    if random.chance(0.3) {
        let target = request.target.as_mut().unwrap();
        for value in [1.0, 0.0, 2.0].into_iter().take(random.below(4)) {
            let centre = random.vector(1.0);
            target.hitboxes.push(cover::any_solid(random, centre, 0.5).to_hitbox("part", value));
        }
        let splash = json!({"radius": 3, "edge_damage": 0.1, "direct_damage": 0.5, "prefer_surface": random.chance(0.5)});
        request.projectile.as_mut().unwrap().splash = random.chance(0.6).then(|| message(splash));
        request.min_range = random.pick(&[0.0, 3.0]);
        request.surroundings.iter_mut().for_each(|surroundings| surroundings.obstacles[0].friendly = true);
    }

    if random.chance(0.45) {
        arm(&mut request, random);
    }

    request
}
