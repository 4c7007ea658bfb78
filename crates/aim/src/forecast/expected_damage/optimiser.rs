//! Starts from the best shot at the likeliest path, and from the surfaces near the scenarios. The best start is then
//! improved by a compass search, so a shot at the feet needs no rule of its own.

use glam::DVec3;

use super::cloud::{Cloud, Expectation, Member};
use crate::budget::IterationBudget;
use crate::context::{Aim, SolveContext};
use crate::fly::Ray;
use crate::forecast::mixture::Mixture;
use crate::forecast::path::Path;
use crate::forecast::steady;
use crate::judge::{Blast, Damage, Verdict};
use crate::problem::Splash;
use crate::propose::{Branch, on_branch_near};
use crate::roots::compass_search;
use crate::solve::{Decision, damage};

/// The most hitboxes that are aimed at.
const PARTS: usize = 6;
/// The blast radii within which surfaces are tried, and how many: at first, and then if no start does `POOR` damage.
const CLOSE: (f64, usize) = (0.25, 3);
const FAR: (f64, usize) = (1.0, 24);
const POOR: f64 = 0.3;
/// One scenario in this many is then aimed at too, since it may be clear of what hides the likeliest.
const EVERY: usize = 8;
/// The steps of the compass search, in radii of the body or of the blast's stronger part.
const STEPS: [f64; 3] = [0.8, 0.35, 0.15];
/// Scenarios that a shot is flown against, to find one to report.
const WITNESSES: usize = 4;

pub struct Optimiser<'c, 'a> {
    pub context: SolveContext<'a>,
    pub cloud: &'c Cloud<'a>,
    pub branch: Branch,
    pub launch_time: f64,
    pub budget: &'a IterationBudget<'a>,
}

/// An aim point in the world, and what is expected of the shot at it.
#[derive(Clone)]
pub struct Start<'a> {
    point: DVec3,
    pub shot: Expectation<'a>,
}

/// Compared field by field, in this order.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    is_preferred_blast: bool,
    damage: f64,
}

/// Where a shot is at its flight time, in the world. A beam is level with the target.
pub fn end_of(context: SolveContext<'_>, aim: &Aim) -> DVec3 {
    Ray::new(context, *aim).at(1.0).truncate()
}

