//! The chance of a hit as a function of a straight shot's direction, and its peaks.
//!
//! Each component is hit by one direction, and less and less often by those around it: a gaussian, as
//! wide as the component's sigma and the radii together, seen from the passing shot.

use glam::{Mat3A, Vec3A};
use multiversion::multiversion;

use crate::model::component::{Component, KNOTS, LEGS, leg_times};

/// A disc is taken for a gaussian whose variance is this fraction of the square of its radius.
const DISC: f32 = 0.3;
/// Mean shift converges fast, and a peak need only be found to a small part of a radius.
const MEAN_SHIFT_STEPS: usize = 4;
/// Single-precision numbers in the widest vector.
const LANES: usize = 16;

/// A straight shooter, in the coordinates of the target's local frame.
pub struct Gun {
    pub origin: Vec3A,
    /// Seconds a unit of length.
    pub slowness: f32,
    pub launch_time: f32,
    pub last_impact: f32,
    pub radii: f32,
}

pub struct Gaussian {
    /// Its component's index.
    pub component: usize,
    pub direction: Vec3A,
    height: f32,
    precision: Mat3A,
}

impl Gun {
    /// The leg and the time at which a shot can first meet the component.
    pub fn meeting(&self, component: &Component) -> Option<(usize, f32)> {
        let lateness =
            |point: Vec3A, time: f32| self.launch_time + self.slowness * point.distance(self.origin) - time;
        let leg =
            (0..LEGS - 1).find(|&leg| lateness(component.points[leg], KNOTS[leg]) <= 0.0).unwrap_or(LEGS - 1);
        // On that leg, taken back to the launch, it is a quadratic in the flight time.
        let offset = (component.at(leg, self.launch_time) - self.origin) * self.slowness;
        let velocity = component.velocity(leg) * self.slowness;
        let (along, squared) = (offset.dot(velocity), offset.length_squared());
        let root = (along * along + (1.0 - velocity.length_squared()) * squared).sqrt();
        let flight = if squared > 0.0 { squared / (root - along) } else { 0.0 };
        let time = self.launch_time + flight;
        (flight >= 0.0 && time <= self.last_impact).then_some((leg, time.max(leg_times(leg).0)))
    }

    /// `weight` stands in for the component's own.
    pub fn gaussian(
        &self,
        index: usize,
        component: &Component,
        weight: f32,
        straight_ahead: Vec3A,
    ) -> Option<Gaussian> {
        let (leg, time) = self.meeting(component)?;
        let (direction, range) = (component.at(leg, time) - self.origin).normalize_and_length();
        let direction = if range > 0.0 { direction } else { straight_ahead };
        let passing = (direction - component.velocity(leg) * self.slowness).normalize_or(direction);
        let side = Vec3A::Z.cross(passing).normalize_or(Vec3A::X);
        // Where the target is now is known, whatever the sigma.
        let deviation = component.deviation(leg, time) * (time / KNOTS[0]).min(1.0);
        let (mut within, mut precision, mut least) = (1.0, Mat3A::ZERO, f32::MAX);
        for axis in [side, passing.cross(side)] {
            let (variance, squared_radius) = ((axis * deviation).length_squared(), self.radii * self.radii);
            // The square of the chance along this axis is about 1 - exp(-x).
            let x = squared_radius / (2.0 * variance);
            within *= 1.0 - 1.0 / (1.0 + x * (1.0 + x * (0.5 + x / 5.0)));
            let sharpness = (range * range / (variance + DISC * squared_radius)).clamp(1e-3, 1e10);
            precision += outer(axis) * sharpness;
            least = least.min(sharpness);
        }
        // Without precision along the shot, the opposite direction would hit as well.
        precision += outer(direction) * least;
        let height = weight * within.sqrt();
        Some(Gaussian { component: index, direction, height, precision })
            .filter(|_| height > 0.0 && precision.is_finite())
    }
}

fn outer(vector: Vec3A) -> Mat3A {
    Mat3A::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Gaussian {
    /// The chance that the target takes this component and that a shot along `direction` hits it.
    #[inline]
    pub fn chance(&self, direction: Vec3A) -> f32 {
        let off = direction - self.direction;
        self.at(off.dot(self.precision * off))
    }

    /// At this squared Mahalanobis distance.
    #[inline(always)]
    fn at(&self, squared: f32) -> f32 {
        // exp(-x) as (1 + x/16)^-16, which is several times as quick.
        self.height / (1.0 + squared.max(0.0) / 32.0).powi(16)
    }
}

pub fn chance(gaussians: &[Gaussian], direction: Vec3A) -> f32 {
    gaussians.iter().map(|gaussian| gaussian.chance(direction)).sum()
}

/// The [`chance`] along the direction of each of a few `starts`, in vector lanes.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn chances(gaussians: &[Gaussian], starts: &[Gaussian]) -> [f32; LANES] {
    let (mut directions, mut sums) = ([[0.0; LANES]; 3], [0.0; LANES]);
    for (lane, start) in starts.iter().enumerate() {
        [directions[0][lane], directions[1][lane], directions[2][lane]] = start.direction.to_array();
    }
    for gaussian in gaussians {
        let (centre, [[xx, xy, xz], [_, yy, yz], [.., zz]]) =
            (gaussian.direction.to_array(), gaussian.precision.to_cols_array_2d());
        for (lane, sum) in sums.iter_mut().enumerate() {
            let (x, y, z) = (
                directions[0][lane] - centre[0],
                directions[1][lane] - centre[1],
                directions[2][lane] - centre[2],
            );
            *sum += gaussian
                .at(x * (xx * x + 2.0 * (xy * y + xz * z)) + y * (yy * y + 2.0 * yz * z) + zz * z * z);
        }
    }
    sums
}

/// Directions and their chances, best first: the `climbed` best starts taken to their peaks, and
/// then other starts as they are. No two hit much the same components.
pub fn peaks(gaussians: &[Gaussian], climbed: usize, most: usize) -> Vec<(Vec3A, f32)> {
    let mut starts: Vec<_> =
        gaussians.chunks(LANES).flat_map(|starts| starts.iter().zip(chances(gaussians, starts))).collect();
    starts.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut peaks = Vec::<(Vec3A, f32)>::new();
    for (gaussian, start_chance) in starts {
        if peaks.len() < most && peaks.iter().all(|peak| gaussian.chance(peak.0) < 0.7 * gaussian.height) {
            let start = (gaussian.direction, start_chance);
            peaks.push(if peaks.len() < climbed { mean_shift(gaussians, start) } else { start });
        }
    }
    peaks.sort_by(|one, other| other.1.total_cmp(&one.1));
    peaks
}

/// Moves a direction and its chance toward the nearest peak.
fn mean_shift(gaussians: &[Gaussian], start: (Vec3A, f32)) -> (Vec3A, f32) {
    let mut direction = start.0;
    for _ in 0..MEAN_SHIFT_STEPS {
        let (mut stiffness, mut pull) = (Mat3A::ZERO, Vec3A::ZERO);
        for gaussian in gaussians {
            let weighted = gaussian.precision * (gaussian.chance(direction) / start.1);
            stiffness += weighted;
            pull += weighted * (gaussian.direction - direction);
        }
        direction = (direction + stiffness.inverse() * pull).normalize_or(direction);
    }
    Some((direction, chance(gaussians, direction))).filter(|peak| peak.1 > start.1).unwrap_or(start)
}
