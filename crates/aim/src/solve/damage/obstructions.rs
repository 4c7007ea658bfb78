//! What failed shots have shown to be in the way, as quick tests on other aim points.
//!
//! The tests are estimates, and only choose which shot is flown next.

use std::cell::Cell;

use glam::DVec3;

use super::differentials::{Differentials, Linear};
use super::trials::Trials;
use crate::budget::SearchStop;
use crate::context::SolveContext;
use crate::fly::{Occluders, Ray, ShapeCaster, Waypoint};
use crate::judge::{Damage, Score};
use crate::numbers::direction_of;
use crate::propose::Proposal;
use crate::scene::{Contact, Convex, Move, Piece};

/// A curve is taken as straight over a stretch whose sag is under this fraction of the size that matters.
const STRAIGHT: f64 = 0.02;
/// After this many triangles or voxels, the scenery is taken to be fine, and the whole scene is tested in their place.
const MAX_FRAGMENTS: usize = 3;

enum Obstruction<'a> {
    /// A stretch of the shot against one piece, or else against the whole scene.
    Scenery { piece: Option<Piece<'a>>, ends: [Linear; 2], radius: f64 },
    /// The last stretch, in the frame of the body, against a hitbox.
    Hitbox { index: usize, ends: [Linear; 2] },
    /// Points behind this plane are out of range.
    Range { point: DVec3, normal: DVec3 },
}

/// Estimates for one shot that the rules need.
struct Rules {
    /// The direction, and the flight time.
    launch: Linear,
    /// The aim point and the time, in the world.
    end: Linear,
}

/// Aim points are offsets from an anchor: the target's centre, or a fixed point.
pub struct Obstructions<'g, 'a> {
    anchor: SolveContext<'a>,
    centre: SolveContext<'a>,
    goal: &'g Damage<'a>,
    caster: Option<ShapeCaster<'a>>,
    /// Of the region that is searched.
    size: f64,
    model: Option<(Differentials<'a>, Rules)>,
    known: Vec<Obstruction<'a>>,
    fragments: usize,
    /// The index of the one that last hid a point.
    latest: Cell<usize>,
    scenery: Occluders<'a>,
    pub shields_of_friends: Occluders<'a>,
}

impl<'g, 'a> Obstructions<'g, 'a> {
    pub fn new(trials: &Trials<'g, 'a>, anchor: SolveContext<'a>, size: f64) -> Self {
        let caster = ShapeCaster::new(anchor.problem, anchor.work);
        Self {
            anchor,
            centre: trials.context,
            goal: trials.goal,
            caster,
            size,
            model: None,
            known: Vec::new(),
            fragments: 0,
            latest: Cell::new(0),
            scenery: Occluders::default(),
            shields_of_friends: Occluders::default(),
        }
    }

    /// It grows whenever something is learnt.
    pub fn count(&self) -> usize {
        self.known.len() + usize::from(self.model.is_some())
    }

    /// Learns from the shot at `offset`, which was not good enough. `wanted` is the hitbox that it was meant to touch.
    pub fn learn(
        &mut self,
        trials: &mut Trials<'_, 'a>,
        offset: DVec3,
        proposal: Proposal,
        score: &Score<'a>,
        wanted: Option<usize>,
    ) -> Result<(), SearchStop> {
        let ray = Ray::new(self.anchor.offset_by(offset), proposal.aim());
        if let Proposal::Miss(_) = proposal {
            let frame = &ray.frame;
            let miss = if self.anchor.arm.is_some() {
                frame.on_body(&ray.curve, 1.0)
            } else {
                frame.relative(&ray.curve, 1.0)
            };
            self.known
                .extend(direction_of(miss).map(|normal| Obstruction::Range { point: offset + miss, normal }));
            return Ok(());
        }
        if self.model.is_none() {
            let model = Differentials::new(trials, self.anchor, offset, ray.aim, self.size)?;
            let rules = Rules {
                launch: model.of(|ray| ray.aim.direction.extend(ray.aim.flight_time)),
                end: model.of(|ray| ray.at(1.0)),
            };
            self.model = Some((model, rules));
        }
        let finest = wanted.map_or(self.size, |index| {
            self.goal.body.hitboxes[index].solid.least_half_width() + self.goal.body.radius
        });
        let obstruction = match (score.contact, score.hitbox) {
            (Some(contact), _) => self.scenery(&ray, &contact, finest),
            (None, Some((index, _))) if Some(index) != wanted => self.hitbox(index),
            _ => None,
        };
        self.known.extend(obstruction);
        Ok(())
    }

