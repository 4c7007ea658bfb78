//! The low arc or the lob under drag or stepping, many shots at a time.
//!
//! Drag only scales the airspeed, so a shot launched at `u` in a wind `w` is at `A (u - w) + B g + w t`,
//! for two numbers `A(t)` and `B(t)`. It hits when `D = target - w t - B g + A w` is `A u`. Newton's method
//! finds the root of `|D| - A |u|`. With quadratic drag `A` and `B` depend a little on `u`, and are integrated
//! afresh at each step.
//!
//! The root is the first. With `n` the direction of `D` there, `n·D - A |u|` is no more than the gap, and
//! bends one way throughout, as `A` and `B` do. So if it starts above zero and ends falling, it has no earlier root.
//! With quadratic drag, the iteration is also repelled by any root at which the true gap rises. A lob is the last root
//! by the test of `propose::launch::ranging`.

use glam::DVec3;
use multiversion::multiversion;

use super::lanes::{Hits, KernelSettings, LANES, Lanes, Shots, Vectors};
use crate::flight::{BasicForces, Growth, Law, LinearFlight, Weights, linear_drag};
use crate::propose::launch::{falls_away, lob_time};
use crate::roots::POLISH;

/// Newton's method is given up on after this many steps.
const MAX_STEPS: u64 = 12;
/// Runge-Kutta steps: for the first rough guesses, and then the fewest and the most that an answer rests on. A lob takes
/// several times as many.
const ROUGH_STEPS: [u32; 3] = [1, 1, 2];
const FEWEST_STEPS: u32 = 6;
const MOST_STEPS: u32 = 96;
const FOR_A_LOB: u32 = 4;
/// In differences between a coarse result and a fine. The fine one is a fifteenth off, and extrapolation takes away most
/// of that, so this is several times what is left.
const EXTRAPOLATION_ERROR: f64 = 1.0 / 16.0;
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

    /// Adds `factor` times the other.
    #[inline(always)]
    fn add(&mut self, other: &Self, factor: f64) {
        for lane in 0..LANES {
            self.a[lane] += factor * other.a[lane];
            self.b[lane] += factor * other.b[lane];
            self.a_rate[lane] += factor * other.a_rate[lane];
            self.b_rate[lane] += factor * other.b_rate[lane];
        }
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
    /// Infinite unless the drag is quadratic.
    terminal_speed: f64,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(
        settings: &'a KernelSettings,
        shots: &'a Shots,
        hits: &'a mut Hits,
        (pull, wind): (DVec3, DVec3),
        terminal_speed: f64,
    ) -> Self {
        let (mut offsets, speed) = (Vectors::default(), settings.muzzle.speed);
        for lane in 0..LANES {
            let offset = shots.offset(lane, settings.delay);
            let distance = offset.length();
            offsets.set(lane, offset);
            hits.launch_velocities.set(lane, offset * (speed / distance));
            hits.flight_times[lane] = distance / speed;
        }
        if settings.lob {
            hits.flight_times.fill(lob_time(speed, terminal_speed, pull.length()));
            (0..LANES).for_each(|lane| hits.launch_velocities.set(lane, pull * (-speed / pull.length())));
        }
        Self { settings, shots, hits, offsets, pull, wind, terminal_speed }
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
            self.hits.flight_times[lane] =
                if ((closing > 0.0) != self.settings.lob) & (time > 0.0) { time } else { f64::NAN };
            self.hits.launch_velocities.set(lane, toward * (speed / toward.length()) + 0.0);
        }
    }

    #[inline(always)]
    fn is_last(&self, lane: usize, growths: &Growths) -> bool {
        let (speed, gravity, kept) = (self.settings.muzzle.speed, self.pull.length(), growths.a_rate[lane]);
        let upright = -self.hits.launch_velocities.get(lane).dot(self.pull) / (speed * gravity);
        let sideways = self.shots.velocities.get(lane).length() + self.wind.length() * (1.0 - kept);
        falls_away((gravity * growths.b_rate[lane]).min(self.terminal_speed), upright, sideways, speed * kept)
    }

    /// `errors` are how far `growths` may put each shot out.
    #[inline(always)]
    fn judge(&mut self, growths: &Growths, errors: &Lanes, allowed: f64) {
        for (lane, error) in errors.iter().enumerate() {
            let ((toward, rate), launch) =
                (self.toward(lane, growths), self.hits.launch_velocities.get(lane));
            let closing = launch.dot(launch * growths.a_rate[lane] - rate);
            let (closing, is_wanted) = match self.settings.lob {
                true => (-closing, self.is_last(lane, growths)),
                false => (closing, launch.dot(self.offsets.get(lane)) > 0.0),
            };
            let is_wanted = is_wanted & (closing > SLOWEST_CLOSING * launch.length_squared());
            // Where the shot only creeps up on its target, a small miss is a large error in the time.
            let magnified = (SLOW_CLOSING * launch.length_squared() / closing).max(1.0);
            let (time, miss) =
                (self.hits.flight_times[lane], (self.miss(lane, growths).length() + error) * magnified);
            self.hits.found[lane] = is_wanted
                & (toward.length() > self.settings.tolerance)
                & self.settings.admits(self.shots, lane, time, allowed - miss);
        }
    }
}

/// Returns the units of work that it took.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub fn solve_linear(settings: &KernelSettings, flight: &LinearFlight, shots: &Shots, hits: &mut Hits) -> u64 {
    let (mut search, mut growths) =
        (Search::new(settings, shots, hits, (flight.pull(), DVec3::ZERO), f64::INFINITY), Growths::default());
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
    let mut search =
        Search::new(settings, shots, hits, (flight.gravity, flight.wind), flight.terminal_speed());
    let (mut coarse, mut fine, mut work) = (Growths::default(), Growths::default(), 0);
    let times = if settings.lob { FOR_A_LOB } else { 1 };
    for steps in ROUGH_STEPS {
        work += integrate(flight, search.hits, times * steps, &mut coarse);
        search.improve(&coarse);
    }
    let (mut steps, mut errors) = (times * FEWEST_STEPS, [0.0; LANES]);
    work += integrate(flight, search.hits, steps, &mut coarse);
    loop {
        work += integrate(flight, search.hits, 2 * steps, &mut fine);
        let mut wants_more_steps = false;
        for (lane, error) in errors.iter_mut().enumerate() {
            let (miss, flown) = (search.miss(lane, &fine), settings.muzzle.speed * fine.a[lane].abs());
            // The second term is for the difference changing as the rest of the miss is corrected.
            *error = miss.distance(search.miss(lane, &coarse))
                * (EXTRAPOLATION_ERROR + 10.0 * miss.length() / flown);
            wants_more_steps |= *error > (ALLOWED - SETTLED) * settings.tolerance;
        }
        if !wants_more_steps || 2 * steps > MOST_STEPS {
            break;
        }
        search.improve(&fine);
        steps *= 2;
        work += integrate(flight, search.hits, steps, &mut coarse);
    }
    // By Richardson extrapolation, the truth is this many differences from the coarse result, which then stands for it.
    const DIFFERENCES: f64 = 16.0 / 15.0;
    fine.add(&coarse, -1.0);
    coarse.add(&fine, DIFFERENCES);
    search.improve(&coarse);
    for tries in 1.. {
        work += integrate(flight, search.hits, steps, &mut coarse);
        coarse.add(&fine, DIFFERENCES);
        if tries == MAX_STEPS || !search.any_misses_by(&coarse, SETTLED * settings.tolerance) {
            break;
        }
        search.improve(&coarse);
    }
    search.judge(&coarse, &errors, ALLOWED * settings.tolerance);
    work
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
