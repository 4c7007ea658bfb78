//! meshopt and Draco.

use draco_core::{DecoderBuffer, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::document::{Meshopt, Whole};
use crate::formats::levels::mesh::MAX_ELEMENTS;

pub fn meshopt(packed: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (count, stride) = (packed.count.0, packed.source.byte_stride.0);
    let damaged = |cause: &dyn std::fmt::Debug| format!("its meshopt data is damaged: {cause:?}");
    let indices = |codec: fn(&mut [u32], &[u8]) -> Result<(), indexcodec::DecodeError>| {
        let mut indices = vec![0; count];
        codec(&mut indices, bytes).map_err(|error| damaged(&error))?;
        Ok(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
    };
    match (packed.mode.as_str(), stride) {
        _ if count > 3 * MAX_ELEMENTS => Err(damaged(&"its count")),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => indices(indexcodec::decode_index_buffer),
        ("INDICES", 2 | 4) => indices(indexcodec::decode_index_sequence),
        ("ATTRIBUTES", 4..=256)
            if stride.is_multiple_of(4)
                && count.checked_mul(stride).is_some_and(|bytes| bytes / 32 <= MAX_ELEMENTS) =>
        {
            let mut vertices = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut vertices, count, stride, bytes)
                .map_err(|error| damaged(&error))?;
            unfiltered(vertices, packed.filter.as_deref(), stride)
        }
        _ => Err(damaged(&"its mode, count or stride")),
    }
}

/// The other filters are for normals and colours.
fn unfiltered(bytes: Vec<u8>, filter: Option<&str>, stride: usize) -> Result<Vec<u8>, String> {
    match filter.unwrap_or("NONE") {
        "NONE" => Ok(bytes),
        "EXPONENTIAL" => {
            let mut words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
            vertexfilter::decode_filter_exp(&mut words);
            Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
        }
        "QUATERNION" if stride == 8 => {
            let mut parts: Vec<_> = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
            vertexfilter::decode_filter_quat(&mut parts);
            Ok(parts.into_iter().flat_map(i16::to_le_bytes).collect())
        }
        other => Err(format!("the meshopt filter {other} does not suit positions")),
    }
}

/// The numbers of the attribute with this id, and the triangles' corners.
pub fn draco(bytes: &[u8], attribute: Whole) -> Result<(Vec<[f64; 3]>, Vec<u32>), String> {
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh).map_err(|error| {
        format!(
            "its Draco data cannot be read ({error}): unpack it with `npx @gltf-transform/cli copy OLD NEW`"
        )
    })?;
    let positions =
        mesh.attribute_by_unique_id(attribute.0 as u32).ok_or("its Draco data has no positions")?;
    let positions = positions
        .read_f32s(mesh.num_points(), 3)
        .as_chunks()
        .0
        .iter()
        .map(|point| point.map(f64::from))
        .collect();
    Ok((positions, mesh.faces().iter().flatten().map(|corner| corner.0).collect()))
}
