//! Level meshes, in OBJ or glTF.

mod gltf;
mod mesh;
mod obj;

use leadshot_aim::scene::{Mesh, Obstacle, Shape};

use super::text::refuse_lfs_pointer;

/// In lower case.
pub const EXTENSIONS: &[&str] = &["obj", "gltf", "glb"];

/// `extension` is one of [`EXTENSIONS`]. `read_file` fetches a buffer that a glTF file refers to, by its
/// path from that file.
pub fn decode(
    name: &str,
    extension: &str,
    bytes: impl AsRef<[u8]>,
    read_file: &dyn Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Obstacle, String> {
    refuse_lfs_pointer(bytes.as_ref())?;
    let read = match extension {
        "obj" => obj::parse(bytes.as_ref())?,
        _ => gltf::parse(bytes.as_ref(), &|path| {
            read_file(path).and_then(|buffer| refuse_lfs_pointer(&buffer).map(|()| buffer))
        })?,
    };
    // Indexing takes the most memory, so a large file is freed first.
    drop(bytes);
    let mesh = Mesh::new(read.vertices, read.triangles);
    if mesh.triangle_count() == 0 {
        return Err("it has no triangles".to_owned());
    }
    Ok(Obstacle::still(name.to_owned(), Shape::Mesh(Box::new(mesh))))
}
