//! Gets the document out of a `.gltf` or a `.glb`, if it is of a kind that can be read.

use serde::Deserialize;
use serde_json::Value;

use super::document::Document;
use crate::formats::text;

/// The beginnings of the names of extensions that are read, or that leave the triangles as they are.
const UNDERSTOOD: [&str; 16] = [
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_animation_",
    "KHR_node_",
    "KHR_xmp",
    "KHR_interactivity",
];

/// What says whether the rest can be read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Preamble {
    asset: Value,
    extensions_required: Vec<String>,
    materials: Value,
    textures: Value,
    images: Value,
    animations: Value,
}

/// The document, and a `.glb`'s binary chunk.
pub fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), String> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = text::decode(json);
    // Some exporters pad the chunk with zeros.
    let json = json.trim_end_matches('\0');
    let Preamble { asset, extensions_required, materials, textures, images, animations } = from_json(json)?;
    if asset["version"].to_string().trim_start_matches('"').starts_with('1') {
        return Err(OLD_VERSION.to_owned());
    }
    let looks = [materials, textures, images, animations].map(|part| part.to_string());
    let understood = |name: &&String| {
        UNDERSTOOD.iter().any(|known| name.starts_with(known))
            || looks.iter().any(|part| part.contains(&format!("{name:?}:")))
    };
    match extensions_required.iter().find(|name| !understood(name)) {
        Some(name) => {
            Err(format!("it requires the extension {name}, which is not read: export it without that"))
        }
        None => Ok((from_json(json)?, binary)),
    }
}

const OLD_VERSION: &str =
    "it is glTF 1.0, and only 2.0 is read: convert it with `npx gltf-pipeline -i OLD -o NEW`";

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| error.to_string())
}

/// The JSON chunk, and the binary one.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    const HEADER: usize = 12;
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let length = word(8).unwrap_or(HEADER);
    if word(4) == Some(1) {
        return Err(OLD_VERSION.to_owned());
    } else if length > bytes.len() {
        return Err(format!("its header gives a length of {length} bytes, and it has {}", bytes.len()));
    }
    // Each begins with its length and its type.
    let chunk = |at: usize, kind: &[u8]| {
        let (found, data) = bytes.get(at + 4..word(at)?.checked_add(at + 8)?)?.split_at(4);
        (found == kind).then_some(data)
    };
    let json = chunk(HEADER, b"JSON").ok_or("its JSON chunk is missing or cut short")?;
    Ok((json, chunk(HEADER + 8 + json.len(), b"BIN\0")))
}
