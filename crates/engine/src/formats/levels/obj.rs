//! Wavefront OBJ. Only `v` and `f` lines matter; the rest is about looks.

use earcut::Earcut;
use glam::DVec3;

use super::mesh::Mesh;
use crate::formats::text;

pub fn parse(bytes: &[u8]) -> Result<Mesh, String> {
    // Comments and names come in any encoding, and none of them is needed.
    let text = text::decode(bytes);
    let mut reader = Reader::default();
    let mut statement = String::new();

    for (number, line) in (1..).zip(text.split(text::line_end(&text)).chain([""])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.strip_suffix('\\').unwrap_or(line));
        statement.push(' ');
        if !line.ends_with('\\') || !is_geometry(&statement) {
            reader.statement(&statement).map_err(|cause| format!("line {number}: {cause}"))?;
            statement.clear();
        }
    }
    Ok(reader.mesh)
}

/// A backslash continues a statement, but can also just end the path of a material file.
fn is_geometry(statement: &str) -> bool {
    matches!(statement.split_whitespace().next(), Some("v" | "f"))
}

#[derive(Default)]
struct Reader {
    mesh: Mesh,
    corners: Vec<u32>,
    earcut: Earcut<f64>,
}

impl Reader {
    fn statement(&mut self, statement: &str) -> Result<(), String> {
        // Files joined end to end can have a byte order mark in the middle.
        let mut words = statement.trim_start_matches('\u{feff}').split_whitespace();
        match words.next() {
            Some("v") => self.vertex(words),
            Some("f") => self.face(words),
            Some("surf") => Err("free-form surfaces are not read: export them as polygons".to_owned()),
            Some(word) if word.starts_with("v,") || word.starts_with("f,") || word.contains('\0') => {
                Err("this is not an OBJ statement".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// Anything after x, y and z is a weight or a colour.
    fn vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let mut coordinate = || {
            let word = words.next().ok_or("a vertex needs three coordinates")?;
            // Some exporters follow the user's locale. Spaces divide the numbers, so a comma is a
            // decimal mark.
            let number = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
            number.ok().filter(|_| !word.ends_with(',')).ok_or_else(|| format!("{word:?} is not a number"))
        };
        self.mesh.add_vertex(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
    }

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let count = self.mesh.vertices.len() as i64;
        self.corners.clear();
        for word in words {
            let index = word.split('/').next().and_then(|index| index.parse::<i64>().ok());
            let index = index.ok_or_else(|| format!("{word:?} is not a vertex index"))?;
            let place = if index < 0 { count + index } else { index - 1 };
            if !(0..count).contains(&place) {
                return Err(format!("there is no vertex {index}: {count} come before this line"));
            }
            self.corners.push(place as u32);
        }
        match self.corners[..] {
            [] | [_] | [_, _] => return Err("a face needs three corners".to_owned()),
            [a, b, c] => self.mesh.triangles.push([a, b, c]),
            _ => self.triangulate(),
        }
        Ok(())
    }

    fn triangulate(&mut self) {
        let Self { mesh: Mesh { vertices, triangles }, corners, earcut } = self;
        let point = |corner: usize| vertices[corners[corner] as usize] - vertices[corners[0] as usize];
        let fan = 1..corners.len() - 1;
        let area = |corner: usize| point(corner).cross(point(corner + 1));
        let normal: DVec3 = fan.clone().map(area).sum();
        // A fan is what most tools make of a bent quad. Over a concave face it would cover the notch.
        match normal.try_normalize().filter(|_| fan.clone().any(|corner| area(corner).dot(normal) < 0.0)) {
            None => triangles.extend(fan.map(|corner| [corners[0], corners[corner], corners[corner + 1]])),
            Some(normal) => {
                let (across, along) = normal.any_orthonormal_pair();
                let outline =
                    (0..corners.len()).map(|corner| [point(corner).dot(across), point(corner).dot(along)]);
                let mut ears: Vec<usize> = Vec::new();
                earcut.earcut(outline, &[], &mut ears);
                triangles.extend(ears.as_chunks::<3>().0.iter().map(|ear| ear.map(|corner| corners[corner])));
            }
        }
    }
}
