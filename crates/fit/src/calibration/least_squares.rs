//! Nonlinear least squares, by Levenberg-Marquardt with forward differences.

use ndarray::{Array1, Array2};

const MAX_ITERATIONS: usize = 50;
/// A step that gains less than this fraction of the sum of squares is the last.
const CONVERGED: f64 = 1e-6;
/// A fraction of an unknown's scale: about the square root of the residuals' own relative error.
const DIFFERENCE_STEP: f64 = 1e-7;
/// These three are relative to the largest curvature.
const FIRST_DAMPING: f64 = 1e-8;
const MIN_DAMPING: f64 = 1e-15;
const MAX_DAMPING: f64 = 1e2;

#[derive(Clone, Copy)]
pub struct Unknown {
    /// A typical size.
    pub scale: f64,
    pub minimum: f64,
}

/// The residuals come in blocks, each of which depends on only a few of the unknowns.
pub struct Problem<F> {
    pub unknowns: Vec<Unknown>,
    /// For each block, the unknowns to vary. One that is in no block keeps its value.
    pub blocks: Vec<Vec<usize>>,
    /// One block's residuals at the given values, if it has any there.
    pub residuals: F,
}

impl<F: Fn(usize, &[f64]) -> Option<Vec<f64>>> Problem<F> {
    /// A local minimum near `values`, or the best that was reached in [`MAX_ITERATIONS`].
    pub fn minimise(&self, mut values: Vec<f64>) -> Vec<f64> {
        let Some(mut cost) = self.cost(&values) else { return values };
        let mut damping = FIRST_DAMPING;
        for _ in 0..MAX_ITERATIONS {
            let Some((curvature, descent)) = self.normal_equations(&values) else { break };
            let largest = curvature.diag().fold(0.0, |largest: f64, &entry| largest.max(entry));
            let (next, next_cost) = loop {
                let damped = &curvature + Array2::<f64>::eye(values.len()) * (damping * largest);
                let next = self.moved(&values, &solve(damped, descent.clone()));
                match self.cost(&next) {
                    Some(next_cost) if next_cost < cost => break (next, next_cost),
                    _ if damping > MAX_DAMPING => return values,
                    _ => damping *= 100.0,
                }
            };
            let converged = cost - next_cost < CONVERGED * cost;
            (values, cost, damping) = (next, next_cost, (damping / 30.0).max(MIN_DAMPING));
            if converged {
                break;
            }
        }
        values
    }

    fn cost(&self, values: &[f64]) -> Option<f64> {
        let of_block = |block| (self.residuals)(block, values).map(|residuals| dot(&residuals, &residuals));
        (0..self.blocks.len()).map(of_block).sum::<Option<f64>>().filter(|cost| cost.is_finite())
    }

    fn moved(&self, values: &[f64], step: &Array1<f64>) -> Vec<f64> {
        let moves = values.iter().zip(step).zip(&self.unknowns);
        moves.map(|((value, step), unknown)| (value + step * unknown.scale).max(unknown.minimum)).collect()
    }

    /// `JᵀJ` and `-Jᵀr`, with each unknown measured in its scale.
    fn normal_equations(&self, values: &[f64]) -> Option<(Array2<f64>, Array1<f64>)> {
        let (mut curvature, mut descent) = (Array2::zeros([values.len(); 2]), Array1::zeros(values.len()));
        for (block, varied) in self.blocks.iter().enumerate() {
            let here = (self.residuals)(block, values)?;
            let column = |&index: &usize| {
                let mut nudged = values.to_vec();
                nudged[index] += DIFFERENCE_STEP * self.unknowns[index].scale;
                let there = (self.residuals)(block, &nudged)?;
                Some(there.iter().zip(&here).map(|(there, here)| (there - here) / DIFFERENCE_STEP).collect())
            };
            let columns: Vec<Vec<f64>> = varied.iter().map(column).collect::<Option<_>>()?;
            for (&row, one) in varied.iter().zip(&columns) {
                descent[row] -= dot(one, &here);
                for (&column, other) in varied.iter().zip(&columns) {
                    curvature[[row, column]] += dot(one, other);
                }
            }
        }
        // An unknown that is pressed against its minimum sits this step out: the active set.
        for (index, unknown) in self.unknowns.iter().enumerate() {
            if values[index] <= unknown.minimum && descent[index] < 0.0 {
                descent[index] = 0.0;
                curvature.row_mut(index).fill(0.0);
                curvature.column_mut(index).fill(0.0);
            }
        }
        Some((curvature, descent))
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Gaussian elimination, which needs no pivoting for a positive definite matrix.
fn solve(mut matrix: Array2<f64>, mut vector: Array1<f64>) -> Array1<f64> {
    let size = vector.len();
    for pivot in 0..size {
        for row in pivot + 1..size {
            let factor = matrix[[row, pivot]] / matrix[[pivot, pivot]];
            for column in pivot..size {
                matrix[[row, column]] -= factor * matrix[[pivot, column]];
            }
            vector[row] -= factor * vector[pivot];
        }
    }
    for row in (0..size).rev() {
        let known: f64 = (row + 1..size).map(|column| matrix[[row, column]] * vector[column]).sum();
        vector[row] = (vector[row] - known) / matrix[[row, row]];
    }
    vector
}
