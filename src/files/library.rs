//! The folders that the engine's library comes from.

use std::path::Path;

use leadshot_aim::model::Model;
use leadshot_aim::scene::Obstacle;
use leadshot_engine::Ceilings;
use leadshot_engine::host::Library;

use super::folder::Folder;
use super::{levels, models};

pub struct LibraryFiles {
    ceilings: Ceilings,
    pub levels: Folder<Obstacle>,
    pub models: Folder<Model>,
}

impl LibraryFiles {
    pub fn open(levels: Option<&Path>, models: Option<&Path>, ceilings: Ceilings) -> Result<Self, String> {
        Ok(Self {
            ceilings,
            levels: Folder::open(levels, levels::FORMAT)?,
            models: Folder::open(models, models::FORMAT)?,
        })
    }

    pub fn contents(&self) -> Library {
        Library {
            ceilings: self.ceilings.clone(),
            levels: self.levels.contents(),
            models: self.models.contents(),
        }
    }
}