impl<'c, 'a> Optimiser<'c, 'a> {
    fn try_point(&self, point: DVec3, shielded: u128) -> Option<Start<'a>> {
        let aim = on_branch_near(self.context.fixed_at(point), self.branch, self.launch_time, self.budget)
            .ok()?
            .shot()?;
        Some(Start { point, shot: self.cloud.expect(aim, point, Some(shielded)) })
    }

    /// With `prefer_surface`, any shot whose burst on a surface does enough damage comes before any other.
    fn merit(&self, shot: &Expectation<'_>) -> Merit {
        let prefers_surface =
            self.context.problem.projectile.splash.is_some_and(|splash| splash.prefer_surface);
        let by_blast = || {
            shot.each.iter().map(|&(damage, touches)| if touches { -damage } else { damage }).sum::<f64>()
                > 0.0
        };
        let previous =
            self.context.problem.shooter.previous_direction.as_deref().map(|previous| previous.as_vec3a());
        if shot.allowed && shot.damage > 0.0 {
            Merit {
                is_preferred_blast: prefers_surface
                    && by_blast()
                    && self.blast_on_guess(shot) >= Splash::WORTH_PREFERRING,
                damage: shot.damage
                    + f64::from(steady::bonus(previous, shot.aim.direction.as_vec3a(), shot.damage as f32)),
            }
        } else {
            Merit { is_preferred_blast: false, damage: 0.0 }
        }
    }

    /// What a shot's burst on a surface does to a target that takes the likeliest path.
    fn blast_on_guess(&self, shot: &Expectation<'_>) -> f64 {
        self.cloud.goal.blast.as_ref().zip(shot.contact).map_or(0.0, |(blast, contact)| {
            let time = shot.aim.launch_time + contact.time;
            blast.damage(&self.cloud.goal.body, self.context.target_at(time), contact.outside(), time)
        })
    }

    fn sort(&self, starts: &mut Vec<Start<'a>>) {
        starts.retain(|start| self.merit(&start.shot).damage > 0.0);
        starts.sort_by(|one, other| {
            self.merit(&other.shot)
                .partial_cmp(&self.merit(&one.shot))
                .expect("merits above zero are numbers")
        });
    }

    /// The best first.
    pub fn improved_starts(&self, decision: &Decision, arrival: DVec3) -> Vec<Start<'a>> {
        let (aim, cloud, target) = (decision.verdict.aim, self.cloud, &self.context.problem.target);
        let (first, likeliest) = (end_of(self.context, &aim), self.context.target_at(cloud.time));
        // A small, valuable hitbox may be a worse bet than a large one.
        let parts = cloud.goal.body.hitboxes.iter().filter(|hitbox| hitbox.value > 0.0).take(PARTS);
        let middles = parts.map(|hitbox| likeliest + target.turned(hitbox.solid.middle(), cloud.time));
        let mut hopes = self.hopes(middles.chain(self.surfaces(likeliest, CLOSE, arrival)));
        hopes
            .extend(decision.hits().then(|| Start { point: first, shot: cloud.expect(aim, first, Some(0)) }));
        let mut starts = Vec::new();
        self.add_best(hopes, &mut starts);
        if starts.first().is_none_or(|best| best.shot.damage < POOR) {
            let members = cloud.members.iter().step_by(EVERY).map(|member| member.position);
            self.add_best(self.hopes(members.chain(self.surfaces(cloud.mean(), FAR, arrival))), &mut starts);
        }
        if let Some(best) = starts.first() {
            let mut moved = best.clone();
            self.improve(&mut moved, arrival);
            starts.extend((moved.point != best.point).then(|| self.with_cover(moved)));
            self.sort(&mut starts);
        }
        starts
    }

    /// The points on surfaces near a place.
    fn surfaces(
        &self,
        place: DVec3,
        (radii, most): (f64, usize),
        arrival: DVec3,
    ) -> impl Iterator<Item = DVec3> {
        let Damage { body, blast, .. } = &self.cloud.goal;
        let near = |blast: &Blast<'_>| {
            damage::near(
                self.context,
                place,
                body.bound + radii * blast.splash.radius,
                self.cloud.time,
                arrival,
                most,
            )
        };
        blast.iter().flat_map(near).map(|surface| surface.point).collect::<Vec<_>>().into_iter()
    }

    /// The shots at these points as if there were no cover, which can only lower what each does.
    fn hopes(&self, points: impl Iterator<Item = DVec3>) -> Vec<Start<'a>> {
        points.filter_map(|point| self.try_point(point, 0)).collect()
    }

    /// Adds those that may beat the best of `starts`, which are in order, with their cover.
    fn add_best(&self, mut hopes: Vec<Start<'a>>, starts: &mut Vec<Start<'a>>) {
        self.sort(&mut hopes);
        for hope in hopes {
            if starts.first().is_some_and(|best| {
                self.budget.is_spent() || self.merit(&best.shot) >= self.merit(&hope.shot)
            }) {
                break;
            }
            starts.push(self.with_cover(hope));
            self.sort(starts);
        }
    }

    fn with_cover(&self, start: Start<'a>) -> Start<'a> {
        match self.cloud.goal.blast {
            Some(_) => Start { shot: self.cloud.expect(start.shot.aim, start.point, None), ..start },
            None => start,
        }
    }

    /// The aim point moves along the surface if the shot bursts near it, and otherwise across the shot's path.
    fn improve(&self, best: &mut Start<'a>, arrival: DVec3) {
        let (bound, reach) = (self.cloud.goal.body.bound, self.context.problem.forecast_radius());
        let surface = best.shot.contact.filter(|contact| {
            self.cloud.goal.blast.is_some() && contact.position.distance(best.point) <= reach
        });
        let (normal, size) = surface.map_or((arrival, bound / 2.0), |contact| (contact.normal, reach));
        let better = |best: &Start<'a>, shift: DVec3| {
            self.try_point(best.point + shift, best.shot.shielded)
                .filter(|next| self.merit(&next.shot) > self.merit(&best.shot))
        };
        compass_search(
            best,
            STEPS.map(|step| step * size),
            |_| self.context.problem.sideways(normal),
            better,
        );
    }

    /// A typical scenario in which the shot does damage, kept out of walls, and the judge's verdict on it there.
    pub fn witness(&self, shot: &Expectation<'_>, mixture: &Mixture<'_>) -> Option<(Path, Verdict)> {
        let by_blast_only = self.merit(shot).is_preferred_blast;
        let hurt = self
            .cloud
            .members
            .iter()
            .zip(&shot.each)
            .filter(|(_, (damage, touches))| *damage > 0.0 && !(by_blast_only && *touches));
        let mut hurt: Vec<_> = hurt.map(|(member, _)| member).collect();
        let weight: f64 = hurt.iter().map(|member| member.scenario.weight).sum();
        let middle =
            hurt.iter().map(|member| member.position * (member.scenario.weight / weight)).sum::<DVec3>();
        // Less drift is preferred, because a drift knows nothing of walls.
        let atypicality = |member: &Member<'_>| {
            member.position.distance(middle) + member.scenario.drift.length() * self.cloud.time
        };
        hurt.sort_by(|one, other| atypicality(one).total_cmp(&atypicality(other)));
        hurt.into_iter().take(WITNESSES).find_map(|member| {
            let path = mixture.clear_path(member.scenario.points(), self.cloud.time + member.scenario.age());
            let frame = SolveContext { motion: &path, ..self.context }.launching_at(shot.aim.launch_time);
            let score = self.cloud.goal.score_along(&frame, shot.aim, frame.whole_curve(&shot.aim));
            let verdict = Some(Verdict::of(&frame, &score)).filter(Verdict::hits)?;
            Some((path, verdict))
        })
    }
}
