//! Surroundings, prepared for one request or for many.

use std::sync::OnceLock;

use super::store::{Scope, Service};
use super::unanswered::reading_work;
use crate::aim::scene::{Scene, SceneView};
use crate::aim::{Interrupted, WorkBudget};
use crate::wire::{Fields, Refusal, element_limits, proto, surroundings};

/// Units of work in indexing one obstacle.
const OBSTACLE_WORK: u64 = 8;
/// An obstacle, with its part of the index.
const BYTES_AN_OBSTACLE: usize = 400;

/// `None` if there is nothing in them.
type Prepared = Result<Option<Scene>, Refusal>;

/// Surroundings that requests share. They are checked and indexed once, when first needed.
#[derive(Default)]
pub struct SharedSurroundings {
    encoded: Vec<u8>,
    scene: OnceLock<Prepared>,
}

impl SharedSurroundings {
    pub fn new(encoded: Vec<u8>) -> Self {
        Self { encoded, scene: OnceLock::new() }
    }

    pub fn refused(refusal: Refusal) -> Self {
        Self { encoded: Vec::new(), scene: OnceLock::from(Err(refusal)) }
    }

    /// About how many bytes they take: encoded, decoded and prepared.
    pub fn memory(&self) -> usize {
        3 * self.encoded.len() + BYTES_AN_OBSTACLE * Fields(&self.encoded).count()
    }

    pub fn prepare(&self, service: &Service, work: &WorkBudget<'_>) -> Result<&Prepared, Interrupted> {
        if self.scene.get().is_none() {
            work.pay(reading_work(self.encoded.len()))?;
        }
        Ok(self.scene.get_or_init(|| {
            let mut decoded = proto::Surroundings::default();
            element_limits::decode(&self.encoded, &service.ceilings, &mut decoded)
                .map_err(|refusal| refusal.within("surroundings"))?;
            surroundings::scene(&decoded, &Scope { service, tracks: None, work })
        }))
    }
}

/// One request's own surroundings or else the shared ones, and what it ignores in them.
pub struct RequestScene<'a> {
    own: Option<Box<Prepared>>,
    shared: &'a Prepared,
    ignored: Vec<&'a str>,
}

impl<'a> RequestScene<'a> {
    #[inline]
    pub fn new(
        request: &'a proto::InterceptRequest,
        shared: &'a SharedSurroundings,
        service: &Service,
        work: &WorkBudget<'_>,
    ) -> Result<Self, Interrupted> {
        let mut scene = Self { own: None, shared: &Ok(None), ignored: Vec::new() };
        match &request.surroundings {
            Some(own) => {
                work.pay(OBSTACLE_WORK * own.obstacles.len() as u64)?;
                scene.own = Some(Box::new(surroundings::scene(own, &Scope { service, tracks: None, work })));
            }
            None if shared.encoded.is_empty() && shared.scene.get().is_none() => return Ok(scene),
            None => scene.shared = shared.prepare(service, work)?,
        }
        scene.ignored.extend(request.ignore_obstacles.iter().map(String::as_str));
        scene.ignored.sort_unstable();
        Ok(scene)
    }

    #[inline]
    pub fn view(&self) -> Result<Option<SceneView<'_>>, Refusal> {
        let scene = self.own.as_deref().unwrap_or(self.shared).as_ref().map_err(Refusal::clone)?;
        Ok(scene.as_ref().map(|scene| SceneView::new(scene, &self.ignored)))
    }
}
