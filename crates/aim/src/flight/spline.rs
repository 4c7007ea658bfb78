//! The curve through an integrator's steps: a quintic for each, which is more exact than the step is.

use glam::DVec3;

/// A position, a velocity and an acceleration.
pub type Knot = [DVec3; 3];

struct Piece {
    start: f64,
    length: f64,
    /// Of the powers of the fraction of its length.
    terms: [DVec3; 6],
    /// A bound on its acceleration.
    most: f64,
    /// A bound on all the changes of velocity before it, added up.
    turned: f64,
}

/// It stands still after its end.
pub struct Spline {
    pieces: Vec<Piece>,
    end_time: f64,
    end_position: DVec3,
    end_velocity: DVec3,
}

impl Spline {
    pub fn starting_at(position: DVec3, velocity: DVec3) -> Self {
        Self { pieces: Vec::with_capacity(16), end_time: 0.0, end_position: position, end_velocity: velocity }
    }

    pub fn end_time(&self) -> f64 {
        self.end_time
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pieces[..])
    }

    /// Carries it on to `time`, by Hermite interpolation between two knots.
    pub fn push(&mut self, time: f64, [from, to]: [Knot; 2]) {
        let (start, length) = (self.end_time, time - self.end_time);
        if length * length == 0.0 {
            return;
        }
        let (first, second) = (from[1] * length, from[2] * (length * length / 2.0));
        let unmet = [
            to[0] - from[0] - first - second,
            to[1] * length - first - 2.0 * second,
            to[2] * (length * length) - 2.0 * second,
        ];
        let [third, fourth, fifth] = [[10.0, -4.0, 0.5], [-15.0, 7.0, -1.0], [6.0, -3.0, 0.5]]
            .map(|weights| unmet[0] * weights[0] + unmet[1] * weights[1] + unmet[2] * weights[2]);
        // The acceleration is a cubic, which lies within the hull of its Bezier points.
        let inner = [2.0 * (second + third), 2.0 * second + 4.0 * (third + fourth)];
        let most = (inner[0].length().max(inner[1].length()) / (length * length))
            .max(from[2].length())
            .max(to[2].length());
        let turned = self.turned_by(start) + from[1].distance(self.end_velocity);
        let terms = [from[0], first, second, third, fourth, fifth];
        self.pieces.push(Piece { start, length, terms, most, turned });
        (self.end_time, self.end_position, self.end_velocity) = (time, to[0], to[1]);
    }

    /// The index of the last piece that starts by `time`, or else zero.
    fn index_at(&self, time: f64) -> usize {
        self.pieces.partition_point(|piece| piece.start <= time).max(1) - 1
    }

    /// With the fraction of its length.
    fn piece_at(&self, time: f64) -> Option<(&Piece, f64)> {
        let piece = self.pieces.get(self.index_at(time)).filter(|_| time < self.end_time)?;
        Some((piece, (time - piece.start) / piece.length))
    }

    pub fn at(&self, time: f64) -> DVec3 {
        self.piece_at(time).map_or(self.end_position, |(piece, fraction)| {
            piece.terms.iter().rev().fold(DVec3::ZERO, |sum, &term| sum * fraction + term)
        })
    }

    pub fn velocity(&self, time: f64) -> DVec3 {
        self.piece_at(time).map_or(self.end_velocity, |(piece, fraction)| {
            let slopes = (1..6).rev().map(|power| piece.terms[power] * power as f64);
            slopes.fold(DVec3::ZERO, |sum, slope| sum * fraction + slope) / piece.length
        })
    }

    fn turned_by(&self, time: f64) -> f64 {
        let piece = self.pieces.get(self.index_at(time));
        piece.map_or(0.0, |piece| piece.turned + piece.most * (time - piece.start).min(piece.length))
    }

    /// As [`crate::motion::Motion::sag`].
    pub fn sag(&self, from: f64, to: f64) -> f64 {
        let halts = from < self.end_time && self.end_time * (1.0 + 1e-12) < to;
        let turned =
            self.turned_by(to) - self.turned_by(from) + f64::from(halts) * self.end_velocity.length();
        // Within one piece the bound is spread evenly, and otherwise it may all act in the middle.
        let is_even = !halts && self.index_at(from) == self.index_at(to);
        turned * (to - from) / if is_even { 8.0 } else { 4.0 }
    }
}
