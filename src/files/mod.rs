//! The files that leadshot reads and writes.

mod folder;
pub mod levels;
pub mod models;
pub mod text;
pub mod tracks;
