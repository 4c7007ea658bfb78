//! A turning turret's first shot, where the aim moves more slowly than the barrel can. Most do.
//!
//! The lag then falls all the time, so its one root is the earliest launch, and the secant method finds that.

use super::bracketing::TIME_PRECISION;
use super::catch_up::CatchUp;
use crate::budget::IterationBudget;
use crate::context::{Aim, SolveContext};
use crate::mount::{Angles, Turret};
use crate::propose::launch;
use crate::strategy::Strategy;

const MAX_STEPS: u32 = 8;

#[inline(never)]
pub fn shortcut(context: SolveContext<'_>, turret: &Turret, budget: &IterationBudget<'_>) -> Option<Aim> {
    let problem = context.problem;
    (problem.shooter.hull.is_none() && context.first_launch().strategy() == Strategy::ClosedForm)
        .then_some(())?;
    let mut catch_up = CatchUp::new(problem, problem.shooter.delay);
    for _ in 0..MAX_STEPS {
        let aim = launch::shortcut(&context.launching_at(catch_up.time), false, budget)?;
        let angles = turret.angles_of(aim.direction);
        let lag = turret.turning_times(angles).abs().max_element() - catch_up.time;
        if catch_up.is_on_time(lag, TIME_PRECISION) {
            return is_first(context, turret, &aim, angles).then_some(aim);
        }
        (catch_up.advance(lag, TIME_PRECISION) && budget.work.charge(12)).then_some(())?;
    }
    None
}

/// Whether no shot that the turret is ready for can land sooner than `aim`.
///
/// Up to its impact, the target and the fall move the aim point by less than the muzzle speed, with `spare` left
/// over. So each launch time has just one shot that lands by then. Its flight time changes by at most `pace / spare`
/// a second, and its direction by that over the flight time.
fn is_first(context: SolveContext<'_>, turret: &Turret, aim: &Aim, angles: Angles) -> bool {
    let (problem, frame) = (context.problem, context.first_launch());
    let (wait, longest) = (aim.launch_time - frame.launch_time, aim.impact_time() - frame.launch_time);
    let own_speed = problem.shooter.velocity.length();
    let pace =
        frame.target_top_speed(longest) + own_speed * problem.projectile.inherit_velocity.abs().max(1.0);
    let spare = aim.speed - pace - problem.projectile.flight.gravity().length() * longest;
    let shortest = aim.flight_time - wait * pace / spare;
    let rate = (pace / (spare * shortest)).to_degrees();
    let yaw_rate = rate / (angles.pitch.abs() + rate * wait).min(90.0).to_radians().cos();
    // The turn jumps where the bearing passes a stop.
    let is_clear_of_stops = turret.yaw_stops.is_none_or(|stops| {
        stops.min < angles.yaw - yaw_rate * wait && angles.yaw + yaw_rate * wait < stops.max
    });
    spare > pace
        && shortest > 0.0
        && rate < turret.pitch_rate
        && yaw_rate < turret.yaw_rate
        && is_clear_of_stops
}
