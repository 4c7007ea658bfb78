//! Compass search: improves a point on a surface by steps along its axes, for a merit that has no slope.

use arrayvec::ArrayVec;
use glam::DVec3;

/// The most moves along one axis at each step size.
const MOVES: u32 = 2;

/// Takes each of `steps` in turn, along the unit vectors that `axes` gives for the best so far.
/// `better` tries a shift from that, and gives the result if it is an improvement.
pub fn compass_search<T>(
    best: &mut T,
    steps: impl IntoIterator<Item = f64>,
    axes: impl Fn(&T) -> ArrayVec<DVec3, 2>,
    mut better: impl FnMut(&T, DVec3) -> Option<T>,
) {
    for step in steps {
        for axis in axes(best) {
            for shift in [axis * step, -axis * step] {
                let mut moves = 0;
                while let Some(next) = (moves < MOVES).then(|| better(best, shift)).flatten() {
                    (*best, moves) = (next, moves + 1);
                }
                if moves > 0 {
                    break;
                }
            }
        }
    }
}
