//! The chance of a hit as a function of a straight shot's direction, and its peaks.
//!
//! Each guess is hit by one direction, and less and less often by those around it: a gaussian, as wide as the guess's
//! spread and the radii together, seen from the passing shot.

use std::f32::consts::LN_2;

use glam::{DMat3, DVec3, Mat3A, Vec3A};
use multiversion::multiversion;

use super::approach::Approach;
use super::guess::{Guess, Point};
use super::steady;

/// A disc is taken for a gaussian whose variance is this fraction of the square of its radius.
const DISC: f32 = 0.3;
/// Mean shift converges fast, and a peak need only be found to a small part of a radius.
const MEAN_SHIFT_STEPS: usize = 4;
/// Single-precision numbers in the widest vector.
const LANES: usize = 16;

/// At most this many of the best starts are taken to their peaks. A later one seldom overtakes them.
const CLIMBED: usize = 3;
/// Two guns are one if they differ by less than this fraction of the radii, and of their slowness.
const SAME_GUN: f64 = 1e-5;

/// A straight shooter. Its directions are in axes of its own, so that single precision rounds them alike in any game.
pub struct Gun {
    pub approach: Approach,
    up: DVec3,
    /// Rows: ahead, aside and over.
    axes: DMat3,
    longest_flight: f64,
    radii: f64,
}

#[derive(Clone)]
pub struct Gaussian {
    /// Its guess's index.
    pub guess: usize,
    /// How far the shot goes to meet it.
    range: f64,
    direction: Vec3A,
    pub height: f32,
    precision: Mat3A,
    /// What its precision would be with no spread.
    sharpest: f32,
}

/// Where a shot can first meet a path.
struct Meeting {
    time: f64,
    point: DVec3,
    velocity: DVec3,
}

impl Gun {
    pub fn new(approach: Approach, up: DVec3, longest_flight: f64, radii: f64) -> Self {
        let ahead = approach.direction;
        let aside = up.cross(ahead).try_normalize().unwrap_or_else(|| ahead.any_orthonormal_vector());
        let axes = DMat3::from_cols(ahead, aside, ahead.cross(aside)).transpose();
        Self { approach, up, axes, longest_flight, radii }
    }

    /// The gun for another approach. `None` if it is this one turned, as for any straight shot from the same place.
    pub fn moved_to(&self, other: Approach) -> Option<Self> {
        let Approach { origin, slowness, launch_time, .. } = self.approach;
        let is_same = other.origin.distance(origin) <= SAME_GUN * self.radii
            && (other.slowness - slowness).abs() <= SAME_GUN * slowness
            && other.launch_time == launch_time;
        (!is_same).then(|| Self::new(other, self.up, self.longest_flight, self.radii))
    }

    pub fn own(&self, direction: DVec3) -> Vec3A {
        (self.axes * direction).as_vec3a()
    }

    pub fn in_game(&self, direction: Vec3A) -> DVec3 {
        (self.axes.transpose() * direction.as_dvec3()).normalize_or(self.approach.direction)
    }

    fn meeting(&self, guess: &Guess) -> Option<Meeting> {
        let Approach { origin, slowness, launch_time, .. } = self.approach;
        let is_reached = |&(time, point): &Point| {
            time >= launch_time
                && slowness * slowness * point.distance_squared(origin) <= (time - launch_time).powi(2)
        };
        let [from, to] = guess.leg(is_reached);
        let velocity = (to.1 - from.1) / (to.0 - from.0);
        // On that leg, taken back to the launch, it is a quadratic in the flight time.
        let (offset, pace) =
            ((from.1 + velocity * (launch_time - from.0) - origin) * slowness, velocity * slowness);
        let (along, squared) = (offset.dot(pace), offset.length_squared());
        let root = (along * along + (1.0 - pace.length_squared()) * squared).sqrt();
        let flight = if squared > 0.0 { squared / (root - along) } else { 0.0 };
        let time = launch_time + flight;
        // A meeting so brief that it falls between two points is on no leg that was found.
        (flight >= 0.0 && (0.999 * from.0..=launch_time + self.longest_flight).contains(&time))
            .then(|| Meeting { time, point: from.1 + velocity * (time - from.0), velocity })
    }

    pub fn gaussians(&self, guesses: &[Guess]) -> Vec<Gaussian> {
        let mut gaussians = Vec::with_capacity(guesses.len());
        for (index, guess) in guesses.iter().enumerate() {
            let Some(Meeting { time, point, velocity }) = self.meeting(guess) else { continue };
            let (direction, range) = (point - self.approach.origin).normalize_and_length();
            let direction = self.own(if range > 0.0 { direction } else { self.approach.direction });
            let passing = (direction - self.own(velocity * self.approach.slowness)).normalize_or(direction);
            let side = Vec3A::Z.cross(passing).normalize_or(Vec3A::Y);
            for spread in &guess.spreads {
                // In radii.
                let (deviations, far) =
                    ((self.axes * spread.axes * (time / self.radii)).as_mat3(), (range / self.radii) as f32);
                let (mut within, mut precision, mut least) = (1.0, Mat3A::ZERO, f32::MAX);
                for axis in [side, passing.cross(side)] {
                    let variance = (deviations.transpose() * axis).length_squared();
                    // The square of the chance along this axis is about 1 - exp(-x).
                    let x = 1.0 / (2.0 * variance);
                    within *= 1.0 - 1.0 / (1.0 + x * (1.0 + x * (0.5 + x / 5.0)));
                    let sharpness = (far * far / (variance + DISC)).clamp(1e-3, 1e10);
                    precision += outer(axis) * sharpness;
                    least = least.min(sharpness);
                }
                // Without precision along the shot, the opposite direction would hit as well.
                precision += outer(direction) * least;
                let height = (guess.weight * spread.share) as f32 * within.sqrt();
                if height > 0.0 && precision.is_finite() {
                    gaussians.push(Gaussian {
                        guess: index,
                        range,
                        direction,
                        height,
                        precision,
                        sharpest: far * far / DISC,
                    });
                }
            }
        }
        gaussians
    }

