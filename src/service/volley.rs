//! `InterceptVolley`.

use glam::DVec3;

use super::store::Service;
use super::unanswered::{Unanswered, reading_work};
use crate::aim::volley::{Hits, KERNEL_WORK, LANES, Shots, Volley};
use crate::aim::{Interrupted, Problem, WorkBudget};
use crate::wire::volley::{PackedRequest, PackedResponse, VECTOR, read_vector};
use crate::wire::{Fields, proto};

/// How a volley went, for the metrics.
pub struct OutcomeCounts {
    pub strategy: proto::Strategy,
    /// By the outcome's number. No shot of a volley has a later outcome than `Invalid`.
    pub outcomes: [u64; proto::Outcome::Invalid as usize + 1],
}

/// Appends the response to `output`, unless it fails.
pub fn answer(
    service: &Service,
    bytes: &[u8],
    work: &WorkBudget<'_>,
    output: &mut Vec<u8>,
) -> Result<OutcomeCounts, Unanswered> {
    work.pay(KERNEL_WORK * (bytes.len() / (2 * VECTOR * LANES)) as u64)?;
    let (mut request, mut fields) = (PackedRequest::default(), Fields(bytes));
    while let Some(undecoded) = request.read_field(&mut fields)? {
        work.pay(1 + reading_work(undecoded))?;
    }
    let (problem, arrays) = request.check(&service.ceilings)?;
    let start = output.len();
    let counts = solve_all(problem, arrays, work, PackedResponse::append_to(output, arrays[1].len()));
    Ok(counts.inspect_err(|_| output.truncate(start))?)
}

fn solve_all(
    problem: Problem<'static>,
    [shooters, targets, velocities]: [&[[u8; VECTOR]]; 3],
    work: &WorkBudget<'_>,
    mut response: PackedResponse<'_>,
) -> Result<OutcomeCounts, Interrupted> {
    let mut counts = OutcomeCounts { strategy: problem.strategy.into(), outcomes: Default::default() };
    let (mut volley, mut shots, mut hits) = (Volley::new(problem), Shots::default(), Hits::default());
    if let [shared] = shooters {
        (0..LANES).for_each(|lane| shots.shooters.set(lane, read_vector(shared)));
    }
    for first in (0..targets.len()).step_by(LANES) {
        let block = first..targets.len().min(first + LANES);
        for (array, lanes) in [
            (shooters, &mut shots.shooters),
            (targets, &mut shots.targets),
            (velocities, &mut shots.velocities),
        ] {
            let given = array.get(block.clone()).unwrap_or_default();
            given.iter().zip(0..LANES).for_each(|(vector, lane)| lanes.set(lane, read_vector(vector)));
        }
        volley.solve_together(&shots, &mut hits);
        for (shot, lane) in block.zip(0..LANES) {
            if !hits.found[lane] {
                let outcome = if shots.is_valid(lane) {
                    (&volley.solve_alone(&shots, lane, &mut hits, work)?).into()
                } else {
                    hits.launch_velocities.set(lane, DVec3::ZERO);
                    hits.flight_times[lane] = 0.0;
                    proto::Outcome::Invalid
                };
                response.set_outcome(shot, outcome);
                counts.outcomes[outcome as usize] += u64::from(outcome != proto::Outcome::Hit);
            }
            response.set_launch(shot, hits.launch_velocities.get(lane), hits.flight_times[lane]);
        }
    }
    counts.outcomes[proto::Outcome::Hit as usize] =
        targets.len() as u64 - counts.outcomes.iter().sum::<u64>();
    Ok(counts)
}
