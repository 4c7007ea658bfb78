//! `Stepping`: each engine's update rule.

use leadshot_aim::flight::Damping::{Reciprocal, Subtractive};
use leadshot_aim::flight::Operation::{Drag, Gravity, Move};
use leadshot_aim::flight::{ContactRule, Operation, Stepped, Ticks, UpdateRule};

use super::check;
use super::error::Reason;
use super::proto::{self, PhysicsEngine, StepOrder};
use super::refusal::Refusal;

const DISCRETE: &str = "projectile.stepping.discrete";
const ENGINE: &str = "projectile.stepping.engine";
const ORDER: &str = "projectile.stepping.order";
const TICK: &str = "projectile.stepping.tick";
const LINEAR_DRAG: &str = "projectile.linear_drag";

/// Seconds. Any shorter, and a count of ticks is no longer exact in an `f64`.
const MIN_TICK: f64 = 1e-9;

struct Engine {
    rule: UpdateRule,
    substeps: u32,
    /// What a caller who has not thought about damping needs to hear.
    default_damping: &'static str,
}

fn engine(engine: PhysicsEngine, order: StepOrder) -> Result<Engine, Refusal> {
    let ordered = UpdateRule::Ordered;
    let (rule, substeps, default_damping) = match engine {
        PhysicsEngine::Unspecified => return Err(Refusal::missing(ENGINE)),
        PhysicsEngine::Custom => {
            (ordered(operations(order)?, Subtractive), 1, "a loop that has no drag needs 0")
        }
        _ if order != StepOrder::Unspecified => {
            return Err(Refusal::conflict(ORDER, format_args!("needs {ENGINE} to be PHYSICS_ENGINE_CUSTOM")));
        }
        PhysicsEngine::Physx => {
            (ordered([Gravity, Drag, Move], Subtractive), 1, "the default in PhysX and Unity is 0")
        }
        PhysicsEngine::Jolt => (ordered([Gravity, Drag, Move], Subtractive), 1, "Jolt's default is 0.05"),
        PhysicsEngine::Godot | PhysicsEngine::GodotJolt => (
            ordered([Drag, Gravity, Move], Subtractive),
            1,
            "Godot's default is 0.1, added to the body's own",
        ),
        PhysicsEngine::Rapier => (UpdateRule::DampedOnceATick, 4, "Rapier's default is 0"),
        PhysicsEngine::Box2dV2 => (ordered([Gravity, Drag, Move], Reciprocal), 1, "Box2D's default is 0"),
        PhysicsEngine::Box2dV3 => (ordered([Drag, Gravity, Move], Reciprocal), 4, "Box2D's default is 0"),
        PhysicsEngine::Avian => (ordered([Drag, Gravity, Move], Reciprocal), 6, "Avian's default is 0"),
        PhysicsEngine::Unreal => (UpdateRule::Verlet, 1, "Unreal's projectile movement has none, so give 0"),
    };
    Ok(Engine { rule, substeps, default_damping })
}

fn operations(order: StepOrder) -> Result<[Operation; 3], Refusal> {
    match order {
        StepOrder::Unspecified => {
            let complaint = format_args!("is required when {ENGINE} is PHYSICS_ENGINE_CUSTOM");
            Err(Refusal::new(Reason::MissingField, ORDER, complaint))
        }
        StepOrder::GravityDragMove => Ok([Gravity, Drag, Move]),
        StepOrder::DragGravityMove => Ok([Drag, Gravity, Move]),
        StepOrder::GravityMoveDrag => Ok([Gravity, Move, Drag]),
        StepOrder::DragMoveGravity => Ok([Drag, Move, Gravity]),
        StepOrder::MoveGravityDrag => Ok([Move, Gravity, Drag]),
        StepOrder::MoveDragGravity => Ok([Move, Drag, Gravity]),
    }
}

/// The rule, and its sum in closed form. `linear_drag` has been checked as a number.
pub fn stepped(stepping: proto::Stepping, linear_drag: Option<f64>) -> Result<(Ticks, Stepped), Refusal> {
    let name = check::enumeration(stepping.engine, ENGINE)?;
    let engine = engine(name, check::enumeration(stepping.order, ORDER)?)?;
    let tick = check::non_negative(stepping.tick, TICK)?;
    if tick == 0.0 {
        return Err(Refusal::missing(TICK));
    } else if tick < MIN_TICK {
        return Err(Refusal::invalid(TICK, format_args!("is {tick:e}, and must be at least {MIN_TICK:e}")));
    }
    let Some(drag) = linear_drag else {
        let complaint = format_args!("is required with projectile.stepping: {}", engine.default_damping);
        return Err(Refusal::new(Reason::MissingField, LINEAR_DRAG, complaint));
    };
    if drag > 0.0 && matches!(engine.rule, UpdateRule::Verlet) {
        return Err(Refusal::conflict(
            LINEAR_DRAG,
            format_args!("must be 0 when {ENGINE} is PHYSICS_ENGINE_UNREAL"),
        ));
    }
    let substeps = if stepping.substeps == 0 { engine.substeps } else { stepping.substeps };
    let contact = match name {
        PhysicsEngine::Jolt | PhysicsEngine::GodotJolt => ContactRule::Jolt { is_swept: !stepping.discrete },
        PhysicsEngine::Rapier => ContactRule::Rapier,
        PhysicsEngine::Godot => ContactRule::Godot,
        _ => ContactRule::AtTheTouch,
    };
    let is_jolt = matches!(contact, ContactRule::Jolt { .. });
    check::needs(
        DISCRETE,
        !stepping.discrete || is_jolt,
        "PHYSICS_ENGINE_JOLT or PHYSICS_ENGINE_GODOT_JOLT",
    )?;
    let ticks =
        Ticks { contact, rule: engine.rule, tick, substeps, is_engine: name != PhysicsEngine::Custom };
    Stepped::new(engine.rule, tick, substeps, drag).map(|summed| (ticks, summed)).ok_or_else(|| {
        Refusal::conflict(LINEAR_DRAG, format_args!("would stop the projectile dead within one {TICK}"))
    })
}