    /// The index of the guess that a direction is likeliest to hit, and where the shot is as it passes the guesses.
    pub fn meeting_along(&self, gaussians: &[Gaussian], direction: Vec3A) -> (usize, Point) {
        let (mut likeliest, mut total, mut ranges) = ((0, 0.0), f64::MIN_POSITIVE, 0.0);
        for gaussian in gaussians {
            let chance = f64::from(gaussian.chance(direction));
            likeliest = if chance > likeliest.1 { (gaussian.guess, chance) } else { likeliest };
            (total, ranges) = (total + chance, ranges + chance * gaussian.range);
        }
        let (Approach { origin, slowness, launch_time, .. }, range) = (self.approach, ranges / total);
        (likeliest.0, (launch_time + slowness * range, origin + self.in_game(direction) * range))
    }
}

fn outer(vector: Vec3A) -> Mat3A {
    Mat3A::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Gaussian {
    /// The chance that the target takes this guess and that a shot along `direction` hits it.
    #[inline]
    fn chance(&self, direction: Vec3A) -> f32 {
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

/// As [`chance`], but with the flat top and the steep edge that a ball has where the spread is small. The curve is
/// fitted to the exact one for a spread along one axis.
pub fn true_chance(gaussians: &[Gaussian], direction: Vec3A) -> f64 {
    /// The squared Mahalanobis distance at which the chance is halved: for a wide spread, and for none.
    const HALVED: (f32, f32) = (2.0 * LN_2, 1.0 / DISC);
    let chance = |gaussian: &Gaussian| {
        let off = direction - gaussian.direction;
        let squared = off.dot(gaussian.precision * off).max(0.0);
        let sureness = (squared / (off.length_squared() * gaussian.sharpest)).min(1.0).powi(2);
        let halved = HALVED.0 + (HALVED.1 - HALVED.0) * sureness;
        f64::from(gaussian.height * (-(squared / halved).powf(1.0 + 3.0 * sureness * sureness)).exp2())
    };
    gaussians.iter().map(chance).sum()
}

fn chance(gaussians: &[Gaussian], direction: Vec3A) -> f32 {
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

/// Directions and their merits, best first: the best starts taken to their peaks, and then other starts as they are. No
/// two hit much the same guesses. A merit is a chance, plus what it is worth to stay near the `previous` direction.
pub fn peaks(gaussians: &[Gaussian], previous: Option<Vec3A>, most: usize) -> Vec<(Vec3A, f32)> {
    let mut starts: Vec<_> =
        gaussians.chunks(LANES).flat_map(|starts| starts.iter().zip(chances(gaussians, starts))).collect();
    starts.iter_mut().for_each(|start| start.1 += steady::bonus(previous, start.0.direction, start.1));
    starts.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut peaks = Vec::<(Vec3A, f32)>::new();
    for (gaussian, merit) in starts {
        if peaks.len() < most && peaks.iter().all(|peak| gaussian.chance(peak.0) < 0.7 * gaussian.height) {
            let start = (gaussian.direction, merit);
            peaks.push(if peaks.len() < CLIMBED { mean_shift(gaussians, previous, start) } else { start });
        }
    }
    let kept =
        previous.map(|start| mean_shift(gaussians, previous, (start, merit(gaussians, previous, start))));
    peaks.extend(kept.filter(|kept| kept.1 > 0.0));
    peaks.sort_by(|one, other| other.1.total_cmp(&one.1));
    peaks.truncate(most);
    peaks
}

fn merit(gaussians: &[Gaussian], previous: Option<Vec3A>, direction: Vec3A) -> f32 {
    let chance = chance(gaussians, direction);
    chance + steady::bonus(previous, direction, chance)
}

/// Moves a direction and its merit toward the nearest peak.
fn mean_shift(gaussians: &[Gaussian], previous: Option<Vec3A>, start: (Vec3A, f32)) -> (Vec3A, f32) {
    let mut direction = start.0;
    for _ in 0..MEAN_SHIFT_STEPS {
        let (mut stiffness, mut pull, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for gaussian in gaussians {
            let off = gaussian.direction - direction;
            let toward = gaussian.precision * off;
            let chance = gaussian.at(off.dot(toward));
            stiffness += gaussian.precision * chance;
            pull += toward * chance;
            total += chance;
        }
        if let Some(last) = previous {
            let held = steady::bonus(previous, direction, total) * steady::PRECISION;
            stiffness += Mat3A::IDENTITY * held;
            pull += (steady::followed(last, direction) - direction) * held;
        }
        // Scaled, so that the determinant of a slim chance does not underflow.
        let shift = (stiffness / start.1).inverse() * (pull / start.1);
        direction = (direction + shift).normalize_or(direction);
    }
    let merit = merit(gaussians, previous, direction);
    if merit > start.1 { (direction, merit) } else { start }
}
