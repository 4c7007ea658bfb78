//! Turns samples, taken in order of time, into roots. Strategies differ in which times they try.

use super::gap::{Gap, Sample};
use super::refine::Bracket;
use crate::budget::{IterationBudget, SearchStop};

/// A gap within this fraction of the tolerance is a root. The rest is room for rounding and for the
/// error of integration.
const ACCEPTED: f64 = 0.7;
/// The samples that are kept of a strategy, which may take a million small steps.
const ROOM: usize = 256;

pub struct Search<'a, G> {
    pub gap: &'a G,
    budget: &'a IterationBudget<'a>,
    /// The largest gap that counts as a root.
    pub band: f64,
    /// The gap at which a root needs no more polish.
    pub precision: f64,
    on_root: &'a mut dyn FnMut(&Sample) -> Result<(), SearchStop>,
    /// The latest sample visited.
    last: Option<Sample>,
    /// The sample with the smallest gap.
    best: Option<Sample>,
    /// Those taken so far, in no order, up to `room` of them. A later pass starts from them.
    pub(super) samples: Vec<Sample>,
    pub(super) room: usize,
    state: BandState,
    last_root: f64,
}

/// The state of the present run of samples within the band. A run without a change of sign is a
/// double root, such as the shot at maximum range.
enum BandState {
    Outside,
    Touching(Sample),
    Reported,
}

impl<'a, G: Gap> Search<'a, G> {
    pub fn new(
        gap: &'a G,
        tolerance: f64,
        budget: &'a IterationBudget<'a>,
        on_root: &'a mut dyn FnMut(&Sample) -> Result<(), SearchStop>,
    ) -> Self {
        Self {
            gap,
            budget,
            band: tolerance * ACCEPTED,
            precision: tolerance * gap.polish(),
            on_root,
            last: None,
            best: None,
            samples: Vec::new(),
            room: ROOM,
            state: BandState::Outside,
            last_root: f64::NEG_INFINITY,
        }
    }

    #[inline]
    pub fn sample(&mut self, time: f64) -> Result<Sample, SearchStop> {
        let sample = self.gap.sample(time, self.budget)?;
        if self.best.is_none_or(|best| sample.miss() < best.miss()) {
            self.best = Some(sample);
        }
        if self.samples.len() < self.room {
            self.samples.push(sample);
        }
        Ok(sample)
    }

    /// Samples `time` and visits it.
    #[inline]
    pub fn advance(&mut self, time: f64) -> Result<Sample, SearchStop> {
        let sample = self.sample(time)?;
        self.visit(sample).map(|()| sample)
    }

    /// Moves on to `sample`, and reports any root on the way.
    pub fn visit(&mut self, sample: Sample) -> Result<(), SearchStop> {
        let within_band = sample.miss() <= self.band;
        match self.last.replace(sample) {
            Some(last) if last.crosses(&sample) => {
                let root = self.refine(last, sample)?;
                self.state = if within_band { BandState::Reported } else { BandState::Outside };
                // Vague samples can change sides with no root between them.
                root.map_or(Ok(()), |root| self.report(&root))
            }
            _ if !within_band => self.leave_band(),
            _ => match self.state {
                BandState::Reported => Ok(()),
                BandState::Touching(touch) if touch.miss() <= sample.miss() => Ok(()),
                _ if sample.miss() <= self.precision => {
                    self.state = BandState::Reported;
                    self.report(&sample)
                }
                _ => {
                    self.state = BandState::Touching(sample);
                    Ok(())
                }
            },
        }
    }

    /// Moves on to `sample`, past a root that the strategy found by its own means.
    pub fn visit_past(&mut self, root: &Sample, sample: Sample) -> Result<(), SearchStop> {
        self.last = Some(sample);
        self.state = if sample.miss() <= self.band { BandState::Reported } else { BandState::Outside };
        self.report(root)
    }

    /// Ends a pass; the next may start from any time. Returns the last sample visited.
    pub fn end_pass(&mut self) -> Result<Option<Sample>, SearchStop> {
        self.leave_band().map(|()| self.last.take())
    }

    /// Runs `pass` on at most half of the iterations that are left.
    pub fn on_half_budget<T>(&mut self, pass: impl FnOnce(&mut Search<'_, G>) -> T) -> T {
        self.budget.with_half(|budget| {
            let samples = std::mem::take(&mut self.samples);
            let mut half =
                Search { budget, on_root: self.on_root, samples, state: BandState::Outside, ..*self };
            let result = pass(&mut half);
            (self.best, self.samples, self.last_root) = (half.best, half.samples, half.last_root);
            result
        })
    }

    pub fn best(&self) -> Option<Sample> {
        self.best
    }

    fn leave_band(&mut self) -> Result<(), SearchStop> {
        match std::mem::replace(&mut self.state, BandState::Outside) {
            BandState::Touching(touch) => self.report(&touch),
            BandState::Outside | BandState::Reported => Ok(()),
        }
    }

    fn report(&mut self, root: &Sample) -> Result<(), SearchStop> {
        if root.time == std::mem::replace(&mut self.last_root, root.time) {
            return Ok(());
        }
        (self.on_root)(root)
    }

    fn refine(&mut self, mut from: Sample, mut to: Sample) -> Result<Option<Sample>, SearchStop> {
        let mut root = if from.miss() <= to.miss().max(self.precision) { from } else { to };
        let mut bracket = Bracket::new((from.time, from.gap), (to.time, to.gap));
        while root.miss() > self.precision {
            if !from.is_apart_from(&to) && root.is_vague {
                return Ok(Some(root).filter(|root| root.miss() <= self.band));
            }
            let Some(time) = bracket.guess() else { break };
            let sample = match self.sample(time) {
                Ok(sample) => sample,
                // Polish is a luxury: the last iteration may already have been good enough.
                Err(_) if root.miss() <= self.band => break,
                Err(stop) => return Err(stop),
            };
            bracket.record(time, sample.gap);
            *if sample.crosses(&from) { &mut to } else { &mut from } = sample;
            if sample.miss() < root.miss() {
                root = sample;
            }
        }
        Ok(Some(root))
    }
}
