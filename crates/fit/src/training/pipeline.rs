//! From tracks to a model. Settings are chosen on the moments that are held back, and then the
//! model is trained again on everything.

use std::sync::Arc;

use leadshot_aim::model::network::{Network, Shape};
use leadshot_aim::model::{LevelFrame, Model, inputs};
use rayon::prelude::*;

use super::examples::{self, Example, Library, Side, Split};
use super::held_back::{self, Case};
use super::likelihood;
use super::trainer::{BATCH, Trainer};
use super::trials::{self, Aimer, Trial, Weapon};
use crate::tracks::Track;

/// Wider networks hit no more often, on any game tried.
const HIDDEN: usize = 80;
/// Nor do mixtures of more components.
const COMPONENTS: usize = 6;
/// With this many seconds of tracks or fewer, regularisation is at its strongest.
const SCARCE: f64 = 1000.0;
/// A network is trained for at most this many rounds, and judged after each.
const ROUNDS: usize = 20;
/// Early stopping: training ends after this many rounds with no improvement.
const PATIENCE: usize = 3;
/// All the rounds together show the network each example this many times.
const EPOCHS: usize = 60;
/// All the rounds together take no more steps than this, which keeps training under a minute.
const MAX_STEPS: usize = 10_000;
/// Held-back moments that networks are judged on. More would only slow each round.
const MAX_CASES: usize = 3000;
/// Shots that the calibration is fitted to: enough to tell a hit rate to about a point.
const CALIBRATION_SHOTS: usize = 8000;
/// The place is used only if it lowers the loss by this much, since it ties a model to its levels.
const WORTH_THE_PLACE: f32 = 0.05;

/// Is told of each further fraction of the work that is done. They add up to about one.
pub type OnProgress<'a> = &'a (dyn Fn(f64) + Sync);

pub struct Training<'a> {
    pub model: Model,
    /// The model as it was before it saw what was held back, and shots at that.
    pub validated: Arc<Model>,
    pub held_back: Vec<Trial<'a>>,
}

/// A network as it was after its best round.
struct Checkpoint {
    network: Network,
    rounds: usize,
    loss: f32,
}

fn steps_a_round(examples: &[Example]) -> usize {
    (EPOCHS * examples.len() / BATCH).min(MAX_STEPS).div_ceil(ROUNDS)
}

fn scarcity(tracks: &[Track]) -> f32 {
    (SCARCE / examples::seconds(tracks)).min(1.0) as f32
}

fn normalised(mut examples: Vec<Example>, norms: &[(f32, f32)]) -> Vec<Example> {
    examples.iter_mut().for_each(|example| inputs::normalise(&mut example.inputs, norms));
    examples
}

fn best_round(
    learning: &[Example],
    held_back: &[Example],
    inputs: usize,
    scarcity: f32,
    progress: OnProgress<'_>,
) -> Checkpoint {
    let shape = Shape {
        inputs,
        hidden: (learning.len() / 160).clamp(16, HIDDEN).next_multiple_of(8),
        components: COMPONENTS,
    };
    let mut trainer = Trainer::new(learning, shape, scarcity, 0);
    let mut best = Checkpoint { network: trainer.network(), rounds: 0, loss: f32::INFINITY };
    for rounds in 1..=ROUNDS {
        if rounds <= best.rounds + PATIENCE {
            (0..steps_a_round(learning)).for_each(|_| trainer.step());
            let network = trainer.network();
            let loss = |case: &Example| {
                likelihood::loss(
                    &network.components(&case.inputs[..inputs], case.ground_speed, f32::MIN),
                    &case.future,
                )
            };
            let loss = held_back.iter().map(loss).sum::<f32>() / held_back.len() as f32;
            if loss < best.loss {
                best = Checkpoint { network, rounds, loss };
            }
        }
        progress(0.2 / ROUNDS as f64);
    }
    best
}

