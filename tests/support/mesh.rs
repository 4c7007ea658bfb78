//! Generated levels, and geometry that simply tries every triangle.

use std::fmt::Write;
use std::path::Path;

use glam::{DQuat, DVec3};

use super::random::Random;
use super::server::Server;

pub type Triangle = [DVec3; 3];

/// z is up.
#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub faces: Vec<[usize; 3]>,
}

impl Mesh {
    /// Rolling ground, `size` across in `cells` squares each way, with crates and walls on it.
    pub fn landscape(size: f64, cells: usize, crates: usize) -> Self {
        let mut mesh = Self::default();
        let corner = |i: usize| size * (i as f64 / cells as f64 - 0.5);
        for (row, column) in (0..=cells).flat_map(|row| (0..=cells).map(move |column| (row, column))) {
            mesh.vertices.push(ground(corner(column), corner(row)));
            if row < cells && column < cells {
                let (here, above) = (mesh.vertices.len() - 1, mesh.vertices.len() + cells);
                mesh.faces.extend([[here, here + 1, above + 1], [here, above + 1, above]]);
            }
        }
        let mut random = Random::new(1);
        for _ in 0..crates {
            let centre = ground(random.uniform(-0.5, 0.5) * size, random.uniform(-0.5, 0.5) * size);
            let half_extents =
                DVec3::new(random.scale(0.05, 4.0), random.scale(0.3, 4.0), random.scale(0.2, 3.0));
            let tilt = DQuat::from_rotation_x(random.sometimes(0.3, |random| random.uniform(0.0, 1.2)));
            mesh.add_box(centre, half_extents, DQuat::from_rotation_z(random.uniform(0.0, 3.0)) * tilt);
        }
        mesh
    }

    pub fn add_box(&mut self, centre: DVec3, half_extents: DVec3, rotation: DQuat) {
        let first = self.vertices.len();
        let signs =
            |corner: usize| DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        self.vertices.extend((0..8).map(|corner| centre + rotation * (half_extents * signs(corner))));
        for side in [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]] {
            let [a, b, c, d] = side.map(|corner| first + corner);
            self.faces.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// Reads an OBJ file of plain triangles.
    pub fn read(path: &Path) -> Self {
        let mut mesh = Self::default();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["v", x, y, z] => mesh.vertices.push([x, y, z].map(|word| word.parse().unwrap()).into()),
                ["f", a, b, c] => mesh.faces.push([a, b, c].map(|word| word.parse::<usize>().unwrap() - 1)),
                _ => assert!(!line.starts_with("f "), "not a triangle: {line}"),
            }
        }
        mesh
    }

    pub fn to_obj(&self) -> String {
        let mut text = String::new();
        self.vertices.iter().for_each(|v| writeln!(text, "v {} {} {}", v.x, v.y, v.z).unwrap());
        self.faces.iter().for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
        text
    }

    /// A folder that has this mesh as the level `level`.
    pub fn save(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("level.obj"), self.to_obj()).unwrap();
        folder
    }

    pub fn serve(&self) -> Server {
        Server::with(&["--levels", self.save().path().to_str().unwrap()])
    }

    pub fn triangle(&self, face: usize) -> Triangle {
        self.faces[face].map(|corner| self.vertices[corner])
    }

    /// A point up to `height` above some triangle.
    pub fn random_place(&self, random: &mut Random, height: f64) -> DVec3 {
        let [a, b, c] = self.triangle(random.below(self.faces.len()));
        let on_edge = b.lerp(c, random.uniform(0.0, 1.0));
        a.lerp(on_edge, random.uniform(0.0, 1.0).sqrt())
            + DVec3::Z * random.uniform(0.0, height)
            + random.vector(0.1)
    }

    /// The fraction of the way at which a line first meets a triangle.
    pub fn cast(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let (low, high) = (from.min(to), from.max(to));
        let crossing = |triangle @ [a, b, c]: Triangle| {
            if a.min(b).min(c).cmpgt(high).any() || a.max(b).max(c).cmplt(low).any() {
                return None;
            }
            let [before, after] = [from, to].map(|point| (point - a).dot((b - a).cross(c - a)));
            let fraction = before / (before - after);
            (before * after < 0.0 && is_over(from.lerp(to, fraction), triangle)).then_some(fraction)
        };
        (0..self.faces.len()).filter_map(|face| crossing(self.triangle(face))).reduce(f64::min)
    }

    /// The least of `measure` over each leg of `path` and each triangle that might be within `reach`.
    pub fn least(&self, path: &[DVec3], reach: f64, measure: fn(DVec3, DVec3, Triangle) -> f64) -> f64 {
        let bounds = |points: &[DVec3]| {
            points.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), &p| (low.min(p), high.max(p)))
        };
        let near = |a: (DVec3, DVec3), b: (DVec3, DVec3)| (a.0 - b.1).max(b.0 - a.1).max_element() <= reach;
        let (whole, legs): (_, Vec<_>) =
            (bounds(path), path.windows(2).map(|leg| (bounds(leg), leg)).collect());
        let triangles = (0..self.faces.len())
            .map(|face| self.triangle(face))
            .filter(|triangle| near(bounds(triangle), whole));
        let mut least = reach;
        for triangle in triangles {
            let around = bounds(&triangle);
            for (_, leg) in legs.iter().filter(|(leg, _)| near(around, *leg)) {
                least = least.min(measure(leg[0], leg[1], triangle));
            }
        }
        least
    }
}

pub fn ground(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 1.5 * (x / 7.0).sin() + (y / 5.0).cos())
}

fn edges([a, b, c]: Triangle) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize()
}

fn is_over(point: DVec3, triangle: Triangle) -> bool {
    edges(triangle).iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal(triangle)) >= 0.0)
}

pub fn to_segment(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-300);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

pub fn point_distance(point: DVec3, triangle: Triangle) -> f64 {
    if is_over(point, triangle) {
        return (point - triangle[0]).dot(normal(triangle)).abs();
    }
    edges(triangle).iter().map(|&(from, to)| to_segment(point, from, to)).fold(f64::MAX, f64::min)
}

/// Zero if the segment passes through the triangle.
pub fn segment_distance(from: DVec3, to: DVec3, triangle: Triangle) -> f64 {
    let [before, after] = [from, to].map(|point| (point - triangle[0]).dot(normal(triangle)));
    if before * after < 0.0 && is_over(from.lerp(to, before / (before - after)), triangle) {
        return 0.0;
    }
    let to_edge = |(start, end): (DVec3, DVec3)| {
        // Where the two lines come nearest, or else at an end of one of the segments.
        let across = (end - start).cross((to - from).cross(end - start));
        let share = (start - from).dot(across) / (to - from).dot(across);
        let nearest = from.lerp(to, if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) });
        to_segment(nearest, start, end).min(to_segment(start, from, to))
    };
    edges(triangle)
        .map(to_edge)
        .into_iter()
        .fold(point_distance(from, triangle).min(point_distance(to, triangle)), f64::min)
}
