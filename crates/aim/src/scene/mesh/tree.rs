//! A bounding volume hierarchy over triangles, which tries a node's four children at once.
//!
//! Each child is bounded by a box and by a slab along its mean normal. Boxes alone are too thick on a
//! slope: a ball that rests on a fine mesh is inside hundreds of them. Single precision is enough,
//! because the mesh is scaled to a unit cube and the ball is padded for rounding.

use glam::{DVec3, Vec4};

use crate::scene::index::{PIECE_WORK, Probe};

/// Rounding moves a point of the unit cube by far less than this.
const PADDING: f64 = 2e-6;
/// A ball this many times the size of the mesh is tried against all of it.
const HUGE: f64 = 1e5;
/// In radii. For a node wider than this, a ball may as well be a cube, which is quicker to try.
const WIDE: f32 = 12.0;
/// Units of work in trying a node's children.
const NODE_WORK: u64 = 2;

/// One coordinate of four vectors in each.
type Vectors = [Vec4; 3];

#[derive(Clone, Default)]
pub struct Node {
    pub least: Vectors,
    pub most: Vectors,
    /// The slab is the points whose height along `normal` is within `half_width` of `middle`.
    pub normal: Vectors,
    pub middle: Vec4,
    pub half_width: Vec4,
    /// The longest side of the box around all four.
    pub width: f32,
    /// Each is the number of a node or of a triangle.
    pub children: [u32; 4],
    /// A bit for each child that there is, and for each that is a triangle.
    pub present: u8,
    pub triangles: u8,
}

pub struct Tree {
    /// The root is the first.
    pub nodes: Vec<Node>,
    pub bounds: [DVec3; 2],
    /// The nodes' coordinates are from `centre`, and multiplied by `scale`.
    pub centre: DVec3,
    pub scale: f64,
}

/// The part of a probe that is near the mesh, in the nodes' coordinates.
struct Sweep {
    from: Vectors,
    shift: Vectors,
    per_length: Vectors,
    radius: f32,
    is_thin: bool,
}

struct Search<'a, F, T> {
    tree: &'a Tree,
    probe: &'a Probe<'a>,
    sweep: Sweep,
    /// The fractions of the probe's path at which the sweep begins and ends.
    span: (f64, f64),
    score: F,
    best: Option<(f64, T)>,
    /// The fraction of the sweep beyond which nothing can beat `best`.
    limit: f32,
}

impl Tree {
    /// As [`crate::scene::SceneView::first`], with triangles known by their numbers.
    pub fn first<T>(&self, probe: &Probe<'_>, score: impl Fn(u32) -> Option<(f64, T)>) -> Option<(f64, T)> {
        let (path, magnitude) = (probe.path, |vector: DVec3| vector.abs().max_element());
        let rounding =
            4.0 * f64::EPSILON * (magnitude(path.from) + magnitude(path.shift) + magnitude(self.centre));
        let radius = (probe.radius + rounding) * (1.0 + PADDING) + PADDING / self.scale;
        let span = probe.widened(radius - probe.radius).span(self.bounds)?;
        let (from, shift, radius) = match radius * self.scale {
            HUGE.. => (DVec3::ZERO, DVec3::ZERO, 2.0),
            radius => (
                (path.at(span.0) - self.centre) * self.scale,
                path.shift * ((span.1 - span.0) * self.scale),
                radius,
            ),
        };
        let (from, shift) = (splat(from), splat(shift));
        let sweep = Sweep {
            from,
            shift,
            per_length: [finite_recip(shift[0]), finite_recip(shift[1]), finite_recip(shift[2])],
            radius: radius as f32,
            is_thin: radius < 10.0 * PADDING,
        };
        let mut search = Search { tree: self, probe, sweep, span, score, best: None, limit: 1.0 };
        search.visit(self.nodes.first()?);
        search.best
    }
}

