//! Corrects a trial shot's direction and, where the launch leaves that free, its speed.

use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::numbers::direction_of;

/// Radians. Over a wider turn than this, a linear model misleads.
const WIDEST_TURN: f64 = 0.5;
/// Likewise for the logarithm of a speed.
const WIDEST_STRETCH: f64 = 2.0;

/// Corrections in which an error must halve.
const PATIENCE: u32 = 6;

/// Broyden's method, for a flight whose reach says what is wanted. Its first correction simply goes there.
pub struct Corrector {
    pub direction: DVec3,
    /// The logarithm of the speed.
    pub stretch: f64,
    /// Maps an error to the change that removes it.
    gain: DMat4,
    /// The last change, and the error before it.
    last: Option<(DVec4, DVec4)>,
    /// The square of an error, and the corrections since then that have not halved it.
    to_beat: (f64, u32),
}

impl Corrector {
    pub fn new(direction: DVec3) -> Self {
        Self { direction, stretch: 0.0, gain: DMat4::IDENTITY, last: None, to_beat: (f64::INFINITY, 0) }
    }

    /// Whether it has stopped getting anywhere.
    pub fn has_stalled(&self) -> bool {
        self.to_beat.1 >= PATIENCE
    }

    /// For a shot whose speed is given.
    #[inline]
    pub fn turn(&mut self, error: DVec3) {
        self.correct(error.extend(0.0), [0.0; 2]);
    }

    /// The fourth part of `error` is that of the stretch, which is kept within two bounds.
    #[inline]
    pub fn correct(&mut self, error: DVec4, [least, most]: [f64; 2]) {
        if let Some((change, earlier_error)) = self.last {
            let removed = earlier_error - error;
            let surprise = (change - self.gain * removed) / removed.length_squared();
            let [x, y, z, w] = removed.to_array().map(|part| surprise * part);
            let update = DMat4::from_cols(x, y, z, w);
            let nearly_linear = change.truncate().length() < WIDEST_TURN && update.is_finite();
            self.gain = if nearly_linear { self.gain + update } else { DMat4::IDENTITY };
        }
        let (squared, (to_beat, tries)) = (error.length_squared(), self.to_beat);
        self.to_beat = if squared < to_beat / 4.0 { (squared, 0) } else { (to_beat, tries + 1) };
        let change = self.gain * error;
        let turn = change.truncate().clamp_length_max(error.truncate().length().max(WIDEST_TURN));
        let direction = direction_of(self.direction + turn).unwrap_or(self.direction);
        let stretch = (self.stretch + change.w.clamp(-WIDEST_STRETCH, WIDEST_STRETCH)).min(most).max(least);
        self.last = Some(((direction - self.direction).extend(stretch - self.stretch), error));
        (self.direction, self.stretch) = (direction, stretch);
    }
}

/// The Gauss-Newton method, for a flight with no sphere to say which way a miss should turn it, or with no
/// way to make the miss zero. Gives the `launch` whose `miss` is least, near the first, and that miss. It keeps
/// its length unless it `stretches`.
pub fn minimise_miss(
    mut launch: DVec3,
    stretches: bool,
    precision: f64,
    mut miss: impl FnMut(DVec3) -> Option<DVec3>,
) -> Option<(DVec3, f64)> {
    const MAX_STEPS: u32 = 12;
    /// Radians over which a slope is measured.
    const NUDGE: f64 = 1e-5;
    /// A step that gains less than this fraction is near the least miss that there is.
    const LEAST_GAIN: f64 = 0.03;
    let mut offset = miss(launch)?;
    for _ in 0..MAX_STEPS {
        let Some(direction) = direction_of(launch).filter(|_| offset.length() > precision) else { break };
        let ((across, along), length) = (direction.any_orthonormal_pair(), launch.length());
        let changed = |change: DVec3| {
            (direction + across * change.x + along * change.y).normalize() * (length * change.z.exp())
        };
        let mut slope = |axis: DVec3| Some((miss(changed(axis * NUDGE))? - offset) / NUDGE);
        let (Some(x), Some(y)) = (slope(DVec3::X), slope(DVec3::Y)) else { break };
        let Some(z) = (if stretches { slope(DVec3::Z) } else { Some(DVec3::ZERO) }) else { break };
        // A little damping, for a barrel that a stop holds along one axis, or a launch with freedom to spare.
        let size = x.length_squared() + y.length_squared() + z.length_squared();
        let (slopes, damping) = (DMat3::from_cols(x, y, z), size * if stretches { 1e-6 } else { 1e-8 });
        let normal = slopes.transpose() * slopes + DMat3::IDENTITY * damping;
        // With no slope at all there is no way to go, and nothing to invert.
        let Some(inverse) = normal.try_inverse() else { break };
        let change = (inverse * (slopes.transpose() * -offset)).clamp_length_max(WIDEST_TURN);
        let better = [1.0, 0.4, 0.1].into_iter().find_map(|part| {
            let next = Some(changed(change * part)).filter(|next| next.is_finite())?;
            Some((next, miss(next).filter(|next| next.length() < offset.length())?))
        });
        let (Some(next), before) = (better, offset.length()) else { break };
        (launch, offset) = next;
        if offset.length() > (1.0 - LEAST_GAIN) * before {
            break;
        }
    }
    Some((launch, offset.length()))
}
