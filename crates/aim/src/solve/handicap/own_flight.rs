//! Flies a perturbed shot to its end, wherever that is.

use crate::context::{Aim, SolveContext};
use crate::judge::{Damage, Score, Verdict};

/// The shot with its own effect and the outcome of `ideal`, and why it must not be fired, if it must
/// not: a friend's name, or no name for the least range.
pub fn judge<'a>(
    context: SolveContext<'a>,
    goal: &Damage<'a>,
    aim: Aim,
    ideal: &Verdict,
) -> (Verdict, Option<String>) {
    let (problem, frame) = (context.problem, context.launching_at(aim.launch_time));
    if !problem.has_scene() && problem.min_range == 0.0 && !problem.counts_damage() {
        return (Verdict::attempt(context, aim, ideal.outcome.clone()), None);
    }
    let mut score = goal.score_along(&frame, aim, frame.whole_curve(&aim));
    if !problem.counts_damage() {
        // A shot at a ball is timed by its centre, and has no damage.
        let timed = Score::unmet(&frame, aim, frame.curve(&aim, aim.flight_time).along(1.0));
        score = Score { contact: score.contact, hitbox: score.hitbox, ..timed };
    } else if let Some(contact) =
        score.contact.filter(|_| score.burst_point.is_some() && problem.projectile.fuse.is_infinite())
    {
        score.aim.flight_time = contact.time;
    }
    let struck = score.contact.map(|contact| contact.piece).filter(|piece| piece.is_friendly());
    let too_close = match score.contact {
        Some(contact) => frame.is_too_close(contact.position - frame.pivot(), contact.time),
        None => score.hitbox.is_some() && frame.is_too_close(score.end, score.aim.flight_time),
    };
    let objection = struck.or(score.friend).map(|friend| friend.name()).or(too_close.then_some(""));
    (Verdict { outcome: ideal.outcome.clone(), ..Verdict::of(&frame, &score) }, objection.map(str::to_owned))
}
