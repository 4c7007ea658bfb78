//! Levels, models and saved memories, from their bytes. Whoever runs the engine fetches those.

mod envelope;
pub mod levels;
pub mod memories;
pub mod models;
pub mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

/// Levels or models by name. A name from a request is only ever looked up here, and never opened.
pub type Named<T> = BTreeMap<String, Arc<T>>;
