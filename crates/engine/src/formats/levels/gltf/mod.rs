//! glTF 2.0, as JSON or binary: the triangles of the default scene, in that scene's coordinates.

mod accessors;
mod buffers;
mod compression;
mod container;
mod document;

use glam::{DMat4, DQuat, DVec3};

use super::mesh::Mesh;
use buffers::{Buffers, ReadFile};
use compression::draco;
use document::{Attributes, Document, Node, Packed, Primitive, Whole, element};

const TRIANGLES: Whole = Whole(4);
const STRIP: Whole = Whole(5);
const FAN: Whole = Whole(6);
/// Nodes can share their lists of instances, so a small file can place very many.
const MAX_INSTANCES: usize = 1 << 20;

pub fn parse(bytes: &[u8], read_file: ReadFile<'_>) -> Result<Mesh, String> {
    let (document, binary_chunk) = container::open(bytes)?;
    let (buffers, mut mesh) = (Buffers::new(&document, binary_chunk, read_file), Mesh::default());
    for (index, transforms) in placements(&buffers)?.into_iter().enumerate() {
        for primitive in document.meshes[index].primitives.iter().filter(|_| !transforms.is_empty()) {
            add(&mut mesh, &buffers, primitive, &transforms)
                .map_err(|cause| format!("meshes[{index}]: {cause}"))?;
        }
    }
    Ok(mesh)
}

/// For each mesh, the transforms that place its copies.
fn placements(buffers: &Buffers<'_>) -> Result<Vec<Vec<DMat4>>, String> {
    let Document { scene, scenes, nodes, meshes, .. } = buffers.document;
    let roots = match *scene {
        Some(index) => element(scenes, "scenes", index)?,
        None => scenes
            .iter()
            .find(|scene| !scene.nodes.is_empty())
            .ok_or("it has no scene with anything in it")?,
    };
    let mut pending: Vec<_> = roots.nodes.iter().map(|&node| (node, DMat4::IDENTITY)).collect();
    let (mut seen, mut placed) = (vec![false; nodes.len()], vec![Vec::new(); meshes.len()]);
    let mut count = 0;
    while let Some((index, parent)) = pending.pop() {
        let node = element(nodes, "nodes", index)?;
        if std::mem::replace(&mut seen[index.0], true) {
            return Err(format!("nodes[{}] has two parents, or is its own ancestor", index.0));
        }
        let own = || pose(node.translation.into(), node.rotation, node.scale);
        let transform = parent * node.matrix.as_ref().map_or_else(own, DMat4::from_cols_array);
        if let Some(mesh) = node.mesh {
            element(meshes, "meshes", mesh).map_err(|cause| format!("nodes[{}].mesh: {cause}", index.0))?;
            let instances =
                instances(buffers, node).map_err(|cause| format!("nodes[{}]: {cause}", index.0))?;
            count += instances.len();
            if count > MAX_INSTANCES {
                return Err(format!("it places over {MAX_INSTANCES} meshes"));
            }
            placed[mesh.0].extend(instances.into_iter().map(|instance| transform * instance));
        }
        pending.extend(node.children.iter().map(|&child| (child, transform)));
    }
    Ok(placed)
}

fn pose(translation: DVec3, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DMat4 {
    // A quantized rotation is only nearly a unit.
    let rotation = rotation
        .and_then(|parts| glam::DVec4::from(parts).try_normalize())
        .map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DMat4::from_scale_rotation_translation(scale.map_or(DVec3::ONE, DVec3::from), rotation, translation)
}

/// Within their node. One that is not instanced has one, where it is.
fn instances(buffers: &Buffers<'_>, node: &Node) -> Result<Vec<DMat4>, String> {
    fn optional<const N: usize>(
        buffers: &Buffers<'_>,
        accessor: Option<Whole>,
    ) -> Result<Vec<[f64; N]>, String> {
        accessor.map_or(Ok(Vec::new()), |accessor| accessors::read(buffers, accessor, "instances"))
    }
    let Some(Packed { attributes, .. }) = &node.extensions.instances else {
        return Ok(vec![DMat4::IDENTITY]);
    };
    let (translations, rotations) =
        (optional(buffers, attributes.translation)?, optional(buffers, attributes.rotation)?);
    let scales = optional(buffers, attributes.scale)?;
    let instance = |index: usize| {
        let translation = translations.get(index).copied().unwrap_or_default();
        pose(translation.into(), rotations.get(index).copied(), scales.get(index).copied())
    };
    Ok((0..translations.len().max(rotations.len()).max(scales.len()).max(1)).map(instance).collect())
}

fn add(
    mesh: &mut Mesh,
    buffers: &Buffers<'_>,
    primitive: &Primitive,
    transforms: &[DMat4],
) -> Result<(), String> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let Some(accessor) = primitive.attributes.position.filter(|_| [TRIANGLES, STRIP, FAN].contains(&mode))
    else {
        return Ok(());
    };
    let (positions, corners, mode) = match &primitive.extensions.draco {
        Some(Packed { buffer_view, attributes: Attributes { position: Some(id), .. } }) => {
            let (mut positions, corners) = draco(buffers.view(*buffer_view)?.0, *id)?;
            accessors::normalise(
                element(&buffers.document.accessors, "accessors", accessor)?,
                &mut positions,
            )?;
            (positions, corners, TRIANGLES)
        }
        _ => {
            let positions = accessors::read(buffers, accessor, "positions")?;
            let indices =
                primitive.indices.map(|indices| accessors::read(buffers, indices, "indices")).transpose()?;
            // One that is not a whole number is no vertex's, and is refused as such.
            let corner = |[index]: [f64; 1]| Whole::try_from(index).map_or(u32::MAX, |index| index.0 as u32);
            let corners = indices.map_or_else(
                || (0..positions.len() as u32).collect(),
                |indices| indices.into_iter().map(corner).collect(),
            );
            (positions, corners, mode)
        }
    };
    if let Some(index) = corners.iter().find(|&&index| index as usize >= positions.len()) {
        return Err(format!("there is no vertex {index}: it has {}", positions.len()));
    }
    let triangles: Vec<[u32; 3]> = match (mode, corners.as_chunks()) {
        (STRIP, _) => corners.array_windows().copied().collect(),
        (FAN, _) => corners.array_windows().map(|&[_, second, third]| [corners[0], second, third]).collect(),
        (_, (triangles, [])) => triangles.to_vec(),
        _ => return Err(format!("its {} corners do not make whole triangles", corners.len())),
    };
    for transform in transforms {
        let first = mesh.vertices.len() as u32;
        positions
            .iter()
            .try_for_each(|&position| mesh.add_vertex(transform.transform_point3(position.into())))?;
        mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    Ok(())
}
