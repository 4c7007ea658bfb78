//! Cuts a trail into stretches of steady acceleration.
//!
//! It works on one part of the motion, such as its height, so that a turn does not cut a jump in two.

use std::ops::Range;

use glam::DVec3;

use super::part::Part;
use super::trail::Trail;

/// A sample counts against a stretch by what it adds to the squared error, less this many variances. The stretch
/// ends where a run of them began that adds up to `ALARM`. This is Page's cumulative sum.
const ALLOWANCE: f64 = 2.5;
const ALARM: f64 = 12.0;
/// A run that has not added up to that after so many samples is let stand, so that none is fitted many times over.
const PATIENCE: usize = 64;
/// In variances. A curve must explain this much more than a line does.
const SIGNIFICANT: f64 = 10.0;
/// Of the sum of squares, which is where the digits of a fit run out.
const ROUNDING: f64 = 1e-10;

/// A least-squares parabola.
#[derive(Clone)]
pub struct Stretch<P> {
    pub samples: Range<usize>,
    /// That of its last sample, at which it has this place and velocity.
    pub time: f64,
    place: P,
    pub velocity: P,
    /// Zero unless the samples show one.
    pub acceleration: P,
}

impl<P: Part> Stretch<P> {
    pub fn at(&self, time: f64) -> P {
        let elapsed = time - self.time;
        self.place + (self.velocity + self.acceleration * (elapsed / 2.0)) * elapsed
    }

    pub fn velocity_at(&self, time: f64) -> P {
        self.velocity + self.acceleration * (time - self.time)
    }

    /// The same parabola, for samples that end at `time`.
    fn until(&self, time: f64) -> Self {
        Self { time, place: self.at(time), velocity: self.velocity_at(time), ..self.clone() }
    }

    /// The variance of its place `ahead` seconds after its end, in variances of one sample.
    pub fn leverage(&self, trail: Trail<'_>, ahead: f64) -> f64 {
        let duration = self.time - trail.times[self.samples.start.saturating_sub(1)];
        // By the Legendre polynomials, from the middle.
        let square = (0.5 + ahead / duration).powi(2);
        (1.0 + 12.0 * square + 180.0 * (square - 1.0 / 12.0).powi(2)) / self.samples.len() as f64
    }

    /// The one that fits these samples best.
    pub fn through(
        trail: Trail<'_>,
        samples: Range<usize>,
        part: impl Fn(DVec3) -> P,
        variance: f64,
    ) -> Self {
        let (time, place) = (trail.times[samples.end - 1], trail.positions[samples.end - 1]);
        let mut sums = Sums::default();
        samples
            .clone()
            .for_each(|index| sums.add(trail.times[index] - time, part(trail.positions[index] - place)));
        Self::of_sums(&sums, samples, (time, part(place)), variance)
    }

    /// The `sums` count from this time and place.
    fn of_sums(sums: &Sums<P>, samples: Range<usize>, (time, place): (f64, P), variance: f64) -> Self {
        let [offset, velocity, half] = sums.fit(SIGNIFICANT * variance);
        Self { samples, time, place: place + offset, velocity, acceleration: half * 2.0 }
    }
}

/// Of powers of the time, of those times the place, and of the place's square.
#[derive(Clone, Copy, Default)]
struct Sums<P> {
    times: [f64; 5],
    places: [P; 3],
    squares: f64,
}

impl<P: Part> Sums<P> {
    #[inline(always)]
    fn add(&mut self, time: f64, place: P) {
        let square = time * time;
        let powers = [1.0, time, square, square * time, square * square];
        self.times.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
        self.places.iter_mut().zip(powers).for_each(|(sum, power)| *sum += place * power);
        self.squares += place.length_squared();
    }

    /// By Gram-Schmidt on the constant, the time and its square: the inverse of each one's squared length, and the
    /// places along it. Then the third's part along the second.
    #[inline(always)]
    fn orthogonal(&self) -> ([f64; 3], [P; 3], f64) {
        let ([count, first, second, third, fourth], [plain, by_time, by_square]) = (self.times, self.places);
        let per_count = count.recip();
        let (mean, mean_square) = (first * per_count, second * per_count);
        let (per_spread, shared, along) =
            ((second - first * mean).recip(), third - second * mean, by_time - plain * mean);
        let slope = shared * per_spread;
        let (bend, across) =
            (fourth - second * mean_square - slope * shared, by_square - plain * mean_square - along * slope);
        ([per_count, per_spread, if count > 2.0 { bend.recip() } else { 0.0 }], [plain, along, across], slope)
    }

    /// The best parabola's squared error, for two samples or more.
    #[inline(always)]
    fn error(&self) -> f64 {
        if self.squares == 0.0 {
            return 0.0;
        }
        let (scales, places, _) = self.orthogonal();
        (0..3).fold(self.squares, |error, term| error - places[term].length_squared() * scales[term])
    }

