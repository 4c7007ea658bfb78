//! `History`. Paths in refusals start inside the target.

use glam::DVec3;
use leadshot_aim::History;
use leadshot_aim::motion::Walker;
use leadshot_aim::track::Trail;

use super::catalog::{Catalog, Observed};
use super::error::Reason;
use super::refusal::Refusal;
use super::{check, proto};

/// How far a request's `up` may be from its model's, as a cosine: about a degree.
const SAME_UP: f64 = 0.9998;

pub fn history(
    spec: &proto::History,
    walker: Option<Walker>,
    catalog: &dyn Catalog,
) -> Result<History, Refusal> {
    let up = check::direction(spec.up, "history.up")?;
    let model = (!spec.model.is_empty()).then(|| {
        let unknown = || {
            Refusal::not_found(
                Reason::UnknownModel,
                "history.model",
                &spec.model,
                "no such model was loaded (--models)",
            )
        };
        catalog.model(&spec.model).ok_or_else(unknown)
    });
    let model = model.transpose()?;
    if let Some(model) = model.as_ref().filter(|model| model.up().dot(up) < SAME_UP) {
        return Err(Refusal::conflict(
            "history.up",
            format_args!("must be {}, as history.model was trained with", model.up()),
        ));
    }

    if walker.is_some_and(|walker| walker.up.dot(up) < SAME_UP) {
        return Err(Refusal::conflict("history.walker.up", "must be target.history.up"));
    }

    let positions;
    let Observed { trail, velocity, learnt } = if spec.track.is_empty() {
        positions = samples(spec)?;
        Observed { trail: Trail { times: &spec.times, positions: &positions }, velocity: None, learnt: None }
    } else {
        check::excludes(
            "history.track",
            &[(!spec.times.is_empty(), "history.times"), (!spec.positions.is_empty(), "history.positions")],
        )?;
        check::needs("history.track", catalog.has_tracks(), "a world: InterceptStream or TickWorld")?;
        let unknown = || {
            Refusal::not_found(
                Reason::UnknownTrack,
                "history.track",
                &spec.track,
                "this world has no such track",
            )
        };
        catalog.track(&spec.track).ok_or_else(unknown)?
    };
    let mut history = History::new(trail, up, model, learnt);
    history.clock = (!spec.track.is_empty()).then(|| trail.now());
    (history.velocity, history.walker) = (velocity, walker);
    Ok(history)
}

/// Checks both arrays, and returns the positions.
fn samples(spec: &proto::History) -> Result<Vec<DVec3>, Refusal> {
    let proto::History { times, positions, .. } = spec;
    if times.is_empty() {
        return Err(Refusal::new(
            Reason::MissingField,
            "history.times",
            "is required, unless there is history.track",
        ));
    } else if positions.len() != 3 * times.len() {
        let complaint = format_args!(
            "has {} numbers, and needs 3 for each of the {} times",
            positions.len(),
            times.len()
        );
        return Err(Refusal::conflict("history.positions", complaint));
    }
    check::numbers(times, "history.times")?;
    check::numbers(positions, "history.positions")?;
    if let Some(index) = (1..times.len()).find(|&index| times[index] <= times[index - 1]) {
        return Err(Refusal::invalid(
            &format!("history.times[{index}]"),
            "must be later than the one before",
        ));
    }
    Ok(positions.as_chunks().0.iter().copied().map(DVec3::from_array).collect())
}
