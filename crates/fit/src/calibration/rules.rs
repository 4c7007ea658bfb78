//! The update rules to try.

use leadshot_engine::proto::{PhysicsEngine, StepOrder, Stepping};

use super::clock::Clock;

const MAX_SUBSTEPS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Rule {
    /// `None` for a smooth flight.
    pub stepping: Option<Stepping>,
    /// What it takes to state this rule, counted as digits are.
    pub complexity: usize,
}

impl Rule {
    pub const SMOOTH: Self = Self { stepping: None, complexity: 0 };

    /// The likeliest first: the log's own tick and an engine's default substeps, and engines before loops.
    pub(super) fn all(clock: &Clock, known_tick: Option<f64>) -> Vec<Self> {
        let tick = known_tick.or(clock.period);
        let other_ticks = clock.other_ticks().filter(|_| known_tick.is_none());
        let timings = (tick.map(|tick| (tick, 0, 1)).into_iter())
            .chain(other_ticks.map(|tick| (tick, 0, 2)))
            .chain(tick.into_iter().flat_map(|tick| (1..=MAX_SUBSTEPS).map(move |count| (tick, count, 2))));
        let stepped = timings.flat_map(|(tick, substeps, complexity)| {
            let engines = values::<PhysicsEngine>().filter(|&engine| engine != PhysicsEngine::Custom);
            let engines = engines.map(|engine| (engine, StepOrder::Unspecified));
            let loops = values().filter(move |_| substeps == 0).map(|order| (PhysicsEngine::Custom, order));
            engines.chain(loops).map(move |(engine, order)| Self {
                stepping: Some(Stepping {
                    engine: engine.into(),
                    tick,
                    substeps,
                    order: order.into(),
                    discrete: false,
                }),
                complexity,
            })
        });
        [Self::SMOOTH].into_iter().chain(stepped).collect()
    }

    /// Of every engine, and of every order of a hand-written loop.
    pub fn names() -> Vec<&'static str> {
        let all = Self::all(&Clock { period: None }, Some(1.0)).into_iter();
        all.filter(|rule| rule.stepping.is_some_and(|stepping| stepping.substeps == 0))
            .map(|rule| rule.name())
            .collect()
    }

    /// Whether its first move is at the muzzle speed, whatever the elevation.
    pub(super) fn moves_first(&self, has_drag: bool) -> bool {
        self.stepping.is_some_and(|stepping| match stepping.order() {
            StepOrder::MoveGravityDrag | StepOrder::MoveDragGravity => true,
            StepOrder::DragMoveGravity => !has_drag,
            _ => false,
        })
    }

    /// The engine, or a hand-written loop's order, as the contract spells it.
    pub fn name(&self) -> &'static str {
        match self.stepping {
            None => "no stepping",
            Some(stepping) if stepping.engine() == PhysicsEngine::Custom => {
                stepping.order().as_str_name().trim_start_matches("STEP_ORDER_")
            }
            Some(stepping) => stepping.engine().as_str_name().trim_start_matches("PHYSICS_ENGINE_"),
        }
    }
}

/// Every value of one of the contract's enums but the unspecified one.
fn values<E: TryFrom<i32>>() -> impl Iterator<Item = E> {
    (1..).map_while(|number| E::try_from(number).ok())
}
