//! What a search for shots is asked, and what it reports.

use crate::budget::SearchStop;
use crate::context::{Aim, LaunchFrame};
use crate::strategy::Strategy;

/// A closest miss is only reported, so four digits of it are plenty.
const MISS_PRECISION: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Query {
    pub strategy: Strategy,
    /// The longest flight to consider.
    pub max_time: f64,
    /// When there is no exact shot: the widest miss to offer in its place.
    pub graze: f64,
    /// A miss up to this wide may yet be fired, and so is minimised as exactly as a root is found.
    pub exact_below: f64,
    /// The fraction of itself to which a wider miss is then minimised. `None` does not look for one.
    pub miss_precision: Option<f64>,
}

impl Query {
    pub fn whole(frame: &LaunchFrame<'_>) -> Self {
        let problem = frame.problem;
        Self {
            strategy: frame.strategy(),
            max_time: problem.limits.max_time,
            graze: problem.limits.tolerance / 2.0,
            exact_below: frame.contact_distance,
            miss_precision: Some(MISS_PRECISION),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchEnd {
    /// Every flight time was covered, and at the last the target is out of reach.
    OutOfReach,
    /// Likewise, but the target is still in reach.
    InReach,
    Stopped(SearchStop),
}

#[derive(Clone, Copy)]
pub struct Report {
    pub ending: SearchEnd,
    /// The best shot seen, for when none is chosen.
    pub attempt: Aim,
    /// Roughly by how much that shot misses.
    pub shortfall: f64,
}

impl Report {
    /// For a search that ended before it knew how near a shot comes.
    pub fn stopped(stop: SearchStop, attempt: Aim) -> Self {
        Self { ending: SearchEnd::Stopped(stop), attempt, shortfall: f64::INFINITY }
    }
}

/// Receives shots, earliest first.
pub type OnShot<'a> = &'a mut dyn FnMut(Aim) -> Result<(), SearchStop>;
