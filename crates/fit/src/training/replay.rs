//! Learning in play, on recordings: the tracks are replayed in order to a learner that knows nothing.

use std::sync::Arc;

use leadshot_aim::History;
use leadshot_aim::learning::{Capacity, Learner, Told, TrackObserver};

use super::trials::{Trial, TrialResult, Weapon};
use crate::tracks::Track;

const UNLIMITED: Capacity = Capacity { bytes: usize::MAX, may_grow: true };

/// `trials` are in the order of their tracks, and of time within each.
pub fn learning_in_play(tracks: &[Track], trials: &[Trial<'_>], weapon: Weapon) -> Vec<TrialResult> {
    let (mut learner, mut pending) = (Arc::new(Learner::default()), trials.iter().peekable());
    let mut results = Vec::with_capacity(trials.len());
    for track in tracks {
        let mut observer = TrackObserver::default();
        for index in 0..track.times.len() {
            let trail = track.trail().until(index);
            observer.observe(Arc::make_mut(&mut learner), trail, Told::default(), None, UNLIMITED);
            while let Some(trial) =
                pending.next_if(|trial| trial.track.place == track.place && trial.index == index)
            {
                let snapshot = observer.snapshot(Arc::clone(&learner), 0, trail.now());
                let solution = trial.solve(History::new(trail, weapon.up, None, Some(snapshot)), weapon);
                results.push(trial.judge(&solution.shot, weapon));
                if let Some(wave) = solution.wave {
                    observer.add_wave(Arc::make_mut(&mut learner), *wave, true);
                }
            }
        }
        observer.finish(Arc::make_mut(&mut learner), track.trail());
    }
    results
}
