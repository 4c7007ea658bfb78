//! The levels and models that have been loaded.

use std::sync::Arc;

use leadshot_aim::model::Model;
use leadshot_aim::scene::Obstacle;

use crate::formats::{Named, levels, models};
use crate::wire::{Ceilings, Error, Reason};

/// Everything that an answer depends on, besides its request and its world. A call keeps the one that
/// it began with, so that loading cannot come between two of its shots.
#[derive(Clone)]
pub struct Library {
    /// What requests are held to.
    pub ceilings: Ceilings,
    /// For `Surroundings.level`.
    pub levels: Named<Obstacle>,
    /// For `History.model`.
    pub models: Named<Model>,
}

/// A file that has been decoded.
pub enum Asset {
    Level(String, Arc<Obstacle>),
    Model(String, Arc<Model>),
}

impl Asset {
    /// The extension tells its format, and the stem is its name.
    pub fn decode(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let base_name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (name, extension) =
            base_name.rsplit_once('.').filter(|(name, _)| !name.is_empty()).unwrap_or_default();
        let no_other_file =
            |_: &str| Err("it is another file: export one .glb, or embed the buffers".to_owned());
        let asset = match extension.to_ascii_lowercase().as_str() {
            models::EXTENSION => {
                models::decode(bytes).map(|model| Self::Model(name.to_owned(), model.into()))
            }
            known if levels::EXTENSIONS.contains(&known) => {
                levels::decode(name, known, bytes, &no_other_file)
                    .map(|level| Self::Level(name.to_owned(), level.into()))
            }
            _ => Err(format!(
                "it needs a name, and then .{} or .{}",
                levels::EXTENSIONS.join(", ."),
                models::EXTENSION
            )),
        };
        asset.map_err(|cause| Reason::InvalidValue.error(format!("{file_name}: {cause}")))
    }
}

impl Library {
    /// In place of any of the same kind and name.
    pub(crate) fn insert(&mut self, asset: Asset) {
        match asset {
            Asset::Level(name, level) => drop(self.levels.insert(name, level)),
            Asset::Model(name, model) => drop(self.models.insert(name, model)),
        }
    }
}
