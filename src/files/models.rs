//! Model files.

use std::fs;
use std::io::Write;
use std::path::Path;

use leadshot_aim::model::Model;
use leadshot_engine::formats::models::{EXTENSION, decode, encode};

use super::folder::{File, Format};

pub const FORMAT: Format<Model> = Format { flag: "--models", extensions: &[EXTENSION], parse };

fn parse(file: File<'_>) -> Result<Model, String> {
    let model = decode(&file.bytes)?;
    tracing::info!(name = file.name, knows_places = model.neighbour_index.is_some(), "loaded a model");
    Ok(model)
}

pub fn read(path: &Path) -> Result<Model, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string());
    bytes.and_then(|bytes| decode(&bytes)).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// A reader finds the old file or the new one, and never a part of either.
pub fn write(path: &Path, model: &Model) -> std::io::Result<()> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let mut file = fs::File::create(&draft)?;
    let written = file.write_all(&encode(model)).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
