//! The first or the last positive root of a quartic that is positive at zero, found from a good
//! guess and then proved to be that root. Nothing here branches, so it also runs in vector lanes.

use glam::DVec3;

/// Newton's method is given up on after this many steps. Three or four are usual.
pub const MAX_STEPS: usize = 10;
/// After a step of this fraction of the root, the error left is about its square.
const SETTLED: f64 = 1e-7;

/// The coefficients, lowest first.
#[derive(Clone, Copy)]
pub struct Quartic(pub [f64; 5]);

impl Quartic {
    /// `|position + velocity t + acceleration t²/2|² - (radius + speed t)²`
    #[inline(always)]
    pub fn of_gap(position: DVec3, velocity: DVec3, acceleration: DVec3, radius: f64, speed: f64) -> Self {
        Self([
            position.length_squared() - radius * radius,
            2.0 * (position.dot(velocity) - radius * speed),
            velocity.length_squared() - speed * speed + position.dot(acceleration),
            velocity.dot(acceleration),
            acceleration.length_squared() / 4.0,
        ])
    }

    /// For one that is only a quadratic. It is not a positive number if there is no such root.
    #[inline(always)]
    pub fn first_root_of_quadratic(self) -> f64 {
        let [c, b, a, ..] = self.0;
        let root = (b * b - 4.0 * a * c).sqrt();
        // Whichever form does not subtract like numbers.
        let (above, below) = if b <= 0.0 { (2.0 * c, root - b) } else { (root + b, -2.0 * a) };
        above / below
    }

    /// With the odd powers held at a rough time, what is left is a quadratic in the time's square.
    #[inline(always)]
    pub fn guess(self, last: bool, speed: f64) -> f64 {
        let [c0, c1, c2, c3, c4] = self.0;
        let rough = if last { 0.9 * speed / c4.sqrt() } else { c0.sqrt() / speed };
        let (c, b) = (c0 + c1 * rough, c2 + c3 * rough);
        let sum = (b * b - 4.0 * c4 * c).abs().sqrt() - b;
        if last { sum / (2.0 * c4) } else { 2.0 * c / sum }.abs().sqrt()
    }

    /// Takes one step of Newton's method, and says whether another is needed.
    #[inline(always)]
    pub fn improve(self, root: &mut f64) -> bool {
        let ([c0, c1, c2, c3, c4], t) = (self.0, *root);
        let value = (((c4 * t + c3) * t + c2) * t + c1) * t + c0;
        let step = value / (((4.0 * c4 * t + 3.0 * c3) * t + 2.0 * c2) * t + c1);
        *root = t - step;
        step.abs() > SETTLED * t
    }

    /// Whether the root `t` is sure to be the `last`, or else the first. It may be and not be sure.
    #[inline(always)]
    pub fn proves(self, last: bool, t: f64) -> bool {
        // The cubic that is left when this root is divided out.
        let [_, c1, c2, c3, d3] = self.0;
        let d2 = c3 + d3 * t;
        let d1 = c2 + d2 * t;
        let d0 = c1 + d1 * t;
        let (value, slope) = (((d3 * t + d2) * t + d1) * t + d0, (3.0 * d3 * t + 2.0 * d2) * t + d1);
        if last {
            // Its Taylor coefficients at the root are all positive.
            (value > 0.0) & (slope > 0.0) & (3.0 * d3 * t + d2 > 0.0)
        } else {
            // Its Bernstein coefficients from zero to the root are all negative.
            (d0 < 0.0) & (3.0 * d0 + d1 * t < 0.0) & (3.0 * value - slope * t < 0.0) & (value < 0.0)
        }
    }

    #[inline(always)]
    pub fn proved_root(self, last: bool, speed: f64) -> Option<f64> {
        if self.0[3..] == [0.0; 2] {
            return (!last).then(|| self.first_root_of_quadratic());
        }
        let mut root = self.guess(last, speed);
        let settled = (0..MAX_STEPS).any(|_| !self.improve(&mut root));
        (settled && self.proves(last, root)).then_some(root)
    }
}
