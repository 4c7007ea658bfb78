//! Corrects a trial shot's direction.

use glam::{DMat2, DMat3, DVec2, DVec3};

use crate::numbers::direction_of;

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

/// The Gauss-Newton method, for a flight with no sphere to say which way a miss should turn it, or with no
/// way to make the miss zero. Gives the direction whose `miss` is least, near the first, and that miss.
pub fn minimise_miss(
    mut direction: DVec3,
    precision: f64,
    mut miss: impl FnMut(DVec3) -> Option<DVec3>,
) -> Option<(DVec3, f64)> {
    const MAX_STEPS: u32 = 12;
    /// Radians over which a slope is measured.
    const NUDGE: f64 = 1e-5;
    /// A step that gains less than this fraction is near the least miss that there is.
    const LEAST_GAIN: f64 = 0.03;
    let mut offset = miss(direction)?;
    for _ in 0..MAX_STEPS {
        if offset.length() <= precision {
            break;
        }
        let ways: [DVec3; 2] = direction.any_orthonormal_pair().into();
        let [Some(across), Some(along)] =
            ways.map(|way| Some((miss((direction + way * NUDGE).normalize())? - offset) / NUDGE))
        else {
            break;
        };
        // A little damping, for a barrel that a stop holds along one axis.
        let (shared, damping) =
            (across.dot(along), 1e-8 * (across.length_squared() + along.length_squared()));
        let normal = DMat2::from_cols_array(&[
            across.length_squared() + damping,
            shared,
            shared,
            along.length_squared() + damping,
        ]);
        let turn = (normal.inverse() * -DVec2::new(across.dot(offset), along.dot(offset)))
            .clamp_length_max(WIDEST_TURN);
        let better = [1.0, 0.4, 0.1].into_iter().find_map(|part| {
            let next = direction_of(direction + (ways[0] * turn.x + ways[1] * turn.y) * part)?;
            Some((next, miss(next).filter(|next| next.length() < offset.length())?))
        });
        let (Some(next), before) = (better, offset.length()) else { break };
        (direction, offset) = next;
        if offset.length() > (1.0 - LEAST_GAIN) * before {
            break;
        }
    }
    Some((direction, offset.length()))
}
