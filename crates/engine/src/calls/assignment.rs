//! `AssignTargets`, alone or in a tick, as stages whose parts can run side by side.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, RwLock};

use bytes::Bytes;
use leadshot_aim::assign::{Battle, Plan, Task};
use leadshot_aim::{Interrupted, Solution, WorkBudget};

use super::batch::TickView;
use super::scope::Scope;
use super::surroundings::{self, Prepared};
use super::unanswered::{Unanswered, reading_work};
use crate::library::Library;
use crate::wire::surroundings::ShapeBytes;
use crate::wire::{assignment, cap, element_limits, proto};

/// Units of work in checking one gunner against one kind of candidate.
const CHECK_WORK: u64 = 8;

enum Stage {
    /// One part, which at first reads the request too. It leaves the tasks of the next stage.
    Choosing,
    Solving(Vec<Task>),
    /// A part for each gunner.
    Answering,
}

struct Progress {
    plan: Plan,
    tasks: Vec<Task>,
    /// A hit of each gunner's, which is usually the one that is chosen. Keeping all would take too much memory.
    last_hits: Vec<Option<(usize, Solution)>>,
}

/// What an assignment in a tick has of its world.
pub struct InWorld {
    pub tick: TickView,
    pub surroundings: Prepared,
    /// The index of its first wave, which comes after those of the tick's requests.
    pub first_wave: usize,
}

pub struct Assignment {
    request: Bytes,
    library: Arc<Library>,
    world: Option<InWorld>,
    opened: OnceLock<(Battle, Mutex<Progress>)>,
    stage: RwLock<Stage>,
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().expect("a panic ends the call")
}

impl Assignment {
    /// From an encoded `AssignTargetsRequest`.
    pub fn new(library: Arc<Library>, request: Bytes, world: Option<InWorld>) -> Self {
        Self { request, library, world, opened: OnceLock::new(), stage: RwLock::new(Stage::Choosing) }
    }

    fn opened(&self) -> &(Battle, Mutex<Progress>) {
        self.opened.get().expect("the first stage opens it")
    }

    /// Of the present stage.
    pub fn parts(&self) -> usize {
        match &*self.stage.read().expect("a panic ends the call") {
            Stage::Choosing => 1,
            Stage::Solving(tasks) => tasks.len(),
            Stage::Answering => self.opened().0.gunners.len(),
        }
    }

    /// Begins the next stage, if there is one, once every part of this one has run.
    pub fn next_stage(&self) -> bool {
        let mut stage = self.stage.write().expect("a panic ends the call");
        *stage = match *stage {
            Stage::Choosing => match std::mem::take(&mut lock(&self.opened().1).tasks) {
                tasks if tasks.is_empty() => Stage::Answering,
                tasks => Stage::Solving(tasks),
            },
            Stage::Solving(_) => Stage::Choosing,
            Stage::Answering => return false,
        };
        true
    }

    /// Appends one part's output. A part that is interrupted appends nothing, and can be run again.
    pub fn run(
        &self,
        part: usize,
        work: &WorkBudget<'_>,
        output: &mut Vec<u8>,
        on_solution: impl Fn(&Solution),
    ) -> Result<(), Unanswered> {
        match &*self.stage.read().expect("a panic ends the call") {
            Stage::Choosing => self.choose(work).map_err(|error| match error {
                Unanswered::Refused(refusal) if self.world.is_some() => refusal.within("assign").into(),
                other => other,
            })?,
            Stage::Solving(tasks) => self.solve(&tasks[part], work)?,
            Stage::Answering => {
                let answer = self.answer(part, work)?;
                if let Some((candidate, solution)) = &answer {
                    let within = if self.world.is_some() { "assign." } else { "" };
                    cap::check(solution, || {
                        [
                            format!("{within}gunners[{part}].request.projectile"),
                            format!("{within}candidates[{candidate}].target"),
                        ]
                    })?;
                    on_solution(solution);
                    self.world
                        .iter()
                        .for_each(|world| world.tick.keep_wave(world.first_wave + part, solution));
                }
                assignment::write(&answer, output);
            }
        }
        Ok(())
    }

