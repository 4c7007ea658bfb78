//! glTF 2.0, as JSON or binary: the triangles of the default scene, in that scene's coordinates.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use glam::{DMat4, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::json::validation::Validate;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic, buffer};

use super::mesh::Mesh;
use crate::files::text;

/// These change what the triangles are, and are not read. Any other extension is about looks.
const GEOMETRY_EXTENSIONS: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];
/// Optional by the standard, but without it most copies of a mesh would be missing.
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The bytes before the first chunk's data.
const GLB_HEADERS: usize = 20;

/// `folder` is where the file's buffers are, if they are not inside it.
pub fn parse(bytes: &[u8], folder: &Path) -> Result<Mesh, String> {
    // The gltf crate indexes and asserts where a damaged file should get an error.
    std::panic::catch_unwind(|| read(bytes, folder))
        .unwrap_or_else(|_| Err("it is not valid glTF".to_owned()))
}

fn read(bytes: &[u8], folder: &Path) -> Result<Mesh, String> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes {
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        if !(GLB_HEADERS..=bytes.len()).contains(&length) {
            return Err(format!("its header gives a length of {length} bytes, and it has {}", bytes.len()));
        }
    }
    let json = if bytes.starts_with(b"glTF") { None } else { Some(text::decode(bytes)) };
    let bytes = json.as_deref().map_or(bytes, str::as_bytes);
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    validate(&document)?;
    let buffers = document.buffers().map(|buffer| contents(&buffer, blob.as_deref(), folder));
    let buffers = buffers.collect::<Result<Vec<_>, _>>()?;

    let mut mesh = Mesh::default();
    for (source, transform) in placed_meshes(&document)? {
        for primitive in source.primitives() {
            add(&mut mesh, &primitive, transform, &buffers)
                .map_err(|cause| format!("meshes[{}]: {cause}", source.index()))?;
        }
    }
    Ok(mesh)
}

/// Checks the parts of the document that geometry depends on.
fn validate(document: &Document) -> Result<(), String> {
    let unread = document.extensions_required().find(|name| GEOMETRY_EXTENSIONS.contains(name));
    if let Some(name) = unread.or_else(|| document.extensions_used().find(|&name| name == INSTANCING)) {
        return Err(format!("it uses {name}: export it without that"));
    }
    let root = document.as_json();
    let indices = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = indices.map(|index| index.value()).find(|&index| index >= root.accessors.len()) {
        return Err(format!("there is no accessors[{index}]"));
    }
    let mut faults = Vec::new();
    root.validate(root, gltf::json::Path::new, &mut |path, fault| faults.push((path(), fault)));
    let matters = |path: &str| {
        ["accessors", "buffer", "meshes", "nodes", "scene"].iter().any(|part| path.starts_with(part))
            && ![".min", ".max", ".material"].iter().any(|part| path.ends_with(part))
    };
    let fault = faults.iter().find(|(path, _)| matters(path.as_str()));
    fault.map_or(Ok(()), |(path, fault)| Err(format!("{path}: {fault}")))
}

fn contents<'a>(
    buffer: &buffer::Buffer<'_>,
    blob: Option<&'a [u8]>,
    folder: &Path,
) -> Result<Cow<'a, [u8]>, String> {
    let bytes = match buffer.source() {
        buffer::Source::Bin => {
            blob.map(Cow::Borrowed).ok_or_else(|| "its binary chunk is missing".to_owned())
        }
        buffer::Source::Uri(uri) => match uri
            .strip_prefix("data:")
            .and_then(|rest| rest.split_once(";base64,"))
        {
            Some((_, data)) => base64::prelude::BASE64_STANDARD
                .decode(data)
                .map(Cow::Owned)
                .map_err(|error| error.to_string()),
            None => {
                let file = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                std::fs::read(folder.join(&*file)).map(Cow::Owned).map_err(|error| format!("{file}: {error}"))
            }
        },
    };
    let whole = |bytes: Cow<'a, [u8]>| match bytes.len() {
        length if length < buffer.length() => {
            Err(format!("it has {length} of its {} bytes", buffer.length()))
        }
        _ => Ok(bytes),
    };
    bytes.and_then(whole).map_err(|cause| format!("buffers[{}]: {cause}", buffer.index()))
}

/// Each use of a mesh, with the transform that places it.
fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, DMat4)>, String> {
    let mut pending: Vec<_> = match document.default_scene().or_else(|| document.scenes().next()) {
        Some(scene) => scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect(),
        None => return Err("it has no scene".to_owned()),
    };
    let mut seen = vec![false; document.nodes().len()];
    let mut placed = Vec::new();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("nodes[{}] has two parents, or is its own ancestor", node.index()));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        placed.extend(node.mesh().map(|mesh| (mesh, transform)));
        pending.extend(node.children().map(|child| (child, transform)));
    }
    Ok(placed)
}

fn add(
    mesh: &mut Mesh,
    primitive: &Primitive<'_>,
    transform: DMat4,
    buffers: &[Cow<'_, [u8]>],
) -> Result<(), String> {
    let has_faces = matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) =
        primitive.get(&Semantic::Positions).filter(|accessor| has_faces && accessor.count() > 0)
    else {
        return Ok(());
    };
    if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3) {
        return Err("its positions are not three floats each".to_owned());
    }
    let whole_numbers = |accessor: Accessor<'_>| {
        accessor.dimensions() == Dimensions::Scalar
            && matches!(accessor.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    };
    if !primitive.indices().is_none_or(whole_numbers) {
        return Err("its indices are not unsigned integers".to_owned());
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &bytes[..]));
    let first = mesh.vertices.len() as u32;
    for position in reader.read_positions().ok_or("its positions are outside their buffer")? {
        mesh.add_vertex(transform.transform_point3(Vec3::from(position).as_dvec3()))?;
    }
    let count = mesh.vertices.len() as u32 - first;
    let indices: Vec<u32> = match primitive.indices() {
        Some(accessor) if accessor.count() == 0 => Vec::new(),
        Some(_) => reader.read_indices().ok_or("its indices are outside their buffer")?.into_u32().collect(),
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(format!("there is no vertex {index}: it has {count}"));
    }
    let corners = |three: &[u32]| [three[0], three[1], three[2]].map(|index| first + index);
    match primitive.mode() {
        Mode::TriangleStrip => mesh.triangles.extend(indices.windows(3).map(corners)),
        Mode::TriangleFan => {
            mesh.triangles.extend(indices.windows(3).map(|three| corners(&[indices[0], three[1], three[2]])))
        }
        _ if indices.len().is_multiple_of(3) => mesh.triangles.extend(indices.chunks(3).map(corners)),
        _ => return Err(format!("its {} corners do not make whole triangles", indices.len())),
    }
    Ok(())
}
