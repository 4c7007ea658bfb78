//! The volley's kernel beside bevy_ballistic, on the same gravity shots at moving targets.

use std::hint::black_box;
use std::time::Instant;

use serde_json::json;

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
    // bevy_ballistic gives both arcs at once, so the kernel is run for each.
    let mut kernels = ["ARC_CHOICE_LOW", "ARC_CHOICE_HIGH"].map(|arc| {
        let projectile = json!({"speed": SPEED, "gravity": {"y": -GRAVITY}});
        let request = json!({"target": {"position": {}}, "projectile": projectile, "arc": arc});
        leadshot::benchmarks::kernel(&request.to_string(), &targets)
    });
    let ours = time(|| assert!(kernels.iter_mut().all(|kernel| kernel())));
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
        "| bevy_ballistic, f32 | {theirs:.1} ns | 1 |\n| The volley's kernel, f64 | {ours:.1} ns | {:.1} |",
        theirs / ours
    );
}
