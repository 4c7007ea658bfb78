//! The search over launch times, for a turret that is turning and for a shooter that holds fire.
//!
//! It walks forward in strides. Before it moves on from one probe to the next, it tries whatever time around
//! them might hide a chance, and it ends at the first probe that is ready to fire.

use crate::budget::SearchStop;

/// Three probes in a row. The walk is at the middle one.
pub struct Around<'p, P> {
    pub before: Option<&'p P>,
    pub here: &'p P,
    pub next: &'p P,
}

pub trait Timeline {
    /// What one launch time offers.
    type Probe;

    fn time_of(probe: &Self::Probe) -> f64;

    fn is_ready(probe: &Self::Probe) -> bool;

    /// `among` are those that asked for it, unless it is the first or the end of a stride.
    fn probe(&mut self, time: f64, among: Option<Around<'_, Self::Probe>>)
    -> Result<Self::Probe, SearchStop>;

    /// The end of the stride from the latest probe, unless that is the last.
    fn next_time(&self, latest: &Self::Probe) -> Option<f64>;

    /// A time that must be tried before moving on. It is after the first probe of all, and before `next`.
    fn split_time(&self, among: &Around<'_, Self::Probe>) -> Option<f64>;

    /// The walk moves on to `next`, which is not ready.
    fn pass(&mut self, here: Option<&Self::Probe>, next: &Self::Probe);
}

/// The first probe from `start` that is ready, with the one before it if nothing is hidden between them.
pub type FirstReady<P> = Option<(Option<P>, P)>;

pub fn first_ready<T: Timeline>(timeline: &mut T, start: f64) -> Result<FirstReady<T::Probe>, SearchStop> {
    // Both in the order in which they are reached from where the walk is, which is the last of `behind`.
    let (mut behind, mut ahead) = (Vec::<T::Probe>::new(), vec![timeline.probe(start, None)?]);
    loop {
        let wanted = match (&behind[..], ahead.last()) {
            ([], _) => None,
            ([earlier @ .., here], Some(next)) => {
                let among = Around { before: earlier.last(), here, next };
                timeline.split_time(&among).map(|time| (time, Some(among)))
            }
            ([.., here], None) => match timeline.next_time(here) {
                None => return Ok(None),
                Some(time) => Some((time, None)),
            },
        };
        let Some((time, among)) = wanted else {
            let next = ahead.pop().expect("a stride is taken when there is none");
            if T::is_ready(&next) {
                return Ok(Some((behind.pop(), next)));
            }
            timeline.pass(behind.last(), &next);
            behind.push(next);
            continue;
        };
        match timeline.probe(time, among) {
            Ok(probe) => {
                while let Some(later) = behind.pop_if(|probe| T::time_of(probe) > time) {
                    ahead.push(later);
                }
                ahead.push(probe);
            }
            // Out of iterations, a launch that is a little late is still a hit.
            Err(stop) => {
                return ahead.into_iter().rfind(T::is_ready).map(|ready| Some((None, ready))).ok_or(stop);
            }
        }
    }
}
