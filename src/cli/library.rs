//! The flags that decide answers, for the commands that solve.

use std::path::PathBuf;

use leadshot_engine::Ceilings;

use super::ceilings::CeilingFlags;
use super::output::Failure;
use crate::files::LibraryFiles;

#[derive(clap::Args)]
#[command(next_help_heading = "Levels and models")]
pub struct LibraryFlags {
    /// A folder of OBJ, glTF and GLB files. Each is a level, named by its file stem
    #[arg(long, env = "LEADSHOT_LEVELS", value_name = "DIR")]
    levels: Option<PathBuf>,

    /// A folder of NAME.model files from `leadshot train`
    #[arg(long, env = "LEADSHOT_MODELS", value_name = "DIR")]
    models: Option<PathBuf>,

    #[command(flatten)]
    ceilings: CeilingFlags,
}

impl LibraryFlags {
    /// `others` gives the ceilings that have no flag here.
    pub fn open(&self, others: Ceilings) -> Result<LibraryFiles, Failure> {
        LibraryFiles::open(self.levels.as_deref(), self.models.as_deref(), self.ceilings.over(others))
    }
}
