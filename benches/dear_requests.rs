//! Looks for the dearest `InterceptRequest` under 2 kB, at the default limits, by a seeded evolutionary search.
//!
//! `cargo bench --bench dear_requests -- [REQUESTS] [SEED]`.

use std::time::Instant;

use leadshot_engine::{Encoding, Engine};
use prost::Message;
use prost_reflect::{DynamicMessage, Kind, ReflectMessage, Value as Field};
use serde_json::json;
use support::anything::{self, Kind as Plant};
use support::proto::{InterceptBatchRequest, InterceptRequest, InterceptResponse, ProjectileSpec};
use support::random::Random;
use support::{descriptor_of, every_field, message, to_json};

const MOST_BYTES: usize = 2000;
/// Each lineage keeps only its dearest request, so that one dear kind does not crowd out the rest.
const LINEAGES: usize = 40;
/// Each lineage begins with the dearest of so many random requests.
const FOUNDERS: usize = 5;
const SHOWN: usize = 5;
const COUNTS: [u32; 8] = [0, 1, 2, 3, 8, 60, 1000, 10_000];

/// What one search looks for.
#[derive(Clone, Copy, Debug)]
enum Sought {
    TimeWithAFormula,
    Time,
    Memory,
}

fn dynamic(request: &InterceptRequest) -> DynamicMessage {
    DynamicMessage::decode(descriptor_of::<InterceptRequest>(), &request.encode_to_vec()[..]).unwrap()
}

fn any_request(random: &mut Random) -> InterceptRequest {
    match random.pick(&[Some(Plant::Direct), Some(Plant::Homing), Some(Plant::Bouncing(1)), None, None, None])
    {
        Some(kind) => anything::plant(random, kind).request,
        None => every_field::request(random),
    }
}

fn mutate_field(field: &mut Field, kind: &Kind, random: &mut Random) {
    match field {
        Field::F64(number) if *number == 0.0 || random.chance(0.2) => *number = random.scale(1e-6, 1e6),
        Field::F64(number) => *number *= random.scale(0.1, 10.0) * random.pick(&[1.0, 1.0, 1.0, -1.0]),
        Field::U32(count) => *count = random.pick(&COUNTS),
        Field::Bool(flag) => *flag = !*flag,
        Field::EnumNumber(number) => *number = random.below(kind.as_enum().unwrap().values().len()) as i32,
        Field::Message(message) => mutate(message, None, random),
        Field::List(items) if items.is_empty() => items.push(Field::default_value(kind)),
        Field::List(items) if random.chance(0.4) => items.extend_from_within(..),
        Field::List(items) => {
            let index = random.below(items.len());
            mutate_field(&mut items[index], kind, random);
        }
        _ => {}
    }
}

/// Changes one field at any depth, or takes it from a `donor`.
fn mutate(message: &mut DynamicMessage, donor: Option<&DynamicMessage>, random: &mut Random) {
    let favours_those_set = random.chance(0.6);
    let fields: Vec<_> = message.descriptor().fields().collect();
    let is_likely = |field: &_| !favours_those_set || donor.unwrap_or(message).has_field(field);
    let field = (0..20).map(|_| random.pick(&fields)).find(is_likely).unwrap_or_else(|| fields[0].clone());
    let Some(given) = donor.map(|donor| donor.get_field(&field).into_owned()) else {
        return mutate_field(message.get_field_mut(&field), &field.kind(), random);
    };
    match (message.get_field_mut(&field), given) {
        (Field::Message(own), Field::Message(given)) if random.chance(0.7) => {
            mutate(own, Some(&given), random)
        }
        (own, given) => *own = given,
    }
}

/// With a flight that has a formula, whose iterations may cost less.
fn with_a_formula(mut request: InterceptRequest) -> InterceptRequest {
    request.projectile = request.projectile.map(|spec| ProjectileSpec {
        launch: spec.launch,
        gravity: spec.gravity,
        linear_drag: spec.linear_drag,
        radius: spec.radius,
        lifetime: spec.lifetime,
        splash: spec.splash,
        bounce: spec.bounce,
        fuse: spec.fuse,
        proximity: spec.proximity,
        inherit_velocity: spec.inherit_velocity,
        ..Default::default()
    });
    request
}

