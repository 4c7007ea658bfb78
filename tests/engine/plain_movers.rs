//! Targets whose movement is simple, seen by their positions alone.

use std::f64::consts::TAU;

use glam::DVec3;
use serde_json::json;
use support::players::history;
use support::random::{Random, case_count};
use support::{vector, xyz};

use crate::harness::Engine;

const RADIUS: f64 = 0.5;
const SPEED: f64 = 40.0;
const GRAVITY: f64 = 9.81;

type Path = fn(f64) -> DVec3;

/// Of a jump that began `time` ago and lasts `duration`.
fn height(time: f64, duration: f64) -> f64 {
    (GRAVITY / 2.0 * time * (duration - time)).max(0.0)
}

/// Each is shot at between these times, and has moved as it does for several seconds before.
fn movers() -> [(&'static str, Path, [f64; 2]); 6] {
    [
        ("runs", |time| DVec3::X * 6.0 * time, [0.0, 1.0]),
        ("jumps once", |time| DVec3::new(5.0 * time, 0.0, height(time, 1.2)), [0.0, 1.2]),
        ("hops", |time| DVec3::new(5.0 * time, 0.0, height(time.rem_euclid(1.1), 0.9)), [0.0, 1.1]),
        ("brakes", |time| DVec3::X * (7.0 * time.min(1.4) - 2.5 * time.clamp(0.0, 1.4).powi(2)), [0.0, 1.4]),
        ("circles", |time| DVec3::new((1.2 * time).cos(), (1.2 * time).sin(), 0.0) * 5.0, [0.0, 5.0]),
        ("patrols", |time| DVec3::X * 5.0 * (time.rem_euclid(3.0) - 1.5).abs(), [0.0, 3.0]),
    ]
}

/// The share of the shots that hit, and the mean chance that was claimed. `spoil` makes a sample of a time.
fn hit_rate(
    path: Path,
    [first, last]: [f64; 2],
    spoil: impl Fn(&mut Random, f64) -> Option<DVec3>,
) -> (f64, f64) {
    let (engine, random, shots) = (Engine::new(), &mut Random::new(3), case_count(150));
    let (mut hits, mut claims) = (0.0, 0.0);
    for _ in 0..shots {
        let (now, rate, bearing) =
            (random.uniform(first, last), random.uniform(20.0, 30.0), random.uniform(0.0, TAU));
        let times = (0..(8.0 * rate) as u32).rev().map(|back| now - f64::from(back) / rate);
        let samples: Vec<_> = times.filter_map(|time| Some((time, spoil(random, time)?))).collect();
        let now = samples[samples.len() - 1].0;
        let shooter =
            path(now) + DVec3::new(bearing.cos(), bearing.sin(), 0.05) * SPEED * random.uniform(0.5, 0.8);
        let response = engine.solve(json!({
            "shooter": {"position": xyz(shooter)}, "projectile": {"speed": SPEED},
            "target": {"radius": RADIUS, "history": history(&samples)},
        }));
        let (velocity, times) =
            (vector(response.hit().launch_velocity), (0..1500).map(|step| f64::from(step) / 1e3));
        hits += f64::from(
            times.into_iter().any(|time| (shooter + velocity * time).distance(path(now + time)) <= RADIUS),
        );
        claims += response.hit().hit_probability();
    }
    (hits / shots as f64, claims / shots as f64)
}

/// The mean hit rate, and the widest gap between a mover's and its claim.
fn over_all(name: &str, spoil: impl Fn(&mut Random, Path, f64) -> Option<DVec3>) -> (f64, f64) {
    let rates = movers().map(|(mover, path, times)| {
        let (hits, claims) = hit_rate(path, times, |random, time| spoil(random, path, time));
        println!("{name}, {mover}: hits {hits:.2}, claims {claims:.2}");
        (hits, (hits - claims).abs())
    });
    (rates.iter().map(|rate| rate.0).sum::<f64>() / 6.0, rates.iter().map(|rate| rate.1).fold(0.0, f64::max))
}

fn normal(random: &mut Random) -> f64 {
    (-2.0 * random.uniform(1e-12, 1.0).ln()).sqrt() * random.uniform(0.0, TAU).cos()
}

#[test]
fn from_exact_positions() {
    let (hits, gap) = over_all("exact", |_, path, time| Some(path(time)));
    assert!(hits >= 0.95 && gap <= 0.2, "{hits} {gap}");
}

#[test]
fn through_noise_of_a_fifth_of_the_radius() {
    let noise = |random: &mut Random| DVec3::from([(); 3].map(|()| normal(random))) * RADIUS / 5.0;
    let (hits, gap) = over_all("noisy", |random, path, time| Some(path(time) + noise(random)));
    assert!(hits >= 0.78 && gap <= 0.2, "{hits} {gap}");
}

#[test]
fn from_a_network_that_rounds_jitters_and_drops() {
    let (hits, gap) = over_all("network", |random, path, time| {
        let sample = (path(time + random.uniform(-0.005, 0.005)) * 16.0).round() / 16.0;
        (!random.chance(0.1)).then_some(sample)
    });
    assert!(hits >= 0.78 && gap <= 0.2, "{hits} {gap}");
}
