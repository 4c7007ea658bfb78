//! The mathematics against brute force, in process.

mod fast_paths;
mod random;
mod sag;
mod sweeps;
