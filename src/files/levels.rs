//! Level files.

use leadshot_aim::scene::{Obstacle, Shape};
use leadshot_engine::formats::levels::{EXTENSIONS, decode};

use super::folder::{File, Format};

pub const FORMAT: Format<Obstacle> = Format { flag: "--levels", extensions: EXTENSIONS, parse };

fn parse(
    File { path, name, extension, bytes, lost_final_newline, inputs }: File<'_>,
) -> Result<Obstacle, String> {
    // OBJ has no end mark, and half a level would let shots through its walls.
    if extension == "obj" && lost_final_newline {
        return Err("it looks cut short: end it with a newline".to_owned());
    }
    let read_beside = |file: &str| inputs.read(&path.with_file_name(file)).map_err(|error| error.to_string());
    let level = decode(name, extension, bytes, &read_beside)?;
    if let Shape::Mesh(mesh) = &level.shape {
        tracing::info!(name, triangles = mesh.triangle_count(), "loaded a level");
    }
    Ok(level)
}
