//! Prometheus metrics. Every label is a `&'static str` from a closed set, never a caller's text.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use leadshot_engine::host::{Observer, OutcomeCounts, ShotResult};
use leadshot_engine::proto::{Outcome, Strategy};
use leadshot_engine::{Error, Reason};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::Code;

use crate::files::watched::Change;
use crate::server::method::Method;
use crate::server::recorder::Recorder;

type ShotSeries = OnceLock<(Counter, Histogram)>;
type Labels<const N: usize> = [(&'static str, &'static str); N];

/// By their numbers.
const CODES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];
/// More than the contract has values of `Strategy` or of `Outcome`.
const ENUM_VALUES: usize = 16;

/// What a call can be shed by.
#[derive(Clone, Copy)]
pub enum ShedLimit {
    Connections,
    Calls,
    Streams,
    Worlds,
    CostlyCalls,
    BufferedBytes,
}

impl ShedLimit {
    const ALL: [Self; 6] =
        [Self::Connections, Self::Calls, Self::Streams, Self::Worlds, Self::CostlyCalls, Self::BufferedBytes];

    fn flag(self) -> &'static str {
        match self {
            Self::Connections => "max-connections",
            Self::Calls => "max-calls",
            Self::Streams => "max-streams",
            Self::Worlds => "max-worlds",
            Self::CostlyCalls => "max-costly-calls",
            Self::BufferedBytes => "max-buffered-bytes",
        }
    }
}

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    shots: Family<Labels<2>, Counter>,
    iterations: Family<Labels<1>, Histogram>,
    shed: Family<Labels<1>, Counter>,
    reloads: Family<Labels<2>, Counter>,
    fired: Family<Labels<2>, Counter>,
    claimed: Family<Labels<1>, Counter<f64, AtomicU64>>,
    pub worker_waits: Histogram,
    pub stream_waits: Histogram,
    pub stale_ticks: Counter,
    streams: Gauge,
    worlds: Gauge,
    world_bytes: Gauge,
    connections: Gauge,
    /// By strategy and outcome. Looking labels up would cost as much as a shot does.
    shot_series: Box<[[ShotSeries; ENUM_VALUES]; ENUM_VALUES]>,
    /// Likewise by method: its calls that succeed, and its durations.
    method_series: [(OnceLock<Counter>, OnceLock<Histogram>); Method::COUNT],
}

/// Counts something as open until it is dropped.
pub struct Open(Gauge);