/// The least of a few times, since a busy machine only adds to them.
fn seconds(engine: &Engine, method: &str, request: &[u8], runs: usize) -> f64 {
    let run = |_| {
        let start = Instant::now();
        drop(engine.call(method, Encoding::Protobuf, request));
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(run).fold(f64::MAX, f64::min)
}

/// The most that a call holds on the heap at once, with its response.
fn peak_bytes(engine: &Engine, request: &[u8]) -> f64 {
    allocation_counter::measure(|| drop(engine.call("Intercept", Encoding::Protobuf, request))).bytes_max
        as f64
}

/// The request at the default limits and its cost, if it is small and costs more than `least`.
fn dearer(
    engine: &Engine,
    sought: Sought,
    request: InterceptRequest,
    least: f64,
) -> Option<(InterceptRequest, f64)> {
    let request = if let Sought::TimeWithAFormula = sought { with_a_formula(request) } else { request };
    let request = InterceptRequest { limits: None, ..request };
    let bytes = Some(request.encode_to_vec()).filter(|bytes| bytes.len() < MOST_BYTES)?;
    let time = |runs| Some(seconds(engine, "Intercept", &bytes, runs)).filter(|&seconds| seconds > least);
    let cost = match sought {
        Sought::Memory => Some(peak_bytes(engine, &bytes)).filter(|&bytes| bytes > least),
        _ => time(1).and_then(|_| time(2)),
    };
    cost.map(|cost| (request, cost))
}

/// The dearest of each lineage after so many requests, dearest first.
fn search(engine: &Engine, sought: Sought, count: usize, random: &mut Random) -> Vec<InterceptRequest> {
    let mut lineages = vec![(any_request(random), 0.0); LINEAGES];
    for step in 0..count {
        let lineage = &mut lineages[step % LINEAGES];
        let request = if step < FOUNDERS * LINEAGES {
            any_request(random)
        } else {
            let (mut request, donor) = (dynamic(&lineage.0), dynamic(&any_request(random)));
            for _ in 0..=random.below(3) {
                mutate(&mut request, random.chance(0.4).then_some(&donor), random);
            }
            request.transcode_to().unwrap()
        };
        if let Some(found) = dearer(engine, sought, request, lineage.1) {
            *lineage = found;
        }
    }
    lineages.sort_by(|one, other| other.1.total_cmp(&one.1));
    lineages.into_iter().map(|(request, _)| request).collect()
}

pub fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<usize>().ok());
    let (count, seed) = (numbers.next().unwrap_or(5000), numbers.next().unwrap_or(0));
    let (engine, random) = (Engine::default(), &mut Random::new(seed as u64));
    engine.load("patrol-v1.model", include_bytes!("../tests/data/patrol-v1.model")).unwrap();
    let plain = json!({"target": {"position": {"x": 100, "y": 2}, "velocity": {"z": 6}}, "projectile": {"speed": 90}});
    let batch = InterceptBatchRequest { requests: vec![message(plain); 1000], surroundings: None };
    let item = seconds(&engine, "InterceptBatch", &batch.encode_to_vec(), 50) / 1000.0;
    println!(
        "A plain shot of a batch takes {:.2} µs in process. Each search tries {count} requests.",
        item * 1e6
    );

    for sought in [Sought::TimeWithAFormula, Sought::Time, Sought::Memory] {
        for request in &search(&engine, sought, count, random)[..SHOWN] {
            let bytes = request.encode_to_vec();
            let seconds = seconds(&engine, "Intercept", &bytes, 3);
            let response = engine.call("Intercept", Encoding::Protobuf, &bytes);
            let outcome =
                response.map(|response| InterceptResponse::decode(&response[..]).unwrap().outcome());
            println!(
                "{sought:?}: {:.1} ms, {:.0} plain shots, {:.1} MB, {outcome:?}: {}",
                seconds * 1e3,
                seconds / item,
                peak_bytes(&engine, &bytes) / 1e6,
                to_json(request)
            );
        }
    }
}
