//! Ray differentials: how a shot changes as its aim point moves, to the first order.
//!
//! They come from solving for three points beside the first, so they hold for any launch, flight and mount.

use glam::{DVec3, DVec4};

use super::trials::Trials;
use crate::budget::SearchStop;
use crate::context::{Aim, SolveContext};
use crate::fly::Ray;

/// A point in space and a time, as a linear function of the aim point's offset.
#[derive(Clone, Copy)]
pub struct Linear {
    at_zero: DVec4,
    slopes: [DVec4; 3],
}

impl Linear {
    #[inline]
    pub fn at(&self, offset: DVec3) -> DVec4 {
        self.at_zero + self.slopes[0] * offset.x + self.slopes[1] * offset.y + self.slopes[2] * offset.z
    }
}

pub struct Differentials<'a> {
    pub base: Ray<'a>,
    offset: DVec3,
    /// For each axis: the step, and the shot at the point that far along. At the very edge of range there may be none.
    beside: [Option<(f64, Ray<'a>)>; 3],
}

impl<'a> Differentials<'a> {
    /// About the shot `aim` at `offset` from the `anchor`, for offsets that differ by about `size`.
    pub fn new(
        trials: &mut Trials<'_, 'a>,
        anchor: SolveContext<'a>,
        offset: DVec3,
        aim: Aim,
        size: f64,
    ) -> Result<Self, SearchStop> {
        /// In sizes. The short steps are for when the long ones leave the range.
        const STEPS: [f64; 4] = [0.2, -0.2, 0.02, -0.02];
        let mut beside = [None, None, None];
        for (axis, found) in DVec3::AXES.into_iter().zip(&mut beside) {
            // In a plane, a step along the normal changes no shot.
            let axis = anchor.problem.plane.as_ref().map_or(axis, |plane| plane.project(axis));
            for step in STEPS.map(|step| step * size).into_iter().filter(|_| axis != DVec3::ZERO) {
                let point = anchor.offset_by(offset + axis * step);
                if let Some(aim) = trials.propose(point)?.shot() {
                    *found = Some((step, Ray::new(point, aim)));
                    break;
                }
            }
        }
        Ok(Self { base: Ray::new(anchor.offset_by(offset), aim), offset, beside })
    }

    pub fn of(&self, measure: impl Fn(&Ray<'a>) -> DVec4) -> Linear {
        let value = measure(&self.base);
        let slopes = self
            .beside
            .each_ref()
            .map(|beside| beside.as_ref().map_or(DVec4::ZERO, |(step, ray)| (measure(ray) - value) / *step));
        Linear { at_zero: Linear { at_zero: value, slopes }.at(-self.offset), slopes }
    }
}
