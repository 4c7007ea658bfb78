//! Bytes in, through decoding, validation and solving. It fails on a panic, a number that is not
//! finite, or a hit that the tests' simulator flies wide. libFuzzer's own timeout catches a hang.
#![no_main]

use std::sync::LazyLock;

use leadshot_engine::formats::{Named, models};
use leadshot_engine::host::Library;
use leadshot_engine::{Ceilings, Encoding, Engine, json};
use prost::Message;
use support::proto::intercept_result::Kind;
use support::proto::target::Motion;
use support::proto::{
    InterceptBatchRequest, InterceptBatchResponse, InterceptRequest, InterceptResponse, Outcome, Shot,
};
use support::solids::Solid;
use support::{proto, simulator, vector};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let model = models::decode(include_bytes!("../../tests/data/patrol-v1.model")).unwrap();
    let ceilings = Ceilings {
        // Little, so that anything slow is work that was not counted.
        max_work: 400_000,
        // Low, so that short inputs reach the code that counts elements.
        max_obstacles: 32,
        max_waypoints: 128,
        max_candidates: 16,
        max_batch_items: 32,
        max_hitboxes: 8,
        max_shape_bytes: 100_000,
        ..Ceilings::DEFAULT
    };
    Library { ceilings, levels: Named::new(), models: [("patrol-v1".to_owned(), model.into())].into() }
});

/// The input as a list of requests to one engine.
#[derive(Message)]
struct Calls {
    #[prost(bytes = "vec", repeated, tag = "1")]
    requests: Vec<Vec<u8>>,
}

// The engine catches panics, but libFuzzer's hook aborts before it can.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let engine = Engine::from(LIBRARY.clone());
    let call = |method, request| engine.call(method, Encoding::Protobuf, request).ok();
    if let Some(response) = call("InterceptBatch", bytes) {
        let results = InterceptBatchResponse::decode(&response[..]).unwrap().results;
        // The server fails a malformed item alone, where this decoder fails the whole batch.
        let requests = InterceptBatchRequest::decode(bytes).unwrap_or_default().requests;
        for (index, result) in results.into_iter().enumerate() {
            if let Some(Kind::Response(response)) = result.kind {
                check(requests.get(index), &response);
            }
        }
    }
    let ticks = Calls::decode(bytes).unwrap_or_default().requests;
    for response in ticks.iter().filter_map(|tick| call("TickWorld", tick)) {
        let results = proto::TickWorldResponse::decode(&response[..]).unwrap().tick.unwrap().results;
        results.into_iter().flat_map(support::server::unpack).for_each(|response| check(None, &response));
    }
    if let Some(response) = call("InterceptVolley", bytes) {
        let volley = proto::InterceptVolleyResponse::decode(&response[..]).unwrap();
        assert!(volley.launch_velocities.iter().chain(&volley.flight_times).all(|number| number.is_finite()));
    }
    if let Some(response) = call("AssignTargets", bytes) {
        let assignments = proto::AssignTargetsResponse::decode(&response[..]).unwrap().assignments;
        let proto::AssignTargetsRequest { gunners, candidates, .. } = Message::decode(bytes).unwrap();
        assert_eq!(assignments.len(), gunners.len());
        for (assignment, gunner) in assignments.iter().zip(gunners) {
            if let Some(response) = &assignment.response {
                let target = candidates[assignment.candidate as usize].target.clone();
                check(Some(&InterceptRequest { target, ..gunner.request.unwrap() }), response);
            }
        }
    }
    if let Ok(binary) = json::to_binary(&support::descriptor_of::<InterceptBatchRequest>(), bytes) {
        InterceptBatchRequest::decode(&binary[..]).unwrap();
        let _ = engine.call("InterceptBatch", Encoding::Json, bytes);
    }
    // A batch of one is also a SelectTargetRequest, if its second field is read as a candidate.
    if let Some(response) = call("SelectTarget", bytes) {
        let selection = proto::SelectTargetResponse::decode(&response[..]).unwrap();
        let request = proto::SelectTargetRequest::decode(bytes).unwrap();
        if let Some(response) = selection.response {
            let target = Some(request.candidates[selection.candidate as usize].clone());
            check(Some(&InterceptRequest { target, ..request.request.unwrap() }), &response);
        }
    }
});