    fn scenery(&mut self, ray: &Ray<'_>, contact: &Contact<'a>, finest: f64) -> Option<Obstruction<'a>> {
        let (model, _) = self.model.as_ref()?;
        self.fragments += usize::from(!contact.piece.is_whole());
        let piece = Some(contact.piece).filter(|piece| self.fragments <= MAX_FRAGMENTS || piece.is_whole());
        if contact.fraction.is_none() {
            let ends =
                [model.of(|ray| ray.frame.pivot().extend(ray.aim.launch_time)), model.of(|ray| ray.at(0.0))];
            return Some(Obstruction::Scenery { piece, ends, radius: 0.0 });
        }
        // A beam is straight, so any fraction will do for one.
        let middle = (contact.time / ray.aim.flight_time).min(1.0);
        let around = |half: f64| [(middle - half).max(0.0), (middle + half).min(1.0)];
        let mut stretches = (0..f64::MANTISSA_DIGITS as i32).map(|halvings| around(0.5_f64.powi(halvings)));
        let stretch = stretches.find(|&[from, to]| ray.curve.sag(from, to) <= STRAIGHT * finest)?;
        Some(Obstruction::Scenery {
            piece,
            ends: stretch.map(|fraction| model.of(|ray| ray.at(fraction))),
            radius: self.anchor.problem.projectile.radius,
        })
    }

    fn hitbox(&self, index: usize) -> Option<Obstruction<'a>> {
        let (model, _) = self.model.as_ref()?;
        let relative = |ray: &Ray<'_>, fraction: f64| {
            let at = ray.at(fraction);
            self.centre.problem.target.unturned(at.truncate() - self.centre.target_at(at.w), at.w).extend(0.0)
        };
        // The shortest last stretch that starts outside the body.
        let mut starts = (0..12).rev().map(|halvings| 1.0 - 0.5_f64.powi(halvings));
        let end = relative(&model.base, 1.0);
        let start = starts
            .find(|&start| {
                relative(&model.base, start).distance(end) > 2.0 * self.goal.body.bound + self.size
            })
            .unwrap_or(0.0);
        Some(Obstruction::Hitbox {
            index,
            ends: [start, 1.0].map(|fraction| model.of(|ray| relative(ray, fraction))),
        })
    }

    fn is_behind(&self, obstruction: &Obstruction<'a>, offset: DVec3, wanted: Option<usize>) -> bool {
        match obstruction {
            Obstruction::Range { point, normal } => (offset - *point).dot(*normal) < 0.0,
            Obstruction::Hitbox { index, ends } => {
                let (path, body) = (
                    Move::between(ends[0].at(offset).truncate(), ends[1].at(offset).truncate()),
                    &self.goal.body,
                );
                wanted != Some(*index)
                    && body.hitboxes[*index].solid.sweep(path, body.reach_of(*index)).is_some()
            }
            Obstruction::Scenery { piece, ends, radius } => self.caster.as_ref().is_some_and(|caster| {
                let [from, to] = ends
                    .each_ref()
                    .map(|end| end.at(offset))
                    .map(|end| Waypoint { position: end.truncate(), time: end.w });
                piece.map_or_else(
                    || {
                        self.scenery
                            .cut(caster, [from, to], *radius, || Some(caster.cast(from, to, *radius)?.1))
                    },
                    |piece| caster.entry(piece, from, to, *radius).is_some(),
                )
            }),
        }
    }

    /// Whether a shot that ends at `offset` is expected to get there, and to keep the rules.
    pub fn allow(&self, offset: DVec3, wanted: Option<usize>) -> bool {
        !self.hide(offset, wanted) && self.keeps_the_rules(offset)
    }

    pub fn hide(&self, offset: DVec3, wanted: Option<usize>) -> bool {
        self.anchor.work.charge(2);
        let hides =
            |&index: &usize| self.anchor.work.charge(3) && self.is_behind(&self.known[index], offset, wanted);
        let found = (self.latest.get()..self.known.len()).chain(0..self.latest.get()).find(hides);
        found.inspect(|&index| self.latest.set(index)).is_some()
    }

    /// Whether one convex thing hides all these points, and so everything between them.
    pub fn hide_all(&self, offsets: &[DVec3], wanted: Option<usize>) -> bool {
        self.anchor.work.charge((offsets.len() * self.known.len()) as u64);
        let convex = self
            .known
            .iter()
            .filter(|obstruction| !matches!(obstruction, Obstruction::Scenery { piece: None, .. }));
        convex
            .into_iter()
            .any(|obstruction| offsets.iter().all(|&offset| self.is_behind(obstruction, offset, wanted)))
    }

    fn keeps_the_rules(&self, offset: DVec3) -> bool {
        let Some((_, rules)) = &self.model else { return true };
        let (problem, launch, end) = (self.anchor.problem, rules.launch.at(offset), rules.end.at(offset));
        let pivot = problem.shooter.position + problem.shooter.displacement(end.w);
        launch.w <= problem.projectile.lifetime
            && (problem.min_range..=problem.max_range).contains(&end.truncate().distance(pivot))
            && problem.shooter.can_point(end.w - launch.w, launch.truncate())
            && self.goal.blast.as_ref().is_none_or(|blast| {
                blast.endangered(end.truncate(), DVec3::ZERO, end.w, &self.shields_of_friends).is_none()
            })
    }

    /// When a shot gets to `offset`, once any shot is known.
    pub fn impact_time(&self, offset: DVec3) -> Option<f64> {
        self.model.as_ref().map(|(_, rules)| rules.end.at(offset).w.max(0.0))
    }
}
