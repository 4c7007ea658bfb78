//! `AssignTargetsRequest` and its response.

use std::mem::discriminant;
use std::sync::Arc;

use leadshot_aim::assign::{Candidate, Gunner};
use leadshot_aim::scene::Scene;
use leadshot_aim::{MotionKind, Solution, Target};

use super::catalog::Catalog;
use super::ceilings::Ceilings;
use super::encoding::Sink;
use super::error::Reason;
use super::proto::number::assign_targets_response as response;
use super::refusal::Refusal;
use super::{check, proto, request, selection, target};

/// The candidates, and the index of the first of each kind. A request that suits one of a kind suits them all.
pub fn candidates(
    given: &[proto::Candidate],
    ceilings: &Ceilings,
    catalog: &dyn Catalog,
) -> Result<(Vec<Candidate>, Vec<usize>), Refusal> {
    let mut candidates = check::each(given, "candidates", |given| {
        let target = target::target(check::required(given.target.as_ref(), "target")?, ceilings, catalog);
        Ok(Candidate {
            target: target.map_err(|refusal| refusal.within("target"))?,
            kind: 0,
            health: check::number(given.health.unwrap_or(1.0), "health")?,
            priority: check::non_negative(given.priority.unwrap_or(1.0), "priority")?,
        })
    })?;
    let kind_of = |target: &Target| {
        (discriminant(&target.motion), target.bounding_radius() > 0.0, target.hitboxes.is_empty())
    };
    let mut kinds = Vec::new();
    for (index, Candidate { target, kind, .. }) in candidates.iter_mut().enumerate() {
        *kind = kinds.iter().position(|&(known, _)| known == kind_of(target)).unwrap_or_else(|| {
            kinds.push((kind_of(target), index));
            kinds.len() - 1
        });
    }
    align_tracks(&mut candidates);
    Ok((candidates, kinds.into_iter().map(|(_, first)| first).collect()))
}

/// Time zero is the newest sample of any track.
fn align_tracks(candidates: &mut [Candidate]) {
    let clock = |candidate: &Candidate| match &candidate.target.motion {
        MotionKind::History(history) => history.clock,
        _ => None,
    };
    let newest = candidates.iter().filter_map(clock).fold(f64::MIN, f64::max);
    for candidate in candidates {
        if let Some(clock) = clock(candidate).filter(|&clock| clock < newest)
            && let MotionKind::History(history) = &mut candidate.target.motion
        {
            Arc::make_mut(history).age = newest - clock;
        }
    }
}

/// `scene` is its request's, or else the shared one. Paths in refusals start inside the gunner.
pub fn gunner(
    given: &proto::Gunner,
    scene: Option<Arc<Scene>>,
    (candidates, kinds): (&[Candidate], &[usize]),
    ceilings: &Ceilings,
) -> Result<Gunner, Refusal> {
    let template = selection::template(given.request.as_ref())?;
    let problem = |target| {
        request::problem(template, (target, true), None, ceilings)
            .map_err(|refusal| refusal.within("request"))
    };
    // With a plain target first, so that whatever is refused after that is a candidate's doing.
    let plain = problem(target::at_origin(1.0))?;
    let of_kind = |&index: &usize| {
        let unsuited = |refusal| {
            Refusal::conflict("request", format_args!("does not suit candidates[{index}]: {refusal}"))
        };
        let mut stand_in = problem(candidates[index].target.clone()).map_err(unsuited)?;
        // Only whether it has any matters now, and every gunner keeps a copy.
        stand_in.target.hitboxes.truncate(1);
        stand_in.target.hitboxes.shrink_to_fit();
        Ok(stand_in)
    };
    let mut ignored = template.ignore_obstacles.clone();
    ignored.sort_unstable();
    Ok(Gunner {
        problems: if kinds.is_empty() {
            vec![plain]
        } else {
            kinds.iter().map(of_kind).collect::<Result<_, Refusal>>()?
        },
        scene,
        ignored,
        damage: check::non_negative(given.damage.unwrap_or(1.0), "damage")?,
        sight: selection::sight(given.sight_range, given.facing, given.field_of_view)?,
        is_spotted: given.spotted,
    })
}

pub fn too_many_pairs(ceilings: &Ceilings) -> Refusal {
    let complaint = format_args!(
        "have more candidates in range, in all, than the ceiling of {} (--max-pairs): give them a sight_range",
        ceilings.max_pairs
    );
    Refusal::new(Reason::AboveCeiling, "gunners", complaint)
}

/// Appends one gunner's part of an `AssignTargetsResponse`.
pub fn write(assignment: &Option<(usize, Solution)>, output: &mut Vec<u8>) {
    output.message(response::ASSIGNMENTS, assignment);
}
