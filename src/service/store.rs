//! What was loaded at the start.

use std::sync::Arc;

use super::tracks::Tracks;
use crate::aim::WorkBudget;
use crate::aim::model::Model;
use crate::aim::scene::Level;
use crate::aim::track::Trail;
use crate::files::levels::Levels;
use crate::files::models::Models;
use crate::wire::{Catalog, Ceilings};

/// Copying this many samples of a track, and looking for teleports in them, is one unit of work.
const SAMPLES_A_UNIT: u64 = 2;

/// Everything that an answer depends on, besides its request and its world.
pub struct Service {
    pub ceilings: Ceilings,
    pub levels: Levels,
    pub models: Models,
}

/// The names that one request can use.
pub struct Scope<'a> {
    pub service: &'a Service,
    /// `None` outside a world.
    pub tracks: Option<&'a Tracks>,
    pub work: &'a WorkBudget<'a>,
}

impl Catalog for Scope<'_> {
    fn level(&self, name: &str) -> Option<Arc<Level>> {
        self.service.levels.get(name)
    }

    fn model(&self, name: &str) -> Option<Arc<Model>> {
        self.service.models.get(name)
    }

    fn has_tracks(&self) -> bool {
        self.tracks.is_some()
    }

    fn track(&self, name: &str) -> Option<Trail<'_>> {
        // Its samples are copied and scanned, whether or not the request then proves good.
        self.tracks?.get(name).inspect(|trail| {
            self.work.charge(trail.times.len() as u64 / SAMPLES_A_UNIT);
        })
    }
}
