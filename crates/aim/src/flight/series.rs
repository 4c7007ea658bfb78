//! One long step of a shot that coasts under quadratic drag, by Taylor series.
//!
//! Drag only ever scales the airspeed, so that is `(v + g G) / E`, where `G' = E` and
//! `E' = linear E + quadratic |v + g G|`. Those are two numbers and not two vectors, and are smooth
//! for about as long as gravity would take to stop the shot. So a step can be several times as long
//! as a Runge-Kutta step of the same cost and error.

use glam::DVec3;

/// The last power kept. `for_each_term` spells out the terms below it.
const ORDER: usize = 12;

/// Seven-point Gauss-Legendre on 0 to 1, and then the end itself.
const NODES: [f64; 8] = [
    0.025_446_043_828_620_736,
    0.129_234_407_200_302_77,
    0.297_077_424_311_301_4,
    0.5,
    0.702_922_575_688_698_5,
    0.870_765_592_799_697_2,
    0.974_553_956_171_379_3,
    1.0,
];
const WEIGHTS: [f64; 8] = [
    0.064_742_483_084_434_85,
    0.139_852_695_744_638_32,
    0.190_915_025_252_559_46,
    0.208_979_591_836_734_7,
    0.190_915_025_252_559_46,
    0.139_852_695_744_638_32,
    0.064_742_483_084_434_85,
    0.0,
];

/// The coefficients of `E` and `G`.
pub struct Series {
    e: [f64; ORDER + 1],
    g: [f64; ORDER + 1],
}

/// What the first airspeed and gravity each contribute.
#[derive(Clone, Copy)]
pub struct Contributions {
    pub airspeed: f64,
    pub gravity: f64,
}

/// Written out term by term, since the compiler does not unroll loops of growing length.
macro_rules! for_each_term {
    ($n:ident, $body:block) => {
        for_each_term!($n, $body, 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($n:ident, $body:block, $($term:literal)*) => {
        $({ let $n: usize = $term; $body })*
    };
}

impl Series {
    /// `airspeed` is not zero.
    #[inline]
    pub fn new(airspeed: DVec3, gravity: DVec3, linear: f64, quadratic: f64) -> Self {
        let (along, pull) = (airspeed.dot(gravity), gravity.length_squared());
        let [mut e, mut g, mut root] = [[0.0; ORDER + 1]; 3];
        root[0] = airspeed.length();
        (e[0], e[1], g[1]) = (1.0, linear + quadratic * root[0], 1.0);
        let per_speed = 1.0 / root[0];
        for_each_term!(n, {
            // Half of a square's nth coefficient, without its constant term's part.
            let half_square = |series: &[f64; ORDER + 1]| {
                let middle = if n.is_multiple_of(2) { series[n / 2] * series[n / 2] / 2.0 } else { -0.0 };
                (1..n.div_ceil(2)).rev().fold(middle, |sum, i| sum + series[i] * series[n - i])
            };
            root[n] = (along * g[n] + pull * half_square(&g) - half_square(&root)) * per_speed;
            let fraction = 1.0 / (n + 1) as f64;
            (e[n + 1], g[n + 1]) =
                (linear * fraction * e[n] + quadratic * fraction * root[n], e[n] * fraction);
        });
        Self { e, g }
    }

    /// The longest step, up to `limit`, that leaves the airspeed right to this fraction of itself.
    #[inline]
    pub fn longest_step(&self, limit: f64, error: f64) -> f64 {
        // Two terms, since either can vanish by chance.
        let last = (self.e[ORDER].abs() * limit + self.e[ORDER - 1].abs()) * limit.powi(ORDER as i32 - 1);
        if last <= error {
            return limit;
        }
        // A number's bits are nearly its logarithm, which makes this the eleventh root, or a little less.
        let (fraction, one) = ((error / last).max(0.0).to_bits(), 1_f64.to_bits());
        0.93 * limit * f64::from_bits(one - (one - fraction) / (ORDER as u64 - 1))
    }

    /// The parts in the distance moved, and in the airspeed at the end.
    #[inline]
    pub fn after(&self, time: f64) -> (Contributions, Contributions) {
        let times = NODES.map(|node| node * time);
        let (mut e, mut g) = ([self.e[ORDER]; 8], [self.g[ORDER]; 8]);
        for n in (0..ORDER).rev() {
            for node in 0..8 {
                e[node] = e[node] * times[node] + self.e[n];
                g[node] = g[node] * times[node] + self.g[n];
            }
        }
        let kept = e.map(f64::recip);
        let mut moved = Contributions { airspeed: 0.0, gravity: 0.0 };
        for node in 0..7 {
            moved.airspeed += WEIGHTS[node] * time * kept[node];
            moved.gravity += WEIGHTS[node] * time * kept[node] * g[node];
        }
        (moved, Contributions { airspeed: kept[7], gravity: g[7] * kept[7] })
    }
}
