//! A linear regression of where a target goes on how it has just moved.
//!
//! No remembered moment is quite like the present. The regression tells how their futures should differ for that.

use glam::{Mat3, Vec3, Vec3A};

use super::moment::{LAGS, Moment};
use super::scale::Scale;
use super::views::View;
use crate::model::component::{KNOTS, LEGS};

const TERMS: usize = LAGS.len() - 1;
/// Seconds. With nothing learnt, a difference in velocity is taken to last about this long.
const MATCHING: f32 = 0.2;
/// The weights are drawn toward that as if by this many moments at the scale's speed.
const RIDGE: f32 = 0.3;
/// Later passes discount errors of over this fraction of that speed, so that it follows the mode and not the mean.
const PASSES: usize = 3;
const OUTLIER: f32 = 0.3;
/// Few lives last long enough to show the later knots, which take the weights of the last of these.
const FITTED_KNOTS: usize = LEGS - 2;

/// For each knot, the weights of the moment's velocities. Ahead, aside and up are separate regressions, in lanes.
#[derive(Clone, Copy)]
pub struct Trend([[Vec3A; TERMS]; LEGS]);

impl Default for Trend {
    fn default() -> Self {
        let shares = [0.7, 0.15, 0.15, 0.0, 0.0, 0.0, 0.0];
        Self(KNOTS.map(|time| shares.map(|share| Vec3A::splat(share * time * MATCHING / (time + MATCHING)))))
    }
}

impl Trend {
    pub fn fit<'a>(moments: impl Iterator<Item = &'a Moment>, scale: &Scale) -> Self {
        let in_own_axes = |moment: &Moment| {
            let axes = View::Own.axes(moment, scale) / scale.speed;
            let turned = |vector: Vec3| Vec3A::from(axes * vector);
            (moment.velocities.map(turned), moment.future.map(turned))
        };
        let cases: Vec<_> =
            moments.filter(|moment| usize::from(moment.known) >= FITTED_KNOTS).map(in_own_axes).collect();
        let mut trend = Self::default();
        for (knot, weights) in trend.0.iter_mut().enumerate().take(FITTED_KNOTS) {
            let prior = *weights;
            for pass in 0..PASSES {
                let mut system = [[Vec3A::ZERO; TERMS + 1]; TERMS];
                for (term, row) in system.iter_mut().enumerate() {
                    (row[term], row[TERMS]) = (Vec3A::splat(RIDGE), prior[term] * RIDGE);
                }
                for (velocities, future) in &cases {
                    let error =
                        (future[knot] - weighted(weights, velocities)).length() / (KNOTS[knot] * OUTLIER);
                    let weight = if pass == 0 { 1.0 } else { 1.0 / (1.0 + error * error) };
                    for (row, velocity) in system.iter_mut().zip(velocities) {
                        let terms = velocities.iter().chain([&future[knot]]);
                        row.iter_mut().zip(terms).for_each(|(sum, term)| *sum += *velocity * weight * *term);
                    }
                }
                *weights = Some(solved(system))
                    .filter(|solved| solved.iter().all(|weight| weight.is_finite()))
                    .unwrap_or(prior);
            }
        }
        let last = trend.0[FITTED_KNOTS - 1];
        trend.0[FITTED_KNOTS..].fill(last);
        trend
    }

    /// What it expects of a moment, turned by `turn` from the game's axes.
    pub fn expect(&self, moment: &Moment, scale: &Scale, turn: Mat3) -> [Vec3; LEGS] {
        let axes = View::Own.axes(moment, scale);
        let (velocities, back) =
            (moment.velocities.map(|velocity| Vec3A::from(axes * velocity)), turn * axes.transpose());
        self.0.map(|weights| back * Vec3::from(weighted(&weights, &velocities)))
    }
}

fn weighted(weights: &[Vec3A; TERMS], velocities: &[Vec3A; TERMS]) -> Vec3A {
    weights.iter().zip(velocities).map(|(weight, velocity)| *weight * *velocity).sum()
}

/// By Gauss-Jordan elimination, which needs no pivoting as the ridge keeps the system positive definite.
fn solved(mut system: [[Vec3A; TERMS + 1]; TERMS]) -> [Vec3A; TERMS] {
    for pivot in 0..TERMS {
        let unit = system[pivot].map(|term| term / system[pivot][pivot]);
        for row in &mut system {
            *row = std::array::from_fn(|term| row[term] - unit[term] * row[pivot]);
        }
        system[pivot] = unit;
    }
    system.map(|row| row[TERMS])
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::track::Trail;

    /// Of a target that runs at this velocity, and then goes on at `kept` of it.
    fn moment(velocity: Vec3, kept: f32) -> Moment {
        let positions = [-2.0 * velocity.as_dvec3(), DVec3::ZERO];
        let future = KNOTS.map(|time| velocity * kept * time);
        Moment {
            future,
            known: LEGS as u8,
            ..Moment::new(Trail { times: &[-2.0, 0.0], positions: &positions })
        }
    }

    #[test]
    fn it_follows_what_most_targets_do() {
        let turns_back = |index: u16| if index.is_multiple_of(5) { -1.0 } else { 1.0 };
        let velocity = |index: u16| Vec3::X.rotate_z(index.into()) * f32::from(3 + index % 7);
        let moments: Vec<_> = (0..200).map(|index| moment(velocity(index), turns_back(index))).collect();
        let scale = Scale::of(moments.iter(), Some(DVec3::Z)).unwrap();
        let expected =
            Trend::fit(moments.iter(), &scale).expect(&moment(Vec3::Y * 5.0, 0.0), &scale, Mat3::IDENTITY);
        assert!(expected[3].distance(Vec3::Y * 5.0 * KNOTS[3]) < 0.2, "{expected:?}");
    }
}
