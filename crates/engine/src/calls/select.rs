//! `SelectTarget`.

use leadshot_aim::{self as aim, Solution, WorkBudget};

use super::scope::Scope;
use super::surroundings::{RequestScene, SharedSurroundings};
use super::unanswered::{Unanswered, reading_work};
use crate::library::Library;
use crate::wire::{cap, element_limits, proto, selection};

/// Units of work in setting up one candidate.
const CANDIDATE_WORK: u64 = 8;

/// Answers an encoded `SelectTargetRequest`.
pub fn select_target(
    library: &Library,
    bytes: &[u8],
    work: &WorkBudget<'_>,
) -> Result<Option<(usize, Solution)>, Unanswered> {
    work.pay(reading_work(bytes.len()))?;
    let mut request = proto::SelectTargetRequest::default();
    element_limits::decode(bytes, &library.ceilings, &mut request)?;
    let template = selection::template(request.request.as_ref())?;
    let (sight, preference) = (
        selection::sight(request.sight_range, request.facing, request.field_of_view)?,
        selection::preference(request.preference)?,
    );
    work.pay(CANDIDATE_WORK * request.candidates.len() as u64)?;
    let nothing_shared = SharedSurroundings::default();
    let scene = RequestScene::new(template, &nothing_shared, library, work)?;
    let view = scene.view().map_err(|refusal| refusal.within("request"))?;
    let scope = Scope { library, tracks: None, work };
    let candidates = selection::candidates(template, &request.candidates, view, &library.ceilings, &scope)?;
    let selected = aim::select(&candidates, &sight, preference, work)?;
    if let Some((index, solution)) = &selected {
        cap::check(solution, || ["request.projectile".to_owned(), format!("candidates[{index}]")])?;
    }
    Ok(selected)
}
