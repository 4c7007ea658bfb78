//! What the tests, the benchmarks and the fuzzer share. None of it uses the solver's code.

pub mod anything;
pub mod arena;
pub mod battle;
pub mod corpus;
pub mod cover;
pub mod dodger;
pub mod duel;
pub mod encoded_batch;
mod engine_bounce;
pub mod every_field;
pub mod flat;
pub mod flight;
pub mod http;
pub mod mesh;
pub mod mount;
pub mod patrol;
pub mod planting;
pub mod players;
pub mod projectile;
pub mod random;
pub mod raw;
pub mod referee;
pub mod room;
pub mod server;
pub mod simulator;
pub mod solids;
pub mod terrain;
pub mod ticks;
mod vectors;
pub mod world;

use std::sync::LazyLock;

use glam::DVec3;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::{Value, json};

pub use vectors::{vector, wire};

#[allow(clippy::all, clippy::restriction, reason = "generated")]
pub mod proto {
    tonic::include_proto!("leadshot.v1");
}

pub fn contract() -> &'static DescriptorPool {
    static POOL: LazyLock<DescriptorPool> =
        LazyLock::new(|| DescriptorPool::decode(leadshot_proto::DESCRIPTORS).unwrap());
    &POOL
}

pub fn descriptor_of<M: prost::Name>() -> MessageDescriptor {
    contract().get_message_by_name(&M::full_name()).unwrap()
}

/// A message from its protobuf JSON.
pub fn message<M: prost::Message + prost::Name + Default>(json: Value) -> M {
    DynamicMessage::deserialize(descriptor_of::<M>(), json).unwrap().transcode_to().unwrap()
}

/// A message as protobuf JSON, with the contract's spelling of its fields.
pub fn to_json<M: prost::Message + prost::Name>(message: &M) -> Value {
    let dynamic = DynamicMessage::decode(descriptor_of::<M>(), &message.encode_to_vec()[..]).unwrap();
    let options = SerializeOptions::new().use_proto_field_name(true);
    dynamic.serialize_with_options(serde_json::value::Serializer, &options).unwrap()
}

/// `base` with `patch` laid over it, object by object. A null removes a field.
pub fn merged(mut base: Value, patch: &Value) -> Value {
    let (Value::Object(fields), Value::Object(changes)) = (&mut base, patch) else { return patch.clone() };
    for (key, change) in changes {
        let old = fields.remove(key).unwrap_or_default();
        if !change.is_null() {
            fields.insert(key.clone(), merged(old, change));
        }
    }
    base
}

/// A cheap request that hits.
pub fn valid() -> Value {
    json!({"target": {"position": {"x": 10}}, "projectile": {"speed": 10}})
}

/// A request that takes exactly this many iterations, each one unit of work.
pub fn costly(iterations: u32) -> Value {
    let limits = json!({"max_iterations": iterations, "step": 1e-9});
    merged(valid(), &json!({"strategy": "STRATEGY_FORWARD_INTEGRATION", "limits": limits}))
}

pub fn xyz(vector: impl Into<DVec3>) -> Value {
    let DVec3 { x, y, z } = vector.into();
    json!({"x": x, "y": y, "z": z})
}

pub fn cuboid(centre: [f64; 3], half_extents: [f64; 3]) -> Value {
    json!({"cuboid": {"center": xyz(centre), "half_extents": xyz(half_extents)}})
}

pub fn half_space(point: [f64; 3], normal: [f64; 3]) -> Value {
    json!({"half_space": {"point": xyz(point), "normal": xyz(normal)}})
}

/// Solid below y = 0.
pub fn floor() -> Value {
    half_space([0.0; 3], [0.0, 1.0, 0.0])
}

impl proto::InterceptResponse {
    /// The shot, whatever the outcome.
    pub fn attempt(&self) -> &proto::Shot {
        self.shot.as_ref().unwrap()
    }

    #[track_caller]
    pub fn hit(&self) -> &proto::Shot {
        assert_eq!(self.outcome(), proto::Outcome::Hit, "{self:?}");
        self.attempt()
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

#[track_caller]
pub fn assert_at(actual: Option<proto::Vec3>, expected: impl Into<DVec3>, within: f64) {
    let (actual, expected) = (vector(actual), expected.into());
    assert!(actual.distance(expected) <= within, "{actual} is not within {within} of {expected}");
}