impl<T, F: Fn(u32) -> Option<(f64, T)>> Search<'_, F, T> {
    fn visit(&mut self, node: &Node) {
        if !self.probe.work.charge(NODE_WORK) {
            return;
        }
        let (mut touched, entries) = self.sweep.entries(node, self.limit);
        let entries = entries.to_array();
        // The nearest first. Most nodes have one or two, which a sort would be slow for.
        while touched != 0 {
            let (mut lane, mut others) = (touched.trailing_zeros() as usize % 4, touched & (touched - 1));
            while others != 0 {
                let other = others.trailing_zeros() as usize % 4;
                lane = if entries[other] < entries[lane] { other } else { lane };
                others &= others - 1;
            }
            touched ^= 1 << lane;
            if entries[lane] > self.limit {
                break;
            } else if node.triangles >> lane & 1 == 1 {
                self.try_triangle(node.children[lane]);
            } else {
                self.visit(&self.tree.nodes[node.children[lane] as usize]);
            }
        }
    }

    fn try_triangle(&mut self, number: u32) {
        let Some(found) = self.probe.work.charge(PIECE_WORK).then(|| (self.score)(number)).flatten() else {
            return;
        };
        if self.best.as_ref().is_none_or(|best| found.0 < best.0) {
            let (start, end) = self.span;
            self.limit = if found.0 <= start {
                -1.0
            } else {
                (((found.0 - start) / (end - start)) as f32).next_up().min(1.0)
            };
            self.best = Some(found);
        }
    }
}

impl Sweep {
    /// A bit for each child that the ball may touch by the fraction `limit`, and a lower bound on when.
    #[inline(always)]
    fn entries(&self, node: &Node, limit: f32) -> (u8, Vec4) {
        let radius = Vec4::splat(self.radius);
        let touched = |(enters, leaves): (Vec4, Vec4)| enters.cmple(leaves).bitmask() as u8 & node.present;
        let span = self.within_box(node, self.from, radius, (Vec4::ZERO, Vec4::splat(limit)));
        if touched(span) == 0 {
            return (0, span.0);
        }
        let (height, climb) = (dot(node.normal, self.from) - node.middle, dot(node.normal, self.shift));
        let span = narrowed(
            span,
            -(node.half_width + radius) - height,
            node.half_width + radius - height,
            finite_recip(climb),
        );
        if self.is_thin || (node.triangles == 0 && node.width > WIDE * self.radius) {
            return (touched(span), span.0);
        }
        // While the centre is `gap` or more from the slab, only a cap of the ball is in it. A smaller ball holds that.
        let (first, last) = (height + climb * span.0, height + climb * span.1);
        let gap = (first.min(last) - node.half_width).max(Vec4::ZERO)
            + (first.max(last) + node.half_width).min(Vec4::ZERO);
        let cap = std::array::from_fn(|axis| self.from[axis] - node.normal[axis] * gap);
        let span = self.within_box(
            node,
            cap,
            (radius * radius - gap * gap).max(Vec4::ZERO).sqrt() + PADDING as f32,
            span,
        );
        // That took the ball for a cube. One step of Newton's method on its distance from the box allows for its roundness.
        let away: Vectors = std::array::from_fn(|axis| {
            let point = self.from[axis] + self.shift[axis] * span.0;
            point - point.max(node.least[axis]).min(node.most[axis])
        });
        let squared = dot(away, away);
        let step = (squared - radius * squared.sqrt()).max(Vec4::ZERO)
            / (-dot(away, self.shift)).max(Vec4::splat(f32::MIN_POSITIVE));
        (touched((span.0 + step, span.1)), span.0 + step)
    }

    /// The part of `span` in which a cube that starts at `from` overlaps each child's box.
    #[inline]
    fn within_box(&self, node: &Node, from: Vectors, radius: Vec4, span: (Vec4, Vec4)) -> (Vec4, Vec4) {
        (0..3).fold(span, |span, axis| {
            narrowed(
                span,
                node.least[axis] - radius - from[axis],
                node.most[axis] + radius - from[axis],
                self.per_length[axis],
            )
        })
    }
}

#[inline]
fn splat(vector: DVec3) -> Vectors {
    [Vec4::splat(vector.x as f32), Vec4::splat(vector.y as f32), Vec4::splat(vector.z as f32)]
}

/// The part of `span` in which a move has gone between `least` and `most`.
#[inline]
fn narrowed((enters, leaves): (Vec4, Vec4), least: Vec4, most: Vec4, per_length: Vec4) -> (Vec4, Vec4) {
    let (one, other) = (least * per_length, most * per_length);
    (enters.max(one.min(other)), leaves.min(one.max(other)))
}

/// Finite, so that a move along a face does not multiply zero by infinity.
#[inline]
fn finite_recip(values: Vec4) -> Vec4 {
    values.recip().clamp(Vec4::splat(-1e30), Vec4::splat(1e30))
}

#[inline]
fn dot(one: Vectors, other: Vectors) -> Vec4 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}
