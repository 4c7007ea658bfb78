//! Reading, writing and watching files. What levels and models hold is the engine's business.

mod folder;
mod levels;
mod library;
pub mod models;
pub mod track_writer;
pub mod watched;

pub use library::LibraryFiles;
