//! Looks up the models and tracks that a request names.

use std::sync::Arc;

use leadshot_aim::WorkBudget;
use leadshot_aim::model::Model;

use crate::library::Library;
use crate::tracks::Tracks;
use crate::wire::{Catalog, Observed};

/// Copying this many samples of a track, and looking for teleports in them, is one unit of work.
const SAMPLES_A_UNIT: u64 = 2;

/// The names that one request can use.
pub struct Scope<'a> {
    pub library: &'a Library,
    /// `None` outside a world.
    pub tracks: Option<&'a Tracks>,
    pub work: &'a WorkBudget<'a>,
}

impl Catalog for Scope<'_> {
    fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.library.models.get(name).cloned()
    }

    fn has_tracks(&self) -> bool {
        self.tracks.is_some()
    }

    fn track(&self, name: &str) -> Option<Observed<'_>> {
        // Its samples are copied and scanned, whether or not the request then proves good.
        self.tracks?.get(name).inspect(|Observed { trail, .. }| {
            self.work.charge(trail.times.len() as u64 / SAMPLES_A_UNIT);
        })
    }
}
