//! `ProjectileSpec.max_speed`, and the caps that engines have by default.

use leadshot_aim::{Overspeed, Solution};

use super::error::Reason;
use super::proto::{self, PhysicsEngine};
use super::refusal::Refusal;

/// In metres a second. The spec has been checked.
pub fn by_default(spec: &proto::ProjectileSpec) -> Option<f64> {
    let stepping = spec.stepping.filter(|_| spec.max_speed == 0.0)?;
    match stepping.engine() {
        PhysicsEngine::Jolt | PhysicsEngine::GodotJolt => Some(500.0),
        PhysicsEngine::Rapier | PhysicsEngine::Box2dV3 => Some(400.0),
        // It caps the move of each step.
        PhysicsEngine::Box2dV2 => Some(2.0 * f64::from(stepping.substeps.max(1)) / stepping.tick),
        _ => None,
    }
}

/// Refuses a request whose answer passes a cap that was not given. `fields` are the paths of its projectile and
/// of its target.
#[inline(always)]
pub fn check(solution: &Solution, fields: impl FnOnce() -> [String; 2]) -> Result<(), Refusal> {
    solution.overspeed.as_deref().map_or(Ok(()), |passed| Err(required(passed, fields())))
}

#[cold]
fn required(&Overspeed { speed, cap, is_targets }: &Overspeed, [projectile, target]: [String; 2]) -> Refusal {
    let field =
        if is_targets { format!("{target}.flight.max_speed") } else { format!("{projectile}.max_speed") };
    let cap = (cap * 1e3).round() / 1e3;
    let complaint = format_args!(
        "is required, since the flight reaches a speed of {speed:.1}, and its engine holds a body to {cap} by default. \
        Send {cap}, or the cap that the game sets. If the game scales its lengths for the engine, as from pixels or by \
        Rapier's lengthUnit, multiply that by its units in a metre. If it has no cap, as with Rapier before npm 0.20, \
        send 1e9"
    );
    Refusal::new(Reason::MissingField, &field, complaint)
}
