//! Messages that would swell when decoded, and how cost grows with the size of a batch.

use prost::Message;
use serde_json::json;
use support::message;
use support::proto::InterceptBatchRequest;
use support::raw::{self, Raw};
use tonic::Code;

use crate::{pinned_server, shot};

pub fn run() {
    println!("\n| 4 MB of empty elements in | Refused by | Peak memory |\n|---|---|---|");
    for (method, bytes, flag) in raw::swelling_messages() {
        let server = pinned_server(&[]);
        let status = Raw::connect(&server).call(method, &[], &bytes);
        let peak = server.mebibytes("VmHWM");
        println!("| {method} | {flag} | {peak:.0} MiB |");
        assert!(status.code() == Code::InvalidArgument && status.message().contains(flag) && peak < 64.0);
    }

    println!("\n| Items | Time an item | Peak memory above idle, an item |\n|---|---|---|");
    let costs = [1000, 2000, 5000, 10_000].map(|items| {
        let server = pinned_server(&[]);
        let mut client = Raw::connect(&server);
        let encoded = |items| {
            let requests = (0..items).map(|index| message(shot(index, &json!({})))).collect();
            InterceptBatchRequest { requests, surroundings: None }.encode_to_vec()
        };
        client.fastest("InterceptBatch", &encoded(200));
        let idle = server.mebibytes("VmHWM");
        let time = client.fastest("InterceptBatch", &encoded(items)).as_secs_f64() * 1e6 / items as f64;
        let memory = (server.mebibytes("VmHWM") - idle) * f64::from(1 << 20) / items as f64;
        println!("| {items} | {time:.2} µs | {memory:.0} bytes |");
        (time, memory)
    });
    // Memory is judged from 2,000, the first size to go to the pool and so to have its results copied.
    assert!(costs[3].0 < 2.0 * costs[0].0 && costs[3].1 < 2.0 * costs[1].1, "the cost of an item doubled");
}