fn check(request: Option<&InterceptRequest>, response: &InterceptResponse) {
    let shot = response.shot.as_ref().unwrap();
    let ideal = response.ideal_shot.as_ref().unwrap_or(shot);
    assert!(
        response.alternatives.iter().chain([shot, ideal]).all(simulator::is_sound),
        "{request:?}\n{response:?}"
    );

    let Some(request) = request else { return };
    let hits = response.alternatives.iter().chain((response.outcome() == Outcome::Hit).then_some(ideal));
    for hit in hits.filter(|hit| can_be_simulated(request, hit)) {
        let tolerance = request.limits.map(|limits| limits.tolerance).filter(|&t| t > 0.0).unwrap_or(1e-3);
        let radii = reach(request);
        let miss = simulator::separation(request, hit, hit.flight_time);
        let slack = if hit.damage.is_some() || request.aim.is_some() { 2.0 * tolerance } else { 0.0 };
        let allowed = tolerance.max(radii + slack) + simulation_error(request, hit);
        assert!(miss <= allowed, "it misses by {miss}: {request:?}\n{response:?}");
    }
}

/// The farthest from the target's centre that a shot can end and be a hit.
fn reach(request: &InterceptRequest) -> f64 {
    let (spec, target) = (request.projectile.as_ref().unwrap(), request.target.as_ref().unwrap());
    let bounds = target.hitboxes.iter().map(|hitbox| Solid::of_hitbox(hitbox).bounds());
    let body = bounds.map(|(middle, radius)| middle.length() + radius).reduce(f64::max);
    body.unwrap_or(target.radius) + spec.radius + spec.splash.map_or(0.0, |splash| splash.radius)
}

/// How far the plain simulator can be off, from the sizes that it adds up.
fn simulation_error(request: &InterceptRequest, shot: &Shot) -> f64 {
    let (spec, target) = (request.projectile.as_ref().unwrap(), request.target.as_ref().unwrap());
    let reach = top_speed(request, shot) * shot.flight_time;
    let places = vector(shot.launch_position).length()
        + vector(shot.impact_point).length()
        + vector(target.position).length();
    let travel = (vector(target.velocity).length() + 1.0) * (shot.launch_time + shot.flight_time);
    let has_drag = spec.linear_drag() + spec.quadratic_drag > 0.0 || spec.spin.is_some();
    1e-9 + 1e-11 * (places + travel + reach) + if has_drag { 1e-7 * reach } else { 0.0 }
}

fn top_speed(request: &InterceptRequest, shot: &Shot) -> f64 {
    let spec = request.projectile.as_ref().unwrap();
    let push = vector(spec.gravity).length() + vector(spec.acceleration).length() + spec.thrust;
    vector(shot.launch_velocity).length() + vector(spec.wind).length() + push * shot.flight_time
}

/// The simulator takes fixed steps and plain formulas, so it is slow or wrong for some inputs.
fn can_be_simulated(request: &InterceptRequest, shot: &Shot) -> bool {
    let (spec, impact_time) = (request.projectile.as_ref().unwrap(), shot.launch_time + shot.flight_time);
    let flight = match spec.stepping {
        Some(stepping) => {
            (1.0 + shot.flight_time / stepping.tick) * f64::from(stepping.substeps.max(6)) < 1e5
        }
        None => {
            shot.flight_time < 60.0
                && spec.linear_drag() + spec.quadratic_drag * top_speed(request, shot) < 10.0
        }
    };
    let target = request.target.as_ref().unwrap();
    let motion = match &target.motion {
        None | Some(Motion::Acceleration(_)) => true,
        Some(Motion::Turn(turn)) => {
            (0.1..1e5).contains(&turn.rate.abs()) && vector(turn.axis).length() > 1e-100 && impact_time > 1e-3
        }
        Some(Motion::Route(route)) => {
            let lap: f64 = route
                .waypoints
                .windows(2)
                .map(|leg| vector(Some(leg[0])).distance(vector(Some(leg[1]))))
                .sum();
            !route.looped || route.speed() * impact_time < 100.0 * lap
        }
        Some(Motion::Walker(_) | Motion::History(_) | Motion::Flight(_)) => false,
    };
    // It flies neither bounces nor guidance, and its steps are too coarse for a wild force or cap.
    let is_free = spec.bounce.is_none() && spec.homing.is_none();
    let is_mild = spec.spin.is_none_or(|spin| spin.lift.abs() + spin.curve.abs() < 1.0)
        && spec.drag_curve.is_empty()
        && spec.attractors.is_empty()
        && spec.air_scale_height + spec.friction == 0.0
        && (spec.max_speed == 0.0 || spec.stepping.is_some());
    flight && motion && is_free && is_mild
}
