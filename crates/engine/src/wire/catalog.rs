//! What a request can refer to by name.

use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::learning::LearnerSnapshot;
use leadshot_aim::model::Model;
use leadshot_aim::track::Trail;

/// What a world knows of one track.
pub struct Observed<'a> {
    pub trail: Trail<'a>,
    /// At the newest sample, if the game gave it.
    pub velocity: Option<DVec3>,
    /// If it has a name to be learnt as.
    pub learnt: Option<LearnerSnapshot>,
}

pub trait Catalog {
    fn model(&self, name: &str) -> Option<Arc<Model>>;

    /// Whether the request is part of a world, which alone has tracks.
    fn has_tracks(&self) -> bool;

    fn track(&self, name: &str) -> Option<Observed<'_>>;
}