    /// The coefficients, with no curve unless that explains `least`.
    fn fit(&self, least: f64) -> [P; 3] {
        if self.times[0] < 2.0 {
            return [self.places[0], P::default(), P::default()];
        }
        let ([per_count, per_spread, per_bend], [plain, along, across], slope) = self.orthogonal();
        let is_curved = across.length_squared() * per_bend > least + ROUNDING * self.squares;
        let half = if is_curved { across * per_bend } else { P::default() };
        let velocity = along * per_spread - half * slope;
        [(plain - velocity * self.times[1] - half * self.times[2]) * per_count, velocity, half]
    }
}

/// The newest first.
pub fn stretches<P: Part>(trail: Trail<'_>, part: impl Fn(DVec3) -> P, variance: f64) -> Vec<Stretch<P>> {
    let (mut found, mut end) = (Vec::new(), trail.times.len());
    while end > 0 {
        let (mut sums, mut start, mut error, mut excess) = (Sums::default(), end - 1, 0.0, 0.0_f64);
        let (time, place, mut kept) = (trail.times[end - 1], trail.positions[end - 1], Sums::default());
        for index in (0..end).rev() {
            sums.add(trail.times[index] - time, part(trail.positions[index] - place));
            let before = std::mem::replace(&mut error, if end - index > 3 { sums.error() } else { 0.0 });
            let variance = variance + ROUNDING * sums.squares;
            excess = (excess + error - before - ALLOWANCE * variance).max(0.0);
            if excess > ALARM * variance {
                break;
            } else if excess == 0.0 || index == 0 || start - index > PATIENCE {
                (start, kept) = (index, sums);
            }
        }
        found.push(Stretch::of_sums(&kept, start..end, (time, part(place)), variance));
        end = start;
    }
    if let Some([older, newer]) = late_change(trail, &found[0], &part, variance) {
        found.splice(..1, [newer, older]);
    }
    found
}

/// The newest stretch as two, if the target has changed its velocity or its acceleration too lately for a run of
/// errors to show it. The two meet, so a few samples are enough to fit the newer.
fn late_change<P: Part>(
    trail: Trail<'_>,
    whole: &Stretch<P>,
    part: impl Fn(DVec3) -> P,
    variance: f64,
) -> Option<[Stretch<P>; 2]> {
    /// The most samples that the newer can have, and the fewest that the older can.
    const LATEST: usize = 40;
    const FEWEST: usize = 8;
    /// In variances: what a change in one of the two must explain, and a change in both.
    const PENALTIES: [f64; 3] = [10.0, 8.0, 13.0];
    let error =
        |stretch: &Stretch<P>, index: usize| part(trail.positions[index]) - stretch.at(trail.times[index]);
    let squares = |stretch: &Stretch<P>| {
        stretch.samples.clone().map(|index| error(stretch, index).length_squared()).sum::<f64>()
    };
    let (Range { start, end }, mut least) = (whole.samples.clone(), squares(whole));
    let (mut sums, mut best, origin) = (Sums::default(), None, trail.here());
    // Clean samples show a change at once.
    (least > 0.0 && variance > ROUNDING * part(trail.positions[start] - origin).length_squared())
        .then_some(())?;
    for last in start..end.saturating_sub(2) {
        sums.add(trail.times[last] - whole.time, part(trail.positions[last] - origin));
        if last + LATEST < end || last < start + FEWEST {
            continue;
        }
        let older = Stretch::of_sums(&sums, start..last + 1, (whole.time, part(origin)), variance);
        let older_error = sums.error();
        let mut after = Sums::default();
        (last + 1..end)
            .for_each(|index| after.add(trail.times[index] - trail.times[last], error(&older, index)));
        let ([_, _, second, third, fourth], [_, by_time, by_square]) = (after.times, after.places);
        let bend = (by_square * second - by_time * third) / (second * fourth - third * third);
        let changes = [
            (by_time / second, P::default()),
            (P::default(), by_square / fourth),
            ((by_time - bend * third) / second, bend),
        ];
        for ((step, half), penalty) in changes.into_iter().zip(PENALTIES) {
            let total =
                older_error + after.squares - step.dot(by_time) - half.dot(by_square) + penalty * variance;
            if total < least {
                let since = whole.time - trail.times[last];
                let newer = Stretch {
                    samples: last + 1..end,
                    time: whole.time,
                    place: older.place + (step + half * since) * since,
                    velocity: older.velocity + step + half * 2.0 * since,
                    acceleration: older.acceleration + half * 2.0,
                };
                (least, best) = (total, Some([older.until(trail.times[last]), newer]));
            }
        }
    }
    best
}