    fn choose(&self, work: &WorkBudget<'_>) -> Result<(), Unanswered> {
        if self.opened.get().is_none() {
            let (battle, ceilings) = (self.read(work)?, &self.library.ceilings);
            let plan = Plan::new(&battle, ceilings.max_pairs as usize, work)?
                .ok_or_else(|| assignment::too_many_pairs(ceilings))?;
            let last_hits = battle.gunners.iter().map(|_| None).collect();
            self.opened.get_or_init(|| (battle, Mutex::new(Progress { plan, tasks: Vec::new(), last_hits })));
        }
        let (battle, progress) = self.opened();
        let mut progress = lock(progress);
        progress.tasks = progress.plan.next_round(battle, work)?;
        Ok(())
    }

    fn read(&self, work: &WorkBudget<'_>) -> Result<Battle, Unanswered> {
        let (library, ceilings) = (&*self.library, &self.library.ceilings);
        work.pay(reading_work(self.request.len()))?;
        let mut request = proto::AssignTargetsRequest::default();
        element_limits::decode(&self.request, ceilings, &mut request)?;
        // Every gunner's surroundings are held at once, so they share one ceiling.
        let mut shapes = ShapeBytes::default();
        let mut prepare = |given| surroundings::prepare(given, &mut shapes, library, work);
        let shared = match (&request.surroundings, &self.world) {
            (Some(given), _) => Ok(prepare(given)??),
            (None, Some(world)) => world.surroundings.clone(),
            (None, None) => Ok(None),
        };
        let tracks = self.world.as_ref().map(|world| &*world.tick.tracks);
        let (candidates, kinds) =
            assignment::candidates(&request.candidates, ceilings, &Scope { library, tracks, work })?;
        let mut gunners = Vec::with_capacity(request.gunners.len());
        for (index, given) in request.gunners.iter().enumerate() {
            work.pay(
                kinds
                    .iter()
                    .map(|&kind| CHECK_WORK + candidates[kind].target.hitboxes.len() as u64)
                    .sum::<u64>()
                    + CHECK_WORK,
            )?;
            let scene = match given.request.as_ref().and_then(|request| request.surroundings.as_deref()) {
                Some(own) => prepare(own)?.map_err(|refusal| refusal.within("request")),
                None => Ok(shared.clone()?),
            };
            let gunner =
                scene.and_then(|scene| assignment::gunner(given, scene, (&candidates, &kinds), ceilings));
            gunners.push(gunner.map_err(|refusal| refusal.within(format_args!("gunners[{index}]")))?);
        }
        Ok(Battle { gunners, candidates })
    }

    fn solve(
        &self,
        &Task { candidate, ref gunners }: &Task,
        work: &WorkBudget<'_>,
    ) -> Result<(), Interrupted> {
        let (battle, progress) = self.opened();
        battle.solve(candidate, gunners, work, |gunner, hit| {
            let mut progress = lock(progress);
            progress.plan.record(battle, gunner, candidate, hit.as_ref());
            if let Some(hit) = hit.filter(|hit| hit.shot.projectile_path.is_empty()) {
                progress.last_hits[gunner] = Some((candidate, hit));
            }
        })
    }

    fn answer(&self, gunner: usize, work: &WorkBudget<'_>) -> Result<Option<(usize, Solution)>, Interrupted> {
        let (battle, progress) = self.opened();
        let mut progress = lock(progress);
        let Some(candidate) = progress.plan.candidate_of(gunner) else { return Ok(None) };
        let mut answer = progress.last_hits[gunner].take().filter(|(kept, _)| *kept == candidate);
        drop(progress);
        if answer.is_none() {
            battle.solve(candidate, &[gunner], work, |_, hit| answer = hit.map(|hit| (candidate, hit)))?;
        }
        Ok(answer)
    }
}
