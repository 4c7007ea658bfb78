//! The calls that speeds are measured with. Every shot in them hits.

use serde_json::{Value, json};
use support::proto::{InterceptBatchRequest, InterceptRequest, InterceptVolleyRequest, Outcome};
use support::server::{Server, block_on, unpack};
use support::{merged, message, vector};

use crate::h2load::Load;
use crate::shot;

pub const BATCH: usize = 1000;
pub const VOLLEY: usize = 10_000;

pub fn path(method: &str) -> String {
    format!("/leadshot.v1.AimService/{method}")
}

pub fn shots(count: usize, projectile: &Value, changes: &Value) -> Vec<InterceptRequest> {
    (0..count).map(|index| message(merged(shot(index, projectile), changes))).collect()
}

pub fn unary(server: &Server) -> Load {
    let request = shots(2, &json!({}), &json!({})).remove(1);
    let response = server.call(request.clone()).unwrap();
    response.hit();
    Load::new(&path("Intercept"), &request, &response)
}

pub fn batch(server: &Server, requests: Vec<InterceptRequest>) -> Load {
    let batch = InterceptBatchRequest { requests, surroundings: None };
    let response = block_on(server.client().intercept_batch(batch.clone())).unwrap().into_inner();
    assert!(response.results.iter().all(|result| unpack(result.clone()).unwrap().outcome() == Outcome::Hit));
    Load::new(&path("InterceptBatch"), &batch, &response)
}

/// Each shot has a shooter of its own, which makes the largest request.
pub fn volley(server: &Server, projectile: &Value) -> Load {
    let requests = shots(VOLLEY, projectile, &json!({}));
    let targets = || requests.iter().map(|request| request.target.as_ref().unwrap());
    let volley = InterceptVolleyRequest {
        projectile: requests[0].projectile.clone(),
        shooter_positions: vec![0.5; 3 * VOLLEY],
        target_positions: targets().flat_map(|target| vector(target.position).to_array()).collect(),
        target_velocities: targets().flat_map(|target| vector(target.velocity).to_array()).collect(),
        ..Default::default()
    };
    let response = block_on(server.client().intercept_volley(volley.clone())).unwrap().into_inner();
    assert!(response.outcomes().all(|outcome| outcome == Outcome::Hit));
    Load::new(&path("InterceptVolley"), &volley, &response)
}

/// The unit of cost: a server's processor time for one straight shot of a batch, with the wire.
pub fn plain_shot(server: &Server) -> f64 {
    const CALLS: usize = 100;
    let batch = InterceptBatchRequest { requests: shots(BATCH, &json!({}), &json!({})), surroundings: None };
    let (mut client, before) = (server.client(), server.processor_seconds());
    (0..CALLS).for_each(|_| drop(block_on(client.intercept_batch(batch.clone())).unwrap()));
    (server.processor_seconds() - before) / (CALLS * BATCH) as f64
}
