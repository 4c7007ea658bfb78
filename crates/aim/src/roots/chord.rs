//! The gap between two samples if everything moved in straight lines.
//!
//! That gap is convex and has a closed form, and the true one is within [`super::Gap::sag`] of it.
//! So two samples can prove that no root lies between them, with no derivative and across corners.

use glam::DVec3;

use super::gap::Sample;

pub struct Chord<'a> {
    from: &'a Sample,
    to: &'a Sample,
    shift: DVec3,
    growth: f64,
}

impl<'a> Chord<'a> {
    pub fn new(from: &'a Sample, to: &'a Sample) -> Self {
        Self { from, to, shift: to.offset - from.offset, growth: to.reach - from.reach }
    }

    fn time_at(&self, fraction: f64) -> f64 {
        self.from.time + (self.to.time - self.from.time) * fraction
    }

    /// The fraction of the way at which the line passes nearest to the origin, and how near.
    fn perigee(&self) -> (f64, f64) {
        let fraction = -self.from.offset.dot(self.shift) / self.shift.length_squared();
        (fraction, (self.from.offset + self.shift * fraction).length())
    }

    /// The time and the value of the smallest gap.
    pub fn lowest(&self) -> (f64, f64) {
        let end = if self.from.gap <= self.to.gap { self.from } else { self.to };
        let excess = self.shift.length_squared() - self.growth * self.growth;
        if excess <= 0.0 {
            // The radius changes faster than the point moves, so the gap is monotonic.
            return (end.time, end.gap);
        }
        let (perigee, distance) = self.perigee();
        let fraction = perigee + self.growth * distance / (self.shift.length() * excess.sqrt());
        if fraction > 0.0 && fraction < 1.0 {
            let offset = self.from.offset + self.shift * fraction;
            (self.time_at(fraction), offset.length() - (self.from.reach + self.growth * fraction))
        } else {
            (end.time, end.gap)
        }
    }

    /// A lower bound on the size of the true gap; zero or less if it might have a root.
    pub fn clearance(&self, sag: f64) -> f64 {
        let depth = -self.from.gap.max(self.to.gap);
        if depth >= 0.0 { depth - sag } else { self.lowest().1 - sag }
    }

    /// The times strictly between the two samples at which the gap equals `level`, in order.
    pub fn times_at(&self, level: f64) -> impl Iterator<Item = f64> {
        let radius = self.from.reach + level;
        let distance = self.from.offset.length();
        let squared = polycool::Poly::new([
            (distance - radius) * (distance + radius),
            2.0 * (self.from.offset.dot(self.shift) - radius * self.growth),
            self.shift.length_squared() - self.growth * self.growth,
        ]);
        squared
            .roots()
            .into_iter()
            // Squaring also admits a negative radius.
            .filter(move |fraction| radius + self.growth * fraction >= 0.0)
            .map(|fraction| self.time_at(fraction))
            .filter(|&time| self.from.time < time && time < self.to.time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A point passes 3 from the origin while the radius grows from 1 to 2.
    fn flyby() -> (Sample, Sample) {
        let from = Sample::new(0.0, DVec3::new(-10.0, 3.0, 0.0), 1.0);
        (from, Sample::new(2.0, DVec3::new(10.0, 3.0, 0.0), 2.0))
    }

    fn gap_at(time: f64) -> f64 {
        (10.0 * time - 10.0).hypot(3.0) - (1.0 + time / 2.0)
    }

    #[test]
    fn the_lowest_point_matches_a_scan() {
        let (from, to) = flyby();
        let (time, gap) = Chord::new(&from, &to).lowest();
        let scanned = (0..=20_000).map(|i| gap_at(f64::from(i) / 1e4)).fold(f64::MAX, f64::min);
        assert!((gap - scanned).abs() < 1e-6 && (gap - gap_at(time)).abs() < 1e-12);
    }

    #[test]
    fn a_level_is_met_on_the_way_in_and_on_the_way_out() {
        let (from, to) = flyby();
        let chord = Chord::new(&from, &to);
        let times: Vec<_> = chord.times_at(4.0).collect();
        assert_eq!(times.len(), 2);
        assert!(times.iter().all(|&time| (gap_at(time) - 4.0).abs() < 1e-12));
        assert_eq!(chord.times_at(-8.0).count(), 0);
    }
}
