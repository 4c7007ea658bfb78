//! Triangles, as a reader collects them.

use glam::DVec3;
use leadshot_aim::MAX_MAGNITUDE;

/// Instances and compression let a small file describe any number, and this many take 20 GB to index.
pub const MAX_ELEMENTS: usize = 1 << 27;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn add_vertex(&mut self, vertex: DVec3) -> Result<(), String> {
        if !vertex.abs().cmple(DVec3::splat(MAX_MAGNITUDE)).all() {
            return Err(format!("a vertex is not finite, or is beyond {MAX_MAGNITUDE:e}"));
        } else if self.vertices.len().max(self.triangles.len()) >= MAX_ELEMENTS {
            return Err(format!("it has over {MAX_ELEMENTS} vertices or triangles"));
        }
        self.vertices.push(vertex);
        Ok(())
    }
}
