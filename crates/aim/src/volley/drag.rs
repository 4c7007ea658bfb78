//! The low arc under drag or stepping, many shots at a time.
//!
//! Drag only scales the airspeed, so a shot launched at `u` in a wind `w` is at `A (u - w) + B g + w t`,
//! for two numbers `A(t)` and `B(t)`. It hits when `D = target - w t - B g + A w` is `A u`. Newton's method
//! finds the root of `|D| - A |u|`. With quadratic drag `A` and `B` depend a little on `u`, and are integrated
//! afresh at each step.
//!
//! The root is the first. With `n` the direction of `D` there, `n·D - A |u|` is no more than the gap, and
//! bends one way throughout, as `A` and `B` do. So if it starts above zero and ends falling, it has no earlier root.
//! With quadratic drag, the iteration is also repelled by any root at which the true gap rises.

use glam::DVec3;
use multiversion::multiversion;

use super::lanes::{Hits, KernelSettings, LANES, Lanes, Shots, Vectors};
use crate::flight::{BasicForces, Growth, Law, LinearFlight, Weights, linear_drag};
use crate::roots::POLISH;

/// Newton's method is given up on after this many steps.
const MAX_STEPS: u64 = 10;
/// Runge-Kutta steps: for the first rough guesses, and then the fewest and the most that an answer rests on.
const ROUGH_STEPS: [u32; 3] = [1, 2, 3];
const FEWEST_STEPS: u32 = 6;
const MOST_STEPS: u32 = 96;
/// In tolerances: the miss at which an integrated shot has settled, and the most that its miss and its error may come to.
const SETTLED: f64 = 0.05;
const ALLOWED: f64 = 0.25;
/// A fraction of the muzzle speed. When a shot closes more slowly, the miss that is allowed shrinks in
/// proportion, to keep the flight time within tolerance.
const SLOW_CLOSING: f64 = 0.3;
/// Below this closing speed, two hits within tolerance can be far apart in time, so the shot is left to the
/// general solver.
const SLOWEST_CLOSING: f64 = 0.03;

#[derive(Default)]
struct Growths {
    a: Lanes,
    b: Lanes,
    a_rate: Lanes,
    b_rate: Lanes,
}

impl Growths {
    #[inline(always)]
    fn set(&mut self, lane: usize, Growth { weights, rates }: Growth) {
        (self.a[lane], self.b[lane]) = (weights.velocity, weights.acceleration);
        (self.a_rate[lane], self.b_rate[lane]) = (rates.velocity, rates.acceleration);
    }
}

/// The launches and the flight times so far are kept in `hits`. A lane that has no hope has NaN for its time.
struct Search<'a> {
    settings: &'a KernelSettings,
    shots: &'a Shots,
    hits: &'a mut Hits,
    offsets: Vectors,
    pull: DVec3,
    wind: DVec3,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(
        settings: &'a KernelSettings,
        shots: &'a Shots,
        hits: &'a mut Hits,
        pull: DVec3,
        wind: DVec3,
    ) -> Self {
        let (mut offsets, speed) = (Vectors::default(), settings.muzzle.speed);
        for lane in 0..LANES {
            let offset = shots.offset(lane, settings.delay);
            let distance = offset.length();
            offsets.set(lane, offset);
            hits.launch_velocities.set(lane, offset * (speed / distance));
            hits.flight_times[lane] = distance / speed;
        }
        Self { settings, shots, hits, offsets, pull, wind }
    }

    /// `D`, and how fast it changes.
    #[inline(always)]
    fn toward(&self, lane: usize, growths: &Growths) -> (DVec3, DVec3) {
        let velocity = self.shots.velocities.get(lane) - self.wind;
        (
            self.offsets.get(lane) + velocity * self.hits.flight_times[lane] - self.pull * growths.b[lane]
                + self.wind * growths.a[lane],
            velocity - self.pull * growths.b_rate[lane] + self.wind * growths.a_rate[lane],
        )
    }

    /// From the shot to the target.
    #[inline(always)]
    fn miss(&self, lane: usize, growths: &Growths) -> DVec3 {
        self.toward(lane, growths).0 - self.hits.launch_velocities.get(lane) * growths.a[lane]
    }

    #[inline(always)]
    fn any_misses_by(&self, growths: &Growths, distance: f64) -> bool {
        (0..LANES)
            .fold(false, |any, lane| any | (self.miss(lane, growths).length_squared() > distance * distance))
    }

    #[inline(always)]
    fn improve(&mut self, growths: &Growths) {
        let speed = self.settings.muzzle.speed;
        for lane in 0..LANES {
            let (toward, rate) = self.toward(lane, growths);
            let distance = toward.length();
            let closing = speed * growths.a_rate[lane] * distance - toward.dot(rate);
            let step = (distance - speed * growths.a[lane]) * distance / closing;
            let (time, toward) = (self.hits.flight_times[lane] + step, toward + rate * step);
            self.hits.flight_times[lane] = if (closing > 0.0) & (time > 0.0) { time } else { f64::NAN };
            self.hits.launch_velocities.set(lane, toward * (speed / toward.length()) + 0.0);
        }
    }

    /// `errors` are how far `growths` may put each shot out.
    #[inline(always)]
    fn judge(&mut self, growths: &Growths, errors: &Lanes, allowed: f64) {
        for (lane, error) in errors.iter().enumerate() {
            let ((toward, rate), launch) =
                (self.toward(lane, growths), self.hits.launch_velocities.get(lane));
            let closing = launch.dot(launch * growths.a_rate[lane] - rate);
            let is_first = (launch.dot(self.offsets.get(lane)) > 0.0)
                & (closing > SLOWEST_CLOSING * launch.length_squared());
            // Where the shot only creeps up on its target, a small miss is a large error in the time.
            let magnified = (SLOW_CLOSING * launch.length_squared() / closing).max(1.0);
            let (time, miss) =
                (self.hits.flight_times[lane], (self.miss(lane, growths).length() + error) * magnified);
            self.hits.found[lane] = is_first
                & (toward.length() > self.settings.tolerance)
                & self.settings.admits(self.shots, lane, time, allowed - miss);
        }
    }
}

