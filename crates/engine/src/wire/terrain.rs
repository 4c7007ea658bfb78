//! The obstacles that have many parts: `Mesh`, `Heightfield` and `Voxels`.

use glam::{DMat3, DVec3, UVec3};
use leadshot_aim::MAX_MAGNITUDE;
use leadshot_aim::scene::{Heightfield, Lattice, Mesh, Voxels};

use super::refusal::Refusal;
use super::{check, proto};

/// The cosine between two steps that pass for a right angle. Rounding stays well inside, and mistakes do not.
const RIGHT_ANGLE_SLACK: f64 = 0.01;

pub fn mesh(proto::Mesh { vertices, triangles }: &proto::Mesh) -> Result<Mesh, Refusal> {
    check::whole_vectors(vertices.len(), "mesh.vertices")?;
    check::whole_vectors(triangles.len(), "mesh.triangles")?;
    check::numbers(vertices, "mesh.vertices")?;
    check::required(triangles.first(), "mesh.triangles")?;
    let count = vertices.len() / 3;
    if let Some(index) = triangles.iter().position(|&corner| corner as usize >= count) {
        let complaint = format_args!("is {}, and the {count} vertices are counted from 0", triangles[index]);
        return Err(Refusal::invalid(&format!("mesh.triangles[{index}]"), complaint));
    }
    let vertices = vertices.as_chunks().0.iter().copied().map(DVec3::from_array).collect();
    Ok(Mesh::new(vertices, triangles.as_chunks().0.to_vec()))
}

pub fn heightfield(spec: &proto::Heightfield) -> Result<Heightfield, Refusal> {
    let (columns, heights) = (spec.columns as usize, &spec.heights);
    if columns < 2 {
        return Err(Refusal::invalid(
            "heightfield.columns",
            format_args!("must be 2 or more, and is {columns}"),
        ));
    } else if heights.len() < 2 * columns || !heights.len().is_multiple_of(columns) {
        let complaint =
            format_args!("has {} numbers, which is not 2 or more rows of {columns}", heights.len());
        return Err(Refusal::conflict("heightfield.heights", complaint));
    }
    check::numbers(heights, "heightfield.heights")?;
    let highest = heights.iter().fold(0.0, |highest, height| height.abs().max(highest));
    let given = [
        (spec.column_step, "heightfield.column_step", columns as f64),
        (spec.row_step, "heightfield.row_step", (heights.len() / columns) as f64),
        (spec.up, "heightfield.up", highest),
    ];
    let mut steps = [DVec3::ZERO; 3];
    for (axis, (step, field, count)) in given.into_iter().enumerate() {
        steps[axis] = check::required_vector(step, field)?;
        step_length(steps[axis].length(), count, field)?;
        let is_askew =
            |&other: &usize| steps[other].normalize().dot(steps[axis].normalize()).abs() > RIGHT_ANGLE_SLACK;
        if let Some(other) = (0..axis).find(is_askew) {
            return Err(Refusal::conflict(
                field,
                format_args!("must be at right angles to {}", given[other].1),
            ));
        }
    }
    let lattice = Lattice {
        origin: check::vector(spec.origin, "heightfield.origin")?,
        steps: DMat3::from_cols(steps[0], steps[1], steps[2]),
        columns: spec.columns,
        flip_diagonals: spec.flip_diagonals,
    };
    Ok(Heightfield::new(lattice, heights.clone()))
}

pub fn voxel_counts(spec: &proto::Voxels) -> UVec3 {
    UVec3::new(spec.count_x, spec.count_y, spec.count_z)
}

pub fn voxels(spec: &proto::Voxels) -> Result<Voxels, Refusal> {
    let (origin, counts) = (check::vector(spec.origin, "voxels.origin")?, voxel_counts(spec));
    if counts.min_element() == 0 {
        return Err(Refusal::missing(
            ["voxels.count_x", "voxels.count_y", "voxels.count_z"][counts.min_position()],
        ));
    }
    let size = check::positive(spec.size, "voxels.size")?;
    step_length(size, counts.max_element().into(), "voxels.size")?;
    let cubes: u128 = counts.to_array().into_iter().map(u128::from).product();
    let covered: u128 = spec.runs.iter().copied().map(u128::from).sum();
    if cubes > u32::MAX.into() {
        return Err(Refusal::invalid(
            "voxels",
            format_args!("has {cubes} cubes, and the most is {}", u32::MAX),
        ));
    } else if covered != cubes {
        return Err(Refusal::conflict(
            "voxels.runs",
            format_args!("add up to {covered}, and there are {cubes} cubes"),
        ));
    }
    Ok(Voxels::new(origin, size, counts, &spec.runs))
}

/// Refuses a step that is too short to divide by, or that `count` of take too far.
fn step_length(length: f64, count: f64, field: &str) -> Result<(), Refusal> {
    if length < MAX_MAGNITUDE.recip() {
        return Err(Refusal::invalid(field, "must not be zero, or next to it"));
    } else if length * count > MAX_MAGNITUDE {
        return Err(Refusal::invalid(field, format_args!("makes the shape larger than {MAX_MAGNITUDE:e}")));
    }
    Ok(())
}