/// `None` if there are too few tracks to hold any back.
pub fn train<'a>(
    tracks: &'a [Track],
    frame: LevelFrame,
    weapon: Weapon,
    progress: OnProgress<'_>,
) -> Option<Training<'a>> {
    let split = Split::of(tracks);
    let shots = |seed| {
        let held_back = move |trial: &Trial<'_>| {
            split.side(trial.track, trial.track.times[trial.index]) == Some(Side::HeldBack)
        };
        trials::trials(tracks, weapon, seed).into_iter().filter(held_back)
    };
    let held_back: Vec<_> = shots(0).collect();
    let (mut validated, rounds, leans_on_neighbours) =
        validate(tracks, frame, split, progress).filter(|_| !held_back.is_empty())?;
    // Calibration uses other seeds than the report does, so that the report is not on the shots that were
    // fitted.
    let calibrating: Vec<_> = (1..=4).flat_map(shots).collect();
    let aimer = Aimer::Predictor(Some(Arc::new(validated.clone())));
    let scores: Vec<_> =
        thinned(calibrating, CALIBRATION_SHOTS).par_iter().map(|trial| trial.score(&aimer, weapon)).collect();
    validated.calibration = held_back::calibration(&scores);
    progress(0.05);

    let library = Library::new(tracks, frame, None);
    let examples = normalised(
        library.moments(|_, _| true).par_iter().map(|&moment| library.example(moment).0).collect(),
        &validated.norms,
    );
    progress(0.05);
    let networks = [1, 2]
        .par_iter()
        .map(|&seed| {
            let mut trainer = Trainer::new(&examples, validated.networks[0].shape, scarcity(tracks), seed);
            for _ in 0..rounds {
                (0..steps_a_round(&examples)).for_each(|_| trainer.step());
                progress(0.2 / rounds as f64);
            }
            trainer.network()
        })
        .collect();
    let neighbour_index =
        validated.neighbour_index.as_ref().map(|&(_, replay)| (library.neighbour_index, replay));
    Some(Training {
        model: Model {
            networks,
            neighbour_index,
            calibration: held_back::after_learning_more(validated.calibration, leans_on_neighbours),
            ..validated.clone()
        },
        validated: Arc::new(validated),
        held_back,
    })
}

pub fn thinned<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let stride = items.len().div_ceil(most).max(1);
    items.into_iter().step_by(stride).collect()
}

/// The better of a model that knows the place and one that does not, the rounds that it took, and
/// whether neighbours add much to its network.
fn validate(
    tracks: &[Track],
    frame: LevelFrame,
    split: Split,
    progress: OnProgress<'_>,
) -> Option<(Model, usize, bool)> {
    let library = Library::new(tracks, frame, Some(split));
    let moments = |side| library.moments(|track, time| split.side(track, time) == Some(side));
    let learning: Vec<_> =
        moments(Side::Learning).par_iter().map(|&moment| library.example(moment).0).collect();
    let (held_back, neighbours): (Vec<_>, Vec<_>) =
        thinned(moments(Side::HeldBack), MAX_CASES).par_iter().map(|&moment| library.example(moment)).unzip();
    if learning.is_empty() || held_back.is_empty() {
        return None;
    }
    let mut norms = examples::norms(&learning);
    let (learning, held_back) = (normalised(learning, &norms), normalised(held_back, &norms));
    progress(0.05);

    let best = |inputs| best_round(&learning, &held_back, inputs, scarcity(tracks), progress);
    let (placed, plain) = rayon::join(|| best(inputs::WITH_PLACE), || best(inputs::MOVEMENT));
    let cases = held_back.iter().zip(&neighbours).map(|(example, neighbours)| Case {
        example,
        neighbours,
        components: placed.network.components(&example.inputs, example.ground_speed, f32::MIN),
    });
    let (replay, loss) = held_back::replay(&cases.collect::<Vec<_>>());
    progress(0.05);
    let leans_on_neighbours = loss < placed.loss.min(plain.loss) - 4.0 * WORTH_THE_PLACE;
    let (chosen, neighbour_index) = if loss < plain.loss - WORTH_THE_PLACE {
        (placed, Some((library.neighbour_index, replay)))
    } else {
        (plain, None)
    };
    norms.truncate(chosen.network.shape.inputs);
    Some((
        Model { frame, norms, networks: vec![chosen.network], neighbour_index, calibration: [0.0, 1.0] },
        chosen.rounds,
        leans_on_neighbours,
    ))
}