/// Returns the units of work that it took.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub fn solve_linear(settings: &KernelSettings, flight: &LinearFlight, shots: &Shots, hits: &mut Hits) -> u64 {
    let (mut search, mut growths) =
        (Search::new(settings, shots, hits, flight.pull(), DVec3::ZERO), Growths::default());
    let (allowed, mut steps) = (settings.tolerance * POLISH, 0);
    loop {
        let times = &search.hits.flight_times;
        match &flight.law {
            Law::Stepped(stepped) => {
                for (lane, &time) in times.iter().enumerate() {
                    growths.set(lane, stepped.growth(time));
                }
            }
            Law::LinearDrag(drag) => {
                for (lane, &time) in times.iter().enumerate() {
                    growths.set(lane, linear_drag::growth(*drag, time));
                }
            }
            Law::Vacuum => unreachable!("a vacuum has its own kernel"),
        }
        steps += 1;
        if steps == MAX_STEPS || !search.any_misses_by(&growths, allowed / 2.0) {
            search.judge(&growths, &[0.0; LANES], allowed);
            return steps * LANES as u64 / 4;
        }
        search.improve(&growths);
    }
}

/// Returns the units of work that it took.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub fn solve_quadratic(
    settings: &KernelSettings,
    flight: &BasicForces,
    shots: &Shots,
    hits: &mut Hits,
) -> u64 {
    let mut search = Search::new(settings, shots, hits, flight.gravity, flight.wind);
    let (mut coarse, mut fine, mut work) = (Growths::default(), Growths::default(), 0);
    for steps in ROUGH_STEPS {
        work += integrate(flight, search.hits, steps, &mut coarse);
        search.improve(&coarse);
    }
    let mut steps = FEWEST_STEPS;
    loop {
        for tries in 1.. {
            work += integrate(flight, search.hits, steps, &mut coarse);
            if tries == MAX_STEPS || !search.any_misses_by(&coarse, SETTLED * settings.tolerance) {
                break;
            }
            search.improve(&coarse);
        }
        work += integrate(flight, search.hits, 2 * steps, &mut fine);
        let (mut errors, mut wants_more_steps) = ([0.0; LANES], false);
        for (lane, error) in errors.iter_mut().enumerate() {
            // By Richardson's estimate, the fine result's error is a fifteenth of the difference. This allows
            // nearly four times that.
            *error = search.miss(lane, &fine).distance(search.miss(lane, &coarse)) / 4.0;
            wants_more_steps |= 5.0 * *error > (ALLOWED - SETTLED) * settings.tolerance;
        }
        steps *= 2;
        if !wants_more_steps || 2 * steps > MOST_STEPS {
            search.judge(&fine, &errors, ALLOWED * settings.tolerance);
            return work;
        }
        search.improve(&fine);
    }
}

/// The classic Runge-Kutta method on `A` and `B`, up to each lane's flight time. Returns its units of work.
#[inline(always)]
fn integrate(flight: &BasicForces, hits: &Hits, steps: u32, growths: &mut Growths) -> u64 {
    let (mut squared, mut along, mut lengths) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    let (fall, per_step) = (flight.gravity.length_squared(), f64::from(steps).recip());
    for lane in 0..LANES {
        let airspeed = hits.launch_velocities.get(lane) - flight.wind;
        (squared[lane], along[lane]) = (airspeed.length_squared(), 2.0 * airspeed.dot(flight.gravity));
        lengths[lane] = hits.flight_times[lane] * per_step;
        growths.set(
            lane,
            Growth {
                weights: Weights { velocity: 0.0, acceleration: 0.0 },
                rates: Weights { velocity: 1.0, acceleration: 0.0 },
            },
        );
    }
    // Each stage runs over all the lanes before the next, so that they share the wait for a square root.
    const STAGES: [(f64, f64); 4] = [(1.0 / 6.0, 0.5), (1.0 / 3.0, 0.5), (1.0 / 3.0, 1.0), (1.0 / 6.0, 0.0)];
    for _ in 0..steps {
        let (start_a, start_b) = (growths.a_rate, growths.b_rate);
        let (mut trial_a, mut trial_b) = (start_a, start_b);
        for (weight, ahead) in STAGES {
            for lane in 0..LANES {
                let (a, b, length) = (trial_a[lane], trial_b[lane], lengths[lane]);
                let airspeed = ((squared[lane] * a + along[lane] * b) * a + fall * b * b).abs().sqrt();
                let drag = flight.linear + flight.quadratic * airspeed;
                let (change_a, change_b) = (-drag * a * length, (1.0 - drag * b) * length);
                growths.a[lane] += weight * length * a;
                growths.b[lane] += weight * length * b;
                growths.a_rate[lane] += weight * change_a;
                growths.b_rate[lane] += weight * change_b;
                (trial_a[lane], trial_b[lane]) =
                    (start_a[lane] + ahead * change_a, start_b[lane] + ahead * change_b);
            }
        }
    }
    u64::from(steps) * LANES as u64 / 8
}
