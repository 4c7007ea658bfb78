//! What a request can refer to by name.

use std::sync::Arc;

use leadshot_aim::learning::LearnerSnapshot;
use leadshot_aim::model::Model;
use leadshot_aim::track::Trail;

pub trait Catalog {
    fn model(&self, name: &str) -> Option<Arc<Model>>;

    /// Whether the request is part of a world, which alone has tracks.
    fn has_tracks(&self) -> bool;

    /// With what has been learnt of it, if it has a name for that.
    fn track(&self, name: &str) -> Option<(Trail<'_>, Option<LearnerSnapshot>)>;
}
