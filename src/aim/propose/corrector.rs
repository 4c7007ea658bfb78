//! Corrects a trial shot's direction.

use glam::{DMat3, DVec3};

use crate::aim::numbers::direction_of;

/// Radians. Over a wider turn than this, a linear model misleads.
const WIDEST_TURN: f64 = 0.5;

/// Broyden's method on the direction. Its first correction simply turns to the wanted direction.
pub struct Corrector {
    pub direction: DVec3,
    /// Maps an error of direction to the turn that removes it.
    gain: DMat3,
    /// The last turn, and the error before it.
    last: Option<(DVec3, DVec3)>,
}

impl Corrector {
    pub fn new(direction: DVec3) -> Self {
        Self { direction, gain: DMat3::IDENTITY, last: None }
    }

    pub fn correct(&mut self, error: DVec3) {
        if let Some((turn, earlier_error)) = self.last {
            let removed = earlier_error - error;
            let surprise = (turn - self.gain * removed) / removed.length_squared();
            let update = DMat3::from_cols(surprise * removed.x, surprise * removed.y, surprise * removed.z);
            let nearly_linear = turn.length() < WIDEST_TURN && update.is_finite();
            self.gain = if nearly_linear { self.gain + update } else { DMat3::IDENTITY };
        }
        let turn = (self.gain * error).clamp_length_max(error.length().max(WIDEST_TURN));
        let next = direction_of(self.direction + turn).unwrap_or(self.direction);
        self.last = Some((next - self.direction, error));
        self.direction = next;
    }
}
