//! The playground's question about what lies near a shot, and its answer. They are JSON, and no part of
//! the contract.

use std::collections::BTreeMap;

use glam::DVec3;
use leadshot_aim::scene::{Move, Nearby, Part};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::proto::{Surroundings, descriptor_of};
use super::refusal::Refusal;
use super::{check, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Given<'a> {
    #[serde(borrow)]
    surroundings: &'a RawValue,
    from: [f64; 3],
    to: [f64; 3],
    radius: f64,
}

pub struct GeometryQuery {
    /// An encoded `Surroundings`, yet to be checked.
    pub surroundings: Vec<u8>,
    pub line: Move,
    pub radius: f64,
}

impl GeometryQuery {
    pub fn read(text: &[u8]) -> Result<Self, Refusal> {
        let Given { surroundings, from, to, radius } = serde_json::from_slice(text).map_err(|error| {
            // serde quotes whatever it did not expect, however long.
            let cause = error.to_string();
            Refusal::unreadable_json(&cause[..cause.floor_char_boundary(400)])
        })?;
        check::numbers(&from, "from")?;
        check::numbers(&to, "to")?;
        Ok(Self {
            line: Move::between(from.into(), to.into()),
            radius: check::positive(radius, "radius")?,
            surroundings: json::to_binary(&descriptor_of::<Surroundings>(), surroundings.get().as_bytes())
                .map_err(|cause| Refusal::unreadable_json(cause).within("surroundings"))?,
        })
    }
}

#[derive(Serialize)]
struct Geometry<'a> {
    radius: f64,
    /// By the obstacle's id, or the level's name.
    shapes: BTreeMap<&'a str, Shape>,
}

#[derive(Default, Serialize)]
struct Shape {
    triangles: Vec<[[f64; 3]; 3]>,
    /// Solid voxels, each by its least and its greatest corner.
    boxes: Vec<[[f64; 3]; 2]>,
}

pub fn write_geometry(nearby: &Nearby<'_>, output: &mut Vec<u8>) {
    let mut shapes = BTreeMap::<_, Shape>::new();
    for piece in &nearby.pieces {
        let shape = shapes.entry(piece.name()).or_default();
        match piece.part() {
            Part::Triangle(triangle) => {
                shape.triangles.push([triangle.a, triangle.b, triangle.c].map(Into::into));
            }
            Part::Block(block) | Part::Solid(block) => {
                let half = DVec3::from(DVec3::AXES.map(|axis| block.extent_along(axis)));
                shape.boxes.push([block.middle() - half, block.middle() + half].map(Into::into));
            }
        }
    }
    serde_json::to_writer(output, &Geometry { radius: nearby.radius, shapes })
        .expect("a Vec takes any bytes, and the keys are strings");
}
