//! Directions to try when nothing says which way to fire.

use glam::{DVec2, DVec3};

use crate::context::{Aim, SolveContext};
use crate::mount::Angles;

/// Roberts' R2 sequence steps by the inverse powers of the root of x³ = x + 1.
const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// Ever more directions within the stops at the earliest launch. Any run of them is spread evenly.
pub fn fan(context: SolveContext<'_>) -> impl Iterator<Item = DVec3> + use<> {
    let turret = context.problem.shooter.turret_at(context.first_launch().launch_time);
    let yaws =
        turret.and_then(|turret| turret.yaw_stops).map_or([-180.0, 180.0], |stops| [stops.min, stops.max]);
    let pitches = turret.map_or([-90.0, 90.0], |turret| [turret.pitch_stops.min, turret.pitch_stops.max]);
    let [low, high] = [0, 1].map(|end| DVec2::new(yaws[end], f64::to_radians(pitches[end]).sin()));
    // A fixed gun has one.
    (0..if low == high { 1 } else { u32::MAX }).map(move |index| {
        let DVec2 { x: yaw, y: height } = low + (high - low) * (STEP * f64::from(index) + 0.5).fract();
        let level = DVec2::from_angle(yaw.to_radians()) * (1.0 - height * height).sqrt();
        turret.map_or(level.extend(height), |turret| {
            turret.direction_at(Angles { yaw, pitch: height.asin().to_degrees() })
        })
    })
}

/// The steered shot that is fired as nearly along `direction` as the mount allows, once it has turned.
/// Its flight time is yet to be found.
pub fn fired_along(context: SolveContext<'_>, direction: DVec3) -> Aim {
    let (shooter, frame) = (&context.problem.shooter, context.first_launch());
    let (launch_time, direction) = match context.awaited_turret() {
        Some(_) => shooter.turn_to(shooter.restrain(frame.launch_time, direction)),
        None => (frame.launch_time, shooter.toward(frame.launch_time, direction)),
    };
    let speed = frame.given_speed().expect("only a `speed` launch is steered");
    Aim {
        launch_time,
        flight_time: 0.0,
        direction,
        speed,
        is_deflected: context.problem.projectile.deflection.is_some(),
    }
}
