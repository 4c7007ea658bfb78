//! The flags that decide answers, for the commands that solve.

use std::path::PathBuf;

use super::output::Failure;
use crate::files::{levels, models};
use crate::service::Service;
use crate::wire::Ceilings;

#[derive(clap::Args)]
#[command(next_help_heading = "Levels and models")]
pub struct ServiceFlags {
    /// A folder of OBJ, glTF and GLB files. Each is a level, named by its file stem
    #[arg(long, env = "LEADSHOT_LEVELS", value_name = "DIR")]
    levels: Option<PathBuf>,

    /// A folder of NAME.model files from `leadshot train`
    #[arg(long, env = "LEADSHOT_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,

    #[command(flatten)]
    ceilings: Ceilings,
}

impl ServiceFlags {
    pub fn load(&self) -> Result<Service, Failure> {
        let levels = self.levels.as_deref().map(levels::load).transpose()?.unwrap_or_default();
        let models = self.models.as_deref().map(models::load).transpose()?.unwrap_or_default();
        Ok(Service { ceilings: self.ceilings.clone(), levels, models })
    }
}
