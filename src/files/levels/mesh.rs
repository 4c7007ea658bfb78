//! Triangles, as a reader collects them.

use glam::DVec3;

use crate::aim::MAX_MAGNITUDE;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn add_vertex(&mut self, vertex: DVec3) -> Result<(), String> {
        if !vertex.abs().cmple(DVec3::splat(MAX_MAGNITUDE)).all() {
            return Err(format!("a vertex is not finite, or is beyond {MAX_MAGNITUDE:e}"));
        } else if self.vertices.len() == u32::MAX as usize {
            return Err("there are too many vertices".to_owned());
        }
        self.vertices.push(vertex);
        Ok(())
    }
}
