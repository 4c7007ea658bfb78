//! Level meshes, read from a folder at start.

mod gltf;
mod mesh;
mod obj;

use std::path::Path;

use super::folder::{File, Named};
use crate::aim::scene::Level;

pub type Levels = Named<Level>;

pub fn load(folder: &Path) -> Result<Levels, String> {
    Named::load(folder, "--levels", &["obj", "gltf", "glb"], |File { path, name, extension, bytes }| {
        let mesh = if extension == "obj" {
            obj::parse(&bytes)?
        } else {
            gltf::parse(&bytes, path.parent().unwrap_or(path))?
        };
        drop(bytes);
        let level = Level::new(name.to_owned(), mesh.vertices, mesh.triangles);
        if level.triangle_count() == 0 {
            return Err("it has no triangles".to_owned());
        }
        tracing::info!(name, triangles = level.triangle_count(), "loaded a level");
        Ok(level)
    })
}
