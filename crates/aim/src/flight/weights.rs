//! The functions `A` and `B` of a flight that is at `A(t) * launch velocity + B(t) * acceleration`.

/// Values of `A` and `B`.
#[derive(Clone, Copy)]
pub struct Weights {
    pub velocity: f64,
    pub acceleration: f64,
}

/// How `A` and `B` bend over a stretch of time. They bend alike, since `A'' = -drag * B''`.
pub struct Bend {
    /// An upper bound on the sag of `B`.
    pub sag: f64,
    pub drag: f64,
}

/// `A` and `B`, and how fast they grow.
pub struct Growth {
    pub weights: Weights,
    pub rates: Weights,
}
