//! The files that leadshot reads and writes.

pub mod flags;
mod folder;
pub mod levels;
pub mod models;
pub mod text;
pub mod tracks;
