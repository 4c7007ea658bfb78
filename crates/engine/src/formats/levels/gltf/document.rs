//! The parts of a glTF document that geometry depends on. Nothing else is parsed, so nothing else can
//! be a reason to refuse a file.

use serde::Deserialize;

/// An index or a count. JSON Schema lets an integer be written as `3.0`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole as usize))
        } else {
            Err(format!("{number} is not a count or an index"))
        }
    }
}

/// The element at `index` of the document's list with this `name`.
pub fn element<'a, T>(list: &'a [T], name: &str, index: Whole) -> Result<&'a T, String> {
    list.get(index.0).ok_or_else(|| format!("there is no {name}[{}]", index.0))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub scene: Option<Whole>,
    pub scenes: Vec<Roots>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Primitives>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Roots {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitives {
    pub primitives: Vec<Primitive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    pub extensions: Extensions,
}

/// Of vertices, or of instances.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
pub struct Attributes {
    pub position: Option<Whole>,
    pub translation: Option<Whole>,
    pub rotation: Option<Whole>,
    pub scale: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    pub byte_offset: Whole,
    pub component_type: Whole,
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
}

/// Its two parts have those of an accessor's fields that place them.
#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: Accessor,
    pub values: Accessor,
}

/// Also the compressed bytes that one is made from.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: Whole,
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub struct Meshopt {
    #[serde(flatten)]
    pub source: BufferView,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Packed {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instances: Option<Packed>,
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Packed>,
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Box<Meshopt>>,
}
