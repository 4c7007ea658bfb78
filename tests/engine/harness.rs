//! Calls an engine with the contract's messages, as generated for any caller.

use leadshot_engine::{Ceilings, Encoding, Error};
use prost::Message;
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::message;
use support::planting::Planted;
use support::proto::{
    AssignTargetsRequest, AssignTargetsResponse, InterceptBatchRequest, InterceptBatchResponse,
    InterceptRequest, InterceptResponse, InterceptStreamRequest, InterceptStreamResponse,
    InterceptVolleyRequest, InterceptVolleyResponse, Outcome, RequestError, SelectTargetRequest,
    SelectTargetResponse, TickWorldRequest, TickWorldResponse,
};
use support::server::unpack;
use support::world::Ticker;

pub const INVALID_ARGUMENT: i32 = 3;
pub const NOT_FOUND: i32 = 5;

pub struct Engine(pub leadshot_engine::Engine);

impl Engine {
    pub fn new() -> Self {
        Self::with(Ceilings::DEFAULT)
    }

    pub fn with(ceilings: Ceilings) -> Self {
        Self(leadshot_engine::Engine::new(ceilings).unwrap())
    }

    /// Loads the model `patrol-v1`.
    pub fn and_model(self) -> Self {
        self.0.load("patrol-v1.model", include_bytes!("../data/patrol-v1.model")).unwrap();
        self
    }

    /// Loads the mesh as the level `level`.
    pub fn and_level(self, mesh: &Mesh) -> Self {
        self.0.load("level.obj", mesh.to_obj().as_bytes()).unwrap();
        self
    }

    pub fn ask<R: Message + Default>(&self, method: &str, request: impl Message) -> Result<R, Error> {
        let response = self.0.call(method, Encoding::Protobuf, &request.encode_to_vec())?;
        Ok(R::decode(&response[..]).unwrap())
    }

    pub fn call(&self, request: InterceptRequest) -> Result<InterceptResponse, Error> {
        self.ask("Intercept", request)
    }

    #[track_caller]
    pub fn solve(&self, request: Value) -> InterceptResponse {
        self.call(message(request)).unwrap()
    }

    /// The answers to requests that must all be valid.
    pub fn solve_all(&self, requests: &[InterceptRequest]) -> Vec<InterceptResponse> {
        let solve = |request: &InterceptRequest| {
            self.call(request.clone()).unwrap_or_else(|error| panic!("{error}: {request:?}"))
        };
        requests.iter().map(solve).collect()
    }

    pub fn batch(&self, batch: InterceptBatchRequest) -> Vec<Result<InterceptResponse, RequestError>> {
        let response: InterceptBatchResponse = self.ask("InterceptBatch", batch).unwrap();
        response.results.into_iter().map(unpack).collect()
    }

    pub fn select(&self, request: SelectTargetRequest) -> Result<SelectTargetResponse, Error> {
        self.ask("SelectTarget", request)
    }

    pub fn assign(&self, request: AssignTargetsRequest) -> Result<Vec<SelectTargetResponse>, Error> {
        self.ask("AssignTargets", request).map(|response: AssignTargetsResponse| response.assignments)
    }

    pub fn volley(&self, request: InterceptVolleyRequest) -> Result<InterceptVolleyResponse, Error> {
        self.ask("InterceptVolley", request)
    }

    /// The next tick of its one stream.
    pub fn stream(&self, tick: Value) -> InterceptStreamResponse {
        self.ask("InterceptStream", message::<InterceptStreamRequest>(tick)).unwrap()
    }

    /// A named world, which its first tick opens.
    pub fn world(&self, name: &str) -> World<'_> {
        World { engine: self, name: format!("{name:_<16}"), sequence: 0 }
    }
}

pub struct World<'a> {
    engine: &'a Engine,
    name: String,
    sequence: u64,
}

impl Ticker for World<'_> {
    fn sequence(&self) -> u64 {
        self.sequence
    }

    fn tick(&mut self, tick: Value) -> InterceptStreamResponse {
        let request =
            json!({"world": self.name, "open": self.sequence == 0, "sequence": self.sequence, "tick": tick});
        self.sequence += 1;
        let response: TickWorldResponse =
            self.engine.ask("TickWorld", message::<TickWorldRequest>(request)).unwrap();
        response.tick.unwrap()
    }
}

/// Solves every case, prints a summary, and fails with the first few that `check` rejects.
pub fn check_all(cases: &[Planted], check: impl Fn(&Planted, &InterceptResponse) -> Result<f64, String>) {
    let (engine, mut failures, mut worst) = (Engine::new(), Vec::new(), 0.0_f64);
    let (mut iterations, mut cut_short) = (Vec::new(), 0);
    for (seed, case) in cases.iter().enumerate() {
        let answer = engine.call(case.request.clone()).map_err(|error| format!("it is refused: {error}"));
        let response = answer.clone().unwrap_or_default();
        match answer.and_then(|response| check(case, &response)) {
            Ok(miss) => worst = worst.max(miss),
            Err(fault) => failures.push(format!("case {seed}: {fault}\n{}", case.describe(&response))),
        }
        iterations.push(response.iterations);
        cut_short += usize::from(response.outcome() == Outcome::IterationLimit);
    }
    iterations.sort_unstable();
    let (count, median, most) = (cases.len(), iterations[cases.len() / 2], iterations[cases.len() - 1]);
    println!(
        "{count} cases, {} wrong; worst miss {worst:.1e}; iterations: median {median}, most {most}, too few for {cut_short}",
        failures.len()
    );
    keep_for_study("wrong", &failures);
    assert!(failures.is_empty(), "{}", failures[..failures.len().min(4)].join("\n"));
}

/// Solves every case, and fails if any hit is false or under this `share` is found. `check` says whether a
/// hit is as good as the planted one.
pub fn check_share(
    cases: &[Planted],
    share: f64,
    check: impl Fn(&Planted, &InterceptResponse) -> Result<bool, String>,
) {
    let overlooked = std::cell::RefCell::new(Vec::new());
    check_all(cases, |planted, response| {
        if response.outcome() != Outcome::Hit || !check(planted, response)? {
            overlooked.borrow_mut().push(planted.describe(response));
            keep_for_study("overlooked", &overlooked.borrow());
        }
        Ok(0.0)
    });
    let overlooked = overlooked.into_inner();
    println!("{} overlooked", overlooked.len());
    let allowed = ((1.0 - share) * cases.len() as f64).round() as usize;
    assert!(overlooked.len() <= allowed, "{}", overlooked[..overlooked.len().min(6)].join("\n\n"));
}

/// A long run has too many cases to print, so `PLANTED_LOGS` can name a folder for them.
fn keep_for_study(kind: &str, cases: &[String]) {
    if let Ok(folder) = std::env::var("PLANTED_LOGS") {
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        std::fs::write(format!("{folder}/{test}-{kind}.txt"), cases.join("\n")).unwrap();
    }
}
