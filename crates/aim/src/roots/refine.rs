//! Closes in on a root of any function, given a change of sign.

use super::gap::midpoint;

/// The secant method, held inside a bracket.
///
/// It bisects whenever the secant leaves the bracket, or a step fails to halve the one before
/// last (Brent's safeguard). So it is fast on smooth functions, and ends on all.
pub struct Bracket {
    from: f64,
    to: f64,
    positive_at_from: bool,
    /// The last two points, as (argument, value).
    latest: (f64, f64),
    earlier: (f64, f64),
    last_steps: [f64; 2],
}

impl Bracket {
    /// `from` and `to` are (argument, value), in order and with values of opposite signs.
    pub fn new(from: (f64, f64), to: (f64, f64)) -> Self {
        let (latest, earlier) = if from.1.abs() < to.1.abs() { (from, to) } else { (to, from) };
        Self {
            from: from.0,
            to: to.0,
            positive_at_from: from.1 > 0.0,
            latest,
            earlier,
            last_steps: [f64::INFINITY; 2],
        }
    }

    pub fn width(&self) -> f64 {
        self.to - self.from
    }

    /// The argument to try next, unless the bracket cannot narrow.
    pub fn guess(&self) -> Option<f64> {
        let (at, value) = self.latest;
        let step = -value * (at - self.earlier.0) / (value - self.earlier.1);
        let secant = at + step;
        if self.from < secant && secant < self.to && step.abs() < self.last_steps[0] / 2.0 {
            Some(secant)
        } else {
            midpoint(self.from, self.to)
        }
    }

    pub fn record(&mut self, at: f64, value: f64) {
        if (value > 0.0) == self.positive_at_from {
            self.from = at;
        } else {
            self.to = at;
        }
        self.last_steps = [self.last_steps[1], (at - self.latest.0).abs()];
        self.earlier = std::mem::replace(&mut self.latest, (at, value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root_and_tries(function: impl Fn(f64) -> f64) -> (f64, u32) {
        let mut bracket = Bracket::new((0.0, function(0.0)), (10.0, function(10.0)));
        let (mut root, mut tries) = (0.0, 0);
        while let Some(guess) = bracket.guess().filter(|_| function(root).abs() > 1e-12) {
            bracket.record(guess, function(guess));
            (root, tries) = (guess, tries + 1);
        }
        (root, tries)
    }

    #[test]
    fn a_smooth_root_takes_few_tries() {
        let (root, tries) = root_and_tries(|x| x * x - 2.0);
        assert!((root - std::f64::consts::SQRT_2).abs() < 1e-12);
        assert!(tries <= 14, "{tries}");
    }

    #[test]
    fn a_jump_ends_at_the_resolution_of_an_f64() {
        let (root, tries) = root_and_tries(|x| if x < 3.0 { 1e9 } else { -1.0 });
        assert!((root - 3.0).abs() < 1e-14);
        assert!(tries <= 200, "{tries}");
    }
}