impl Open {
    fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new(recorder: Option<&Recorder>) -> Self {
        let seconds = || Histogram::new(exponential_buckets(31.25e-6, 2.0, 18));
        let waits = Family::<Labels<1>, Histogram>::new_with_constructor(seconds);
        let mut metrics = Self {
            registry: Registry::with_prefix("leadshot"),
            calls: Family::default(),
            durations: Family::new_with_constructor(seconds),
            worker_waits: waits.get_or_create_owned(&[("queue", "workers")]),
            stream_waits: waits.get_or_create_owned(&[("queue", "stream")]),
            stale_ticks: Counter::default(),
            shots: Family::default(),
            iterations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(1.0, 4.0, 9))),
            shed: Family::default(),
            reloads: Family::default(),
            fired: Family::default(),
            claimed: Family::default(),
            streams: Gauge::default(),
            worlds: Gauge::default(),
            world_bytes: Gauge::default(),
            connections: Gauge::default(),
            shot_series: Box::default(),
            method_series: Default::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("calls", "Calls that have ended", metrics.calls.clone());
        registry.register(
            "call_duration_seconds",
            "Time to answer a call or a tick",
            metrics.durations.clone(),
        );
        registry.register("wait_seconds", "Time spent waiting for a worker, or behind earlier ticks", waits);
        registry.register(
            "stale_ticks",
            "Ticks skipped because a later one had arrived",
            metrics.stale_ticks.clone(),
        );
        registry.register("shots", "Shots solved", metrics.shots.clone());
        registry.register("iterations", "Iterations of a shot", metrics.iterations.clone());
        registry.register("shed", "Calls, ticks and connections refused for overload", metrics.shed.clone());
        registry.register("open_streams", "Open InterceptStream calls", metrics.streams.clone());
        registry.register(
            "reloads",
            "Files taken in, dropped or refused while serving",
            metrics.reloads.clone(),
        );
        registry.register("open_worlds", "Open named worlds", metrics.worlds.clone());
        registry.register(
            "world_bytes",
            "Memory held by named worlds and by streams",
            metrics.world_bytes.clone(),
        );
        registry.register("open_connections", "Open connections", metrics.connections.clone());
        registry.register("fired_shots", "Real shots whose results games have told", metrics.fired.clone());
        registry.register("claimed_hits", "The sum of those shots' hit_probability", metrics.claimed.clone());
        if let Some(Recorder { written, lost, .. }) = recorder {
            registry.register("recorded_samples", "Observations written to --record-tracks", written.clone());
            registry.register("unrecorded_samples", "Observations that could not be", lost.clone());
        }
        // At zero from the start, so that the first one shed shows as a rise.
        for limit in ShedLimit::ALL {
            drop(metrics.shed.get_or_create(&[("limit", limit.flag())]));
        }
        for kind in ["level", "model", "tokens", "tls"] {
            drop(metrics.reloads.get_or_create(&[("kind", kind), ("result", "failed")]));
        }
        metrics
    }

    pub fn render(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String grows to fit");
        text
    }

    pub fn count_call(&self, method: Method, code: Code) {
        let labels = || [("method", method.name()), ("code", CODES[code as usize])];
        match code {
            Code::Ok => self.method_series[method.index()]
                .0
                .get_or_init(|| self.calls.get_or_create_owned(&labels()))
                .inc(),
            _ => self.calls.get_or_create(&labels()).inc(),
        };
    }

    pub fn time(&self, method: Method, elapsed: Duration) {
        let create = || self.durations.get_or_create_owned(&[("method", method.name())]);
        self.method_series[method.index()].1.get_or_init(create).observe(elapsed.as_secs_f64());
    }

    fn shot_series(&self, strategy: Strategy, outcome: Outcome) -> &(Counter, Histogram) {
        self.shot_series[strategy as usize][outcome as usize].get_or_init(|| {
            let strategy = ("strategy", strategy.as_str_name());
            let shots = self.shots.get_or_create_owned(&[strategy, ("outcome", outcome.as_str_name())]);
            (shots, self.iterations.get_or_create_owned(&[strategy]))
        })
    }

    pub fn count_shed(&self, limit: ShedLimit) {
        self.shed.get_or_create(&[("limit", limit.flag())]).inc();
    }

    /// Counts a call as shed, and gives the error that it ends with.
    pub fn shed(&self, limit: ShedLimit) -> Error {
        self.count_shed(limit);
        Reason::Overloaded
            .error(format!("the server is at its limit (--{}): try again, or elsewhere", limit.flag()))
    }

    pub fn count_result(&self, &ShotResult { hit, claim }: &ShotResult) {
        const FIFTHS: [&str; 5] = ["0-20", "20-40", "40-60", "60-80", "80-100"];
        let label = ("claim", claim.map_or("none", |claim| FIFTHS[((5.0 * claim) as usize).min(4)]));
        self.fired.get_or_create(&[label, ("result", if hit { "hit" } else { "miss" })]).inc();
        if let Some(claim) = claim {
            self.claimed.get_or_create(&[label]).inc_by(claim);
        }
    }

    pub fn count_reload(&self, kind: &'static str, change: &Change) {
        let result = match change {
            Change::Loaded => "loaded",
            Change::Removed(_) => "removed",
            Change::Failed(_) => "failed",
        };
        self.reloads.get_or_create(&[("kind", kind), ("result", result)]).inc();
    }

    pub fn count_world_bytes(&self, change: i64) {
        self.world_bytes.inc_by(change);
    }

    pub fn open_world(&self) -> Open {
        Open::new(&self.worlds)
    }

    pub fn open_stream(&self) -> Open {
        Open::new(&self.streams)
    }

    pub fn open_connection(&self) -> Open {
        Open::new(&self.connections)
    }
}

impl Observer for Metrics {
    fn shot(&self, strategy: Strategy, outcome: Outcome, iterations: u32) {
        let (shots, histogram) = self.shot_series(strategy, outcome);
        shots.inc();
        histogram.observe(iterations.into());
    }

    fn volley(&self, counts: &OutcomeCounts) {
        for (outcome, shots) in (0..).map_while(|number| Outcome::try_from(number).ok()).zip(counts.outcomes)
        {
            if shots > 0 {
                self.shot_series(counts.strategy, outcome).0.inc_by(shots);
            }
        }
    }
}
