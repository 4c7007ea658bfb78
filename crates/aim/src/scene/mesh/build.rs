//! Builds a mesh's tree from the top down, by the surface area heuristic.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A};

use super::tree::{Node, Tree};

/// Places along an axis at which a cut is tried.
const BINS: usize = 8;
/// Below this depth cuts are at the median, so that no mesh can make the tree much deeper.
const DEEPEST_UNEVEN: u32 = 16;

/// A triangle, in the nodes' coordinates.
struct Leaf {
    corners: [Vec3A; 3],
    number: u32,
}

#[derive(Clone, Copy)]
struct Bounds {
    least: Vec3A,
    most: Vec3A,
}

impl Tree {
    pub fn new(triangles: impl Iterator<Item = [DVec3; 3]> + Clone) -> Self {
        let around = |[least, most]: [DVec3; 2], [low, high]: [DVec3; 2]| [least.min(low), most.max(high)];
        let bounds = triangles.clone().flatten().map(|corner| [corner; 2]).reduce(around).unwrap_or_default();
        let centre = bounds[0].midpoint(bounds[1]);
        let scale = (bounds[1] - centre).max(centre - bounds[0]).max_element().max(1e-100).recip();
        let leaf = |(corners, number): ([DVec3; 3], u32)| Leaf {
            corners: corners.map(|corner| ((corner - centre) * scale).as_vec3a()),
            number,
        };
        let (mut leaves, mut nodes): (Vec<_>, _) = (triangles.zip(0..).map(leaf).collect(), Vec::new());
        if !leaves.is_empty() {
            add_node(&mut nodes, &mut leaves, 0);
        }
        nodes.shrink_to_fit();
        Self { nodes, bounds, centre, scale }
    }
}

/// Returns its number.
fn add_node(nodes: &mut Vec<Node>, leaves: &mut [Leaf], depth: u32) -> u32 {
    let (number, mut node, mut whole) = (nodes.len(), Node::default(), Bounds::EMPTY);
    nodes.push(Node::default());
    for (lane, group) in quarters(leaves, depth).into_iter().enumerate() {
        let (bounds, normal) = (Bounds::of(group.iter().flat_map(|leaf| leaf.corners)), mean_normal(group));
        let heights =
            Bounds::of(group.iter().flat_map(|leaf| leaf.corners).map(|corner| corner.dot_into_vec(normal)));
        for axis in 0..3 {
            (node.least[axis][lane], node.most[axis][lane]) = (bounds.least[axis], bounds.most[axis]);
            node.normal[axis][lane] = normal[axis];
        }
        (node.middle[lane], node.half_width[lane]) = (heights.middle().x, heights.size().x / 2.0);
        whole = whole.with(bounds);
        node.present |= 1 << lane;
        node.triangles |= u8::from(group.len() == 1) << lane;
        node.children[lane] =
            if let [leaf] = group { leaf.number } else { add_node(nodes, group, depth + 1) };
    }
    nodes[number] = Node { width: whole.size().max_element(), ..node };
    number as u32
}

/// Four groups, or each leaf alone if there are fewer.
fn quarters(leaves: &mut [Leaf], depth: u32) -> ArrayVec<&mut [Leaf], 4> {
    if leaves.len() <= 4 {
        return leaves.chunks_mut(1).collect();
    }
    let mut groups = ArrayVec::from_iter([leaves]);
    while !groups.is_full() {
        groups.sort_by_key(|group| group.len());
        let largest = groups.pop().expect("there is a group");
        let cut = cut(largest, depth);
        groups.extend(<[_; 2]>::from(largest.split_at_mut(cut)));
    }
    groups
}

/// Reorders two or more leaves, and says where they divide.
fn cut(leaves: &mut [Leaf], depth: u32) -> usize {
    let middles = Bounds::of(leaves.iter().map(|leaf| leaf.bounds().middle()));
    let axis = middles.size().max_position();
    let place = |leaf: &Leaf| leaf.bounds().middle()[axis] - middles.least[axis];
    let mut count = leaves.len() / 2;
    if leaves.len() > BINS && depth < DEEPEST_UNEVEN {
        let (mut bins, per_length) = ([(0, Bounds::EMPTY); BINS], BINS as f32 / middles.size()[axis]);
        for leaf in &*leaves {
            let bin = &mut bins[((place(leaf) * per_length) as usize).min(BINS - 1)];
            *bin = (bin.0 + 1, bin.1.with(leaf.bounds()));
        }
        let joined = |bins: &[(usize, Bounds)]| {
            bins.iter().fold((0, Bounds::EMPTY), |all, bin| (all.0 + bin.0, all.1.with(bin.1)))
        };
        let cuts = (1..BINS)
            .map(|bin| [joined(&bins[..bin]), joined(&bins[bin..])])
            .filter(|[low, high]| low.0 > 0 && high.0 > 0);
        let cost = |sides: &[(usize, Bounds); 2]| {
            sides.iter().map(|side| side.0 as f32 * side.1.half_area()).sum::<f32>()
        };
        count = cuts.min_by(|one, other| cost(one).total_cmp(&cost(other))).map_or(count, |[low, _]| low.0);
    }
    leaves.select_nth_unstable_by(count, |one, other| place(one).total_cmp(&place(other)));
    count
}

/// Any unit vector would do. Triangles have two sides, so each is taken the way that agrees with the rest.
fn mean_normal(leaves: &[Leaf]) -> Vec3A {
    let normals = leaves.iter().map(|&Leaf { corners: [a, b, c], .. }| (b - a).cross(c - a));
    let sum = normals.fold(Vec3A::ZERO, |sum, normal| sum + normal * normal.dot(sum).signum());
    (sum / sum.abs().max_element()).normalize_or(Vec3A::Z)
}

impl Leaf {
    fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.into_iter())
    }
}

impl Bounds {
    const EMPTY: Self = Self { least: Vec3A::MAX, most: Vec3A::MIN };

    fn of(points: impl Iterator<Item = Vec3A>) -> Self {
        points.fold(Self::EMPTY, |bounds, point| bounds.with(Self { least: point, most: point }))
    }

    fn with(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn middle(self) -> Vec3A {
        self.least.midpoint(self.most)
    }

    fn size(self) -> Vec3A {
        self.most - self.least
    }

    fn half_area(self) -> f32 {
        let size = self.size();
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}
