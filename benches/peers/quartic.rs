//! A volley in process beside bevy_ballistic, on the same gravity shots at moving targets.

use std::hint::black_box;
use std::time::Instant;

use leadshot_engine::proto::projectile_spec::Launch;
use leadshot_engine::proto::{
    ArcChoice, InterceptVolleyRequest, InterceptVolleyResponse, Outcome, ProjectileSpec, Vec3,
};
use leadshot_engine::{Encoding, Engine};
use prost::Message;

const SHOTS: u32 = 1024;
const SPEED: f32 = 90.0;
const GRAVITY: f32 = 9.81;

/// The best nanoseconds a shot in half a second of passes.
fn time(mut pass: impl FnMut()) -> f64 {
    let (start, mut best) = (Instant::now(), f64::MAX);
    while start.elapsed().as_millis() < 500 {
        let before = Instant::now();
        pass();
        best = best.min(before.elapsed().as_secs_f64());
    }
    best * 1e9 / f64::from(SHOTS)
}

fn main() {
    let targets: Vec<_> = (0..SHOTS)
        .map(|index| f64::from(index).sin_cos())
        .map(|(sin, cos)| [[150.0 + 50.0 * sin, 2.0, 40.0 * cos], [6.0 * cos, 0.0, 6.0 * sin]])
        .collect();
    let numbers = |part: usize| targets.iter().flat_map(|target| target[part]).collect::<Vec<_>>();
    // bevy_ballistic gives both arcs at once, so a volley is fired for each.
    let volleys = [ArcChoice::Low, ArcChoice::High].map(|arc| {
        let (launch, gravity) =
            (Some(Launch::Speed(SPEED.into())), Some(Vec3 { y: (-GRAVITY).into(), ..Vec3::default() }));
        InterceptVolleyRequest {
            projectile: Some(ProjectileSpec { launch, gravity, ..ProjectileSpec::default() }),
            shooter_positions: vec![0.0; 3],
            target_positions: numbers(0),
            target_velocities: numbers(1),
            arc: arc.into(),
            ..InterceptVolleyRequest::default()
        }
        .encode_to_vec()
    });
    let engine = Engine::default();
    let fire = |volley: &Vec<u8>| engine.call("InterceptVolley", Encoding::Protobuf, volley).unwrap();
    for volley in &volleys {
        let response = InterceptVolleyResponse::decode(&fire(volley)[..]).unwrap();
        assert_eq!(response.outcomes, [Outcome::Hit as i32; SHOTS as usize]);
    }
    let ours = time(|| drop(black_box(volleys.each_ref().map(fire))));
    let singles: Vec<_> =
        targets.iter().map(|target| target.map(|vector| vector.map(|number| number as f32))).collect();
    let theirs = time(|| {
        for &[position, velocity] in black_box(&singles) {
            let arcs = bevy_ballistic::launch_velocity_moving_target(
                [0.0; 3].into(),
                SPEED,
                position.into(),
                velocity.into(),
                GRAVITY,
            );
            assert!(black_box(arcs).is_some());
        }
    });
    println!("\n| Both arcs of one shot | Time | Ratio |\n|---|---|---|");
    println!(
        "| bevy_ballistic, f32 | {theirs:.1} ns | 1 |\n| A volley in process, f64 | {ours:.1} ns | {:.1} |",
        theirs / ours
    );
}
