//! `SelectTargetRequest`.

use leadshot_aim::scene::SceneView;
use leadshot_aim::{Preference, Problem, Sight, direction_of};

use super::catalog::Catalog;
use super::ceilings::Ceilings;
use super::refusal::Refusal;
use super::{check, proto, request, target};

/// The request for the shot, which has no target.
pub fn template(request: Option<&proto::InterceptRequest>) -> Result<&proto::InterceptRequest, Refusal> {
    let request = check::required(request, "request")?;
    check::excludes("candidates", &[(request.target.is_some(), "request.target")])?;
    Ok(request)
}

pub fn candidates<'a>(
    template: &proto::InterceptRequest,
    candidates: &[proto::Target],
    surroundings: Option<SceneView<'a>>,
    ceilings: &Ceilings,
    catalog: &dyn Catalog,
) -> Result<Vec<Problem<'a>>, Refusal> {
    let problem = |target| {
        request::problem(template, (target, true), surroundings, ceilings)
            .map_err(|refusal| refusal.within("request"))
    };
    // Checked first with a plain target, so that a bad request is refused even with no candidates,
    // and whatever is refused after that is a candidate's doing.
    problem(target::at_origin(1.0))?;
    let targets =
        check::each(candidates, "candidates", |candidate| target::target(candidate, ceilings, catalog))?
            .into_iter()
            .enumerate();
    let unsuited = |index: usize, refusal: Refusal| {
        Refusal::conflict(
            &format!("candidates[{index}]"),
            format_args!("does not suit the request: {refusal}"),
        )
    };
    targets.map(|(index, target)| problem(target).map_err(|refusal| unsuited(index, refusal))).collect()
}

pub fn sight(range: f64, facing: Option<proto::Vec3>, field_of_view: f64) -> Result<Sight, Refusal> {
    let degrees = check::between(field_of_view, "field_of_view", 0.0..=360.0)?;
    let cone = match direction_of(check::vector(facing, "facing")?) {
        _ if degrees == 0.0 || degrees == 360.0 => None,
        Some(axis) => Some((axis, degrees.to_radians() / 2.0)),
        None => return Err(Refusal::conflict("facing", "must not be zero when there is a field_of_view")),
    };
    Ok(Sight { range: check::limit(range, "sight_range")?, cone })
}

pub fn preference(value: i32) -> Result<Preference, Refusal> {
    Ok(match check::enumeration(value, "preference")? {
        proto::Preference::Unspecified | proto::Preference::Nearest => Preference::Nearest,
        proto::Preference::SoonestHit => Preference::SoonestHit,
        proto::Preference::LikeliestHit => Preference::LikeliestHit,
    })
}
