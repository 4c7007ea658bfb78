//! Surroundings, prepared for one request or for many.

use std::sync::{Arc, OnceLock};

use leadshot_aim::scene::{Scene, SceneView};
use leadshot_aim::{Interrupted, WorkBudget};

use super::unanswered::reading_work;
use crate::library::Library;
use crate::wire::surroundings::{self, ShapeBytes};
use crate::wire::{Refusal, element_limits, proto};

/// Units of work in indexing one obstacle.
const OBSTACLE_WORK: u64 = 8;

/// `None` if there is nothing in them.
pub type Prepared = Result<Option<Arc<Scene>>, Refusal>;

/// Units of work in building obstacles whose shapes take so many bytes.
pub fn building_work(obstacles: usize, shape_bytes: usize) -> u64 {
    OBSTACLE_WORK * obstacles as u64 + reading_work(shape_bytes)
}

/// Pays for building them, or says why they may not be built. `shapes` has those that were sent with them.
fn pay_for(
    given: &proto::Surroundings,
    shapes: &mut ShapeBytes,
    library: &Library,
    work: &WorkBudget<'_>,
) -> Result<Result<(), Refusal>, Interrupted> {
    let before = shapes.0;
    match shapes.add_all(given, &library.ceilings) {
        Ok(()) => work.pay(building_work(given.obstacles.len(), shapes.0 - before)).map(Ok),
        Err(refusal) => Ok(Err(refusal)),
    }
}

pub fn prepare(
    given: &proto::Surroundings,
    shapes: &mut ShapeBytes,
    library: &Library,
    work: &WorkBudget<'_>,
) -> Result<Prepared, Interrupted> {
    Ok(pay_for(given, shapes, library, work)?.and_then(|()| build(given, library)))
}

fn build(given: &proto::Surroundings, library: &Library) -> Prepared {
    let scene =
        Scene::new(surroundings::level(&given.level, &library.levels)?, surroundings::obstacles(given)?);
    Ok((!scene.is_empty()).then(|| Arc::new(scene)))
}

/// Surroundings that requests share. They are checked and indexed once, when first needed.
#[derive(Default)]
pub struct SharedSurroundings {
    encoded: Vec<u8>,
    decoded: OnceLock<Result<proto::Surroundings, Refusal>>,
    scene: OnceLock<Prepared>,
}

impl SharedSurroundings {
    pub fn new(encoded: Vec<u8>) -> Self {
        Self { encoded, ..Self::default() }
    }

    pub fn prepared(scene: Prepared) -> Self {
        Self { scene: scene.into(), ..Self::default() }
    }

    pub(super) fn prepare(&self, library: &Library, work: &WorkBudget<'_>) -> Result<&Prepared, Interrupted> {
        if let Some(scene) = self.scene.get() {
            return Ok(scene);
        }
        work.pay(reading_work(self.encoded.len()))?;
        let allowed =
            match self.decoded.get_or_init(|| element_limits::surroundings(&self.encoded, &library.ceilings))
            {
                Ok(given) => pay_for(given, &mut ShapeBytes::default(), library, work)?.map(|()| given),
                Err(refusal) => Err(refusal.clone()),
            };
        Ok(self.scene.get_or_init(|| build(allowed?, library)))
    }
}

/// One request's own surroundings or else the shared ones, and what it ignores in them.
pub struct RequestScene<'a> {
    own: Option<Prepared>,
    shared: &'a Prepared,
    ignored: Vec<&'a str>,
}

impl<'a> RequestScene<'a> {
    #[inline(always)]
    pub fn new(
        request: &'a proto::InterceptRequest,
        shared: &'a SharedSurroundings,
        library: &Library,
        work: &WorkBudget<'_>,
    ) -> Result<Self, Interrupted> {
        let mut scene = Self { own: None, shared: &Ok(None), ignored: Vec::new() };
        match &request.surroundings {
            Some(own) => scene.own = Some(prepare(own, &mut ShapeBytes::default(), library, work)?),
            None if shared.encoded.is_empty() && shared.scene.get().is_none() => return Ok(scene),
            None => scene.shared = shared.prepare(library, work)?,
        }
        scene.ignored.extend(request.ignore_obstacles.iter().map(String::as_str));
        scene.ignored.sort_unstable();
        scene.ignored.dedup();
        Ok(scene)
    }

    #[inline]
    pub fn view(&self) -> Result<Option<SceneView<'_>>, Refusal> {
        let scene = self.own.as_ref().unwrap_or(self.shared).as_ref().map_err(Refusal::clone)?;
        Ok(scene.as_ref().map(|scene| SceneView::new(scene, &self.ignored)))
    }
}
