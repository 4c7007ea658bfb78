//! `Intercept`, and each item of a batch.

use leadshot_aim::{self as aim, Solution, WorkBudget};

use super::scope::Scope;
use super::surroundings::{RequestScene, SharedSurroundings};
use super::unanswered::{Unanswered, reading_work};
use crate::library::Library;
use crate::tracks::Tracks;
use crate::wire::{Refusal, cap, element_limits, proto, request, target};

/// Solves an encoded `InterceptRequest`, and lends the solution to `answer`.
#[inline(never)]
pub fn intercept<T>(
    library: &Library,
    bytes: &[u8],
    shared: &SharedSurroundings,
    tracks: Option<&Tracks>,
    work: &WorkBudget<'_>,
    answer: impl FnOnce(&Solution) -> T,
) -> Result<T, Unanswered> {
    work.pay(reading_work(bytes.len()))?;
    let mut request = proto::InterceptRequest::default();
    element_limits::decode(bytes, &library.ceilings, &mut request)?;
    let target = match &request.target {
        Some(target) => target::target(target, &library.ceilings, &Scope { library, tracks, work })
            .map_err(|refusal| refusal.within("target"))?,
        None if request.aim.is_some() => target::at_origin(0.0),
        None => return Err(Refusal::missing("target").into()),
    };
    let scene = RequestScene::new(&request, shared, library, work)?;
    // Borrowed where they lie: a problem and a solution are large enough for a move to show.
    match &request::problem(&request, (target, request.target.is_some()), scene.view()?, &library.ceilings) {
        Ok(problem) => match &aim::intercept(problem, work) {
            Ok(solution) => {
                cap::check(solution, || ["projectile", "target"].map(str::to_owned))?;
                Ok(answer(solution))
            }
            Err(_) => Err(Unanswered::Interrupted),
        },
        Err(refusal) => Err(refusal.clone().into()),
    }
}
