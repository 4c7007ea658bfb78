//! Fits things to recorded tracks: models of how players move, and the projectile of a game's engine.

pub mod calibration;
pub mod tracks;
pub mod training;
