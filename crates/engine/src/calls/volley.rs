//! `InterceptVolley`, in three stages: it is read, its blocks are solved side by side, and they are put together.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, RwLock};

use bytes::Bytes;
use glam::DVec3;
use leadshot_aim::volley::{Hits, LANES, Shots, Weapon};
use leadshot_aim::{Interrupted, WorkBudget};

use super::unanswered::{Unanswered, reading_work};
use crate::library::Library;
use crate::wire::volley::{PackedRequest, PackedShots, read_vector, write_response};
use crate::wire::{Fields, proto};

/// The shots of one part.
const BLOCK: usize = 8 * LANES;
const UNPOISONED: &str = "nothing panics while it is written";

/// How a volley went, for the metrics.
pub struct OutcomeCounts {
    /// That of every shot.
    pub strategy: proto::Strategy,
    /// By the outcome's number. No shot of a volley has a later outcome than `Invalid`.
    pub outcomes: [u64; proto::Outcome::Invalid as usize + 1],
}

pub struct Volley {
    /// Empty once every block has been solved, so that the response can take its place in memory.
    request: RwLock<Bytes>,
    library: Arc<Library>,
    opened: OnceLock<Opened>,
    stage: AtomicUsize,
}

struct Opened {
    weapon: Weapon,
    request: RwLock<PackedRequest>,
    blocks: Vec<OnceLock<PackedShots>>,
}

impl Volley {
    /// From an encoded `InterceptVolleyRequest`.
    pub fn new(library: Arc<Library>, request: Bytes) -> Self {
        Self { request: request.into(), library, opened: OnceLock::new(), stage: AtomicUsize::new(0) }
    }

    /// Of the present stage.
    pub fn parts(&self) -> usize {
        self.opened.get().filter(|_| self.stage.load(Relaxed) == 1).map_or(1, |opened| opened.blocks.len())
    }

    /// Begins the next stage, if there is one, once every part of this one has run.
    pub fn next_stage(&self) -> bool {
        self.stage.fetch_add(1, Relaxed) < 2
    }

    /// The last part appends the response, and says how it went. A part that is interrupted can be run again.
    pub fn run(
        &self,
        part: usize,
        work: &WorkBudget<'_>,
        output: &mut Vec<u8>,
    ) -> Result<Option<OutcomeCounts>, Unanswered> {
        match self.opened.get() {
            None => drop(self.opened.set(self.open(work)?)),
            Some(opened) if self.stage.load(Relaxed) == 1 => {
                drop(opened.blocks[part].set(opened.solve(part, work)?))
            }
            Some(opened) => {
                *self.request.write().expect(UNPOISONED) = Bytes::new();
                *opened.request.write().expect(UNPOISONED) = PackedRequest::default();
                return Ok(Some(opened.answer(output)));
            }
        }
        Ok(None)
    }

    fn open(&self, work: &WorkBudget<'_>) -> Result<Opened, Unanswered> {
        let bytes = self.request.read().expect(UNPOISONED);
        let (mut request, mut fields) = (PackedRequest::default(), Fields(&bytes));
        while let Some(undecoded) = request.read_field(&bytes, &mut fields)? {
            work.pay(1 + reading_work(undecoded))?;
        }
        let weapon = Weapon::new(request.check(&self.library.ceilings)?);
        let blocks = request.vectors()[1].chunks(BLOCK).map(|_| OnceLock::new()).collect();
        Ok(Opened { weapon, request: request.into(), blocks })
    }
}

impl Opened {
    fn solve(&self, block: usize, work: &WorkBudget<'_>) -> Result<PackedShots, Interrupted> {
        let request = self.request.read().expect(UNPOISONED);
        let [shooters, targets, velocities] = request.vectors();
        let Range { start, end } = block * BLOCK..targets.len().min((block + 1) * BLOCK);
        let (mut shots, mut hits, mut packed) =
            (Shots::default(), Hits::default(), PackedShots::hits(end - start));
        if let [shared] = shooters {
            (0..LANES).for_each(|lane| shots.shooters.set(lane, read_vector(shared)));
        }
        for first in (start..end).step_by(LANES) {
            let run = first..end.min(first + LANES);
            for (array, lanes) in [
                (shooters, &mut shots.shooters),
                (targets, &mut shots.targets),
                (velocities, &mut shots.velocities),
            ] {
                let given = array.get(run.clone()).unwrap_or_default();
                given.iter().zip(0..LANES).for_each(|(vector, lane)| lanes.set(lane, read_vector(vector)));
            }
            work.pay(self.weapon.solve_together(&shots, &mut hits))?;
            for (shot, lane) in run.zip(0..LANES) {
                if !hits.found[lane] {
                    let solved =
                        shots.is_valid(lane).then(|| self.weapon.solve_alone(&shots, lane, &mut hits, work));
                    let outcome = if let Some(outcome) = solved.transpose()?.flatten() {
                        (&outcome).into()
                    } else {
                        hits.launch_velocities.set(lane, DVec3::ZERO);
                        hits.flight_times[lane] = 0.0;
                        proto::Outcome::Invalid
                    };
                    packed.outcomes[shot - start] = outcome as u8;
                }
                packed.set_launch(shot - start, hits.launch_velocities.get(lane), hits.flight_times[lane]);
            }
        }
        Ok(packed)
    }

    fn answer(&self, output: &mut Vec<u8>) -> OutcomeCounts {
        let blocks: Vec<_> =
            self.blocks.iter().map(|block| block.get().expect("it has been solved")).collect();
        write_response(&blocks, output);
        let mut counts =
            OutcomeCounts { strategy: self.weapon.strategy().into(), outcomes: Default::default() };
        // Most shots hit, so this makes few counts.
        for alike in blocks.iter().flat_map(|block| block.outcomes.chunk_by(u8::eq)) {
            counts.outcomes[usize::from(alike[0])] += alike.len() as u64;
        }
        counts
    }
}
