//! Estimates whether a turret could be ready to fire at some moment between two probes.

use glam::DVec2;

use super::probe::{Found, Pointing, Probe};
use crate::context::SolveContext;
use crate::mount::{Turret, shortest};
use crate::problem::Launch;
use crate::roots::{Chord, Sample, midpoint};

/// Seconds. The launch is at most about this much later than it could be.
pub const TIME_PRECISION: f64 = 1e-6;
/// Seconds. The moment at which a shot appears or vanishes is found to this.
const EDGE_PRECISION: f64 = 2e-5;
/// Degrees. An aim that strays from its chord by less is as good as straight.
const STRAIGHT: f64 = 0.02;
/// The wait is split into no more strides than this, except around the nearest miss, which bounds the cost of a "no".
const MOST_STRIDES: f64 = 256.0;
/// Seconds. With the barrel a whole turn away, a shot's edge is found to this. Nearer, by the square.
const EDGE_SWING: f64 = 0.05;
/// Seconds. A close pass is probed this finely, which is about the briefest chance that a game can take.
const FLYBY_PRECISION: f64 = 0.02;
/// A pass counts if it comes within this many strides, since a shot meets the target later than it leaves.
const FLYBY_LOOKAHEAD: f64 = 3.0;

/// The launch times that a turret may choose among.
pub struct LaunchWindow<'a> {
    pub context: SolveContext<'a>,
    pub turret: &'a Turret,
    /// The latest launch time worth trying.
    pub horizon: f64,
    /// The shortest stride at which the iterations would last until then.
    pub affordable_stride: f64,
}

impl LaunchWindow<'_> {
    /// A launch time between two probes that must be tried before moving from one to the other.
    /// `nearest` is the least shortfall so far.
    pub fn split_time(&self, nearest: f64, from: &Probe, to: &Probe) -> Option<f64> {
        let length = to.launch_time - from.launch_time;
        let middle = midpoint(from.launch_time, to.launch_time);
        let middle = middle.filter(|_| length > TIME_PRECISION)?;
        let edge_precision = self.edge_precision(from, to);
        let jumps = || from.pointing().zip(to.pointing()).is_some_and(|(from, to)| from.jumps_to(&to));
        if (length > edge_precision && jumps())
            || (length > FLYBY_PRECISION.max(self.affordable_stride)
                && self.flies_by(from.launch_time, to.launch_time))
        {
            return Some(middle);
        }
        match (from.found, to.found) {
            (Found::Shot(from), Found::Shot(to)) => self.split_time_between_shots(&from, &to),
            // The shot appears or vanishes in between, and near there its aim swings fastest.
            (Found::Shot(_), _) | (_, Found::Shot(_)) => Some(middle).filter(|_| length > edge_precision),
            (
                Found::NearMiss { shortfall: before, closing_speed: one, .. },
                Found::NearMiss { shortfall: after, closing_speed: other, .. },
            ) => {
                let finest = if before.min(after) <= nearest { edge_precision } else { self.finest_stride() };
                (length > finest && before + after < 2.0 * one.max(other) * length).then_some(middle)
            }
            _ => None,
        }
    }

    pub fn finest_stride(&self) -> f64 {
        ((self.horizon - self.context.problem.shooter.delay) / MOST_STRIDES).max(self.affordable_stride)
    }

    /// Where a shot appears or vanishes its aim swings as the square root of the time, so the farther
    /// the barrel is from ready, the less exactly that moment matters.
    fn edge_precision(&self, from: &Probe, to: &Probe) -> f64 {
        let lag = from.lag().min(to.lag());
        let affordable = if lag > 0.0 { self.affordable_stride / 4.0 } else { 0.0 };
        (EDGE_SWING * (lag.max(0.0) / self.turret.longest_turn()).powi(2))
            .max(affordable)
            .min(self.finest_stride())
            .max(EDGE_PRECISION)
    }

    /// Whether the target passes the pivot so closely, for how far it moves between two launch times,
    /// that a shot could come and go unseen.
    fn flies_by(&self, from: f64, to: f64) -> bool {
        let (frame, length) = (self.context.launching_at(from), to - from);
        let at = |time: f64| {
            Sample::new(
                time,
                frame.target_at(time) - frame.pivot_after(time),
                frame.muzzle(0.0).radius_after(0.0),
            )
        };
        let (start, end) = (at(0.0), at(FLYBY_LOOKAHEAD * length));
        let moved =
            (start.offset.distance(end.offset) + 2.0 * frame.target_sag(0.0, end.time)) / FLYBY_LOOKAHEAD;
        Chord::new(&start, &end).clearance(0.0) < moved
    }

    fn split_time_between_shots(&self, from: &Pointing, to: &Pointing) -> Option<f64> {
        let (start, length) = (from.aim.launch_time, to.aim.launch_time - from.aim.launch_time);
        let stray = self.stray(from, to);
        // Where the yaw passes the far side, the turn changes direction, and is no straight line.
        let yaw_turned = (to.turning_times.x - from.turning_times.x) * self.turret.yaw_rate;
        let flipped = yaw_turned.abs() > shortest(to.angles.yaw - from.angles.yaw).abs() + 1e-6;
        let ends = [from.turning_times, to.turning_times]
            .map(|times| if flipped { times.with_x(times.x.abs()) } else { times });
        let slack = DVec2::splat(if stray <= STRAIGHT { 0.0 } else { stray }) / self.turret.rates();

        // The barrel can be ready only where four straight lines are all below zero.
        let (mut opens, mut closes) = (0.0_f64, 1.0_f64);
        for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let before = sign * ends[0][axis] - slack[axis] - start;
            let after = sign * ends[1][axis] - slack[axis] - (start + length);
            match (before > 0.0, after > 0.0) {
                (true, true) => return None,
                (true, false) => opens = opens.max(before / (before - after)),
                (false, true) => closes = closes.min(before / (before - after)),
                (false, false) => {}
            }
        }
        if opens > closes || (stray <= STRAIGHT && to.lag() <= 0.0) {
            return None;
        }
        let fraction = if stray <= STRAIGHT {
            opens.midpoint(closes)
        } else if opens >= 1.0 - closes {
            opens - 0.01
        } else {
            closes + 0.01
        };
        Some(
            start
                + length
                    * if (0.05..=0.95).contains(&fraction) && closes - opens < 0.7 { fraction } else { 0.5 },
        )
    }

    /// An estimate, in degrees, of how far the aim strays from its chord between two shots.
    fn stray(&self, from: &Pointing, to: &Pointing) -> f64 {
        let swing = shortest(to.angles.yaw - from.angles.yaw).hypot(to.angles.pitch - from.angles.pitch);
        let impacts = [from.aim.impact_time(), to.aim.impact_time()];
        let sag =
            self.context.launching_at(0.0).target_sag(impacts[0].min(impacts[1]), impacts[0].max(impacts[1]));
        let lever = |shot: &Pointing| {
            let distance =
                self.context.launching_at(shot.aim.launch_time).target_at(shot.aim.flight_time).length();
            distance * shot.angles.pitch.to_radians().cos().max(0.05)
        };
        // Each probe of the slowest shot is a search of its own, so as much caution would use up the iterations.
        let caution =
            if matches!(self.context.problem.projectile.launch, Launch::MinSpeed) { 2.0 } else { 4.0 };
        let swerve = if sag > 0.0 { (caution * sag / lever(from).min(lever(to))).to_degrees() } else { 0.0 };
        swing * (0.2 + 2.0 * swing.to_radians()).min(0.5) + swerve.min(360.0)
    }
}
