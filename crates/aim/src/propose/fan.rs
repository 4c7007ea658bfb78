//! Launches to try when nothing says which way to fire.

use glam::{DQuat, DVec2, DVec3};

use super::launch;
use crate::context::{Aim, SolveContext};
use crate::mount::Angles;
use crate::numbers::{MAX_MAGNITUDE, direction_of};
use crate::problem::Launch;

/// Roberts' R2 sequence steps by the inverse powers of the root of x³ = x + 1.
const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// Ever more directions within the stops at the earliest launch. Any run of them is spread evenly.
fn fan(context: SolveContext<'_>) -> impl Iterator<Item = DVec3> + use<> {
    let turret = context.problem.shooter.turret_at(context.first_launch().launch_time);
    let yaws =
        turret.and_then(|turret| turret.yaw_stops).map_or([-180.0, 180.0], |stops| [stops.min, stops.max]);
    let pitches = turret.map_or([-90.0, 90.0], |turret| [turret.pitch_stops.min, turret.pitch_stops.max]);
    let [low, high] = [0, 1].map(|end| DVec2::new(yaws[end], f64::to_radians(pitches[end]).sin()));
    let pole = context.problem.plane.as_ref().map(|plane| DQuat::from_rotation_arc(DVec3::Z, plane.normal));
    // A fixed gun has one.
    (0..if low == high { 1 } else { u32::MAX }).map(move |index| {
        let DVec2 { x: yaw, y: height } = low + (high - low) * (STEP * f64::from(index) + 0.5).fract();
        let level = DVec2::from_angle(yaw.to_radians()) * (1.0 - height * height).sqrt();
        turret.map_or(
            pole.map_or(level.extend(height), |pole| pole * level.normalize_or(DVec2::X).extend(0.0)),
            |turret| turret.direction_at(Angles { yaw, pitch: height.asin().to_degrees() }),
        )
    })
}

/// As [`fan`], but of muzzle velocities where the launch leaves the speed free.
pub fn launches(context: SolveContext<'_>) -> impl Iterator<Item = DVec3> + use<> {
    /// The inverse of the golden ratio, whose multiples are spread evenly too.
    const STEP: f64 = 0.618_033_988_749_895;
    let (frame, projectile) = (context.first_launch(), &context.problem.projectile);
    let (range, gravity) =
        (frame.target_at(0.0).length() + context.contact_distance, projectile.gravity.length());
    // The slowest shot to try, and how many times faster the fastest is.
    let (slowest, spread) = match projectile.launch {
        Launch::Speed(_) | Launch::Hitscan => (1.0, 1.0_f64),
        Launch::FlightTime(time) => (0.7 * (range / time).hypot(gravity * time / 4.0), 6.0),
        Launch::ApexHeight(height) => {
            (0.3 * range * (gravity / (2.0 * height + range / 50.0)).sqrt() / 2.0, 12.0)
        }
        Launch::Elevation(_) | Launch::MinSpeed => (0.6 * (gravity * range).sqrt(), 6.0),
    };
    (0_u32..).zip(fan(context)).map(move |(index, direction)| {
        direction * slowest * spread.powf((STEP * f64::from(index) + 0.5).fract())
    })
}

/// The shot that is fired as nearly like one of the [`launches`] as the launch and the mount allow, once that
/// has turned. Its flight time is yet to be found.
pub fn fired_like(context: SolveContext<'_>, launch: DVec3) -> Option<Aim> {
    let (problem, frame) = (context.problem, context.first_launch());
    let launch =
        problem.plane.as_ref().map_or(launch, |plane| plane.nearest_direction(launch) * launch.length());
    let (shooter, mut velocity) = (&problem.shooter, launch::constrained(&frame, launch)?);
    let direction = direction_of(velocity)?;
    let (launch_time, direction) = match (problem.projectile.launch, context.awaited_turret()) {
        (Launch::Elevation(_) | Launch::ApexHeight(_), Some(_)) => {
            // A hull's velocity changes as it turns, so a little time is kept in hand.
            let ready = shooter.ready_at(direction, shooter.delay + problem.limits.max_time, context.work);
            let time = ready + if shooter.hull.is_some() { 0.02 * (ready - shooter.delay) } else { 0.0 };
            velocity = launch::constrained(&context.launching_at(time), velocity)?;
            (time, direction_of(velocity)?)
        }
        (Launch::Elevation(_) | Launch::ApexHeight(_), None) => (frame.launch_time, direction),
        (_, Some(_)) => shooter.turn_to(shooter.restrain(frame.launch_time, direction)),
        (_, None) => (frame.launch_time, shooter.toward(frame.launch_time, direction)),
    };
    let speed = frame.given_speed().unwrap_or(velocity.length().min(MAX_MAGNITUDE));
    Some(Aim {
        launch_time,
        flight_time: 0.0,
        direction,
        speed,
        is_deflected: problem.projectile.can_deflect(),
    })
}
