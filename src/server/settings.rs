//! The operator's choices about serving. `cli/ceilings.rs` has those about single requests.

use std::num::NonZeroUsize;
use std::time::Duration;

use leadshot_engine::Ceilings;

const MIB: usize = 1 << 20;

#[derive(Clone, clap::Args)]
pub struct Settings {
    /// Threads that serve, and as many again for costly work [default: one a core]
    #[arg(long, env = "LEADSHOT_WORKERS", value_name = "N", value_parser = count::<1024>, help_heading = "Capacity")]
    workers: Option<usize>,

    /// Calls of over 2 ms of work that may run at once [default: 8 a worker]
    #[arg(long, env = "LEADSHOT_MAX_COSTLY_CALLS", value_name = "N", value_parser = count::<8192>, help_heading = "Capacity")]
    max_costly_calls: Option<usize>,

    /// Calls that may be open at once, apart from streams and health checks
    #[arg(long, env = "LEADSHOT_MAX_CALLS", value_name = "N", default_value_t = 10_000, value_parser = any_count, help_heading = "Capacity")]
    pub max_calls: usize,

    /// Streams that may be open at once
    #[arg(long, env = "LEADSHOT_MAX_STREAMS", value_name = "N", default_value_t = 1000, value_parser = any_count, help_heading = "Capacity")]
    pub max_streams: usize,

    /// Connections that may be open at once
    #[arg(long, env = "LEADSHOT_MAX_CONNECTIONS", value_name = "N", default_value_t = 4000, value_parser = any_count, help_heading = "Capacity")]
    pub max_connections: usize,

    /// Calls and streams that may be open on one connection; its client queues any more
    #[arg(long, env = "LEADSHOT_MAX_CONNECTION_CALLS", value_name = "N", default_value_t = 1000, value_parser = any_count, help_heading = "Capacity")]
    pub max_connection_calls: usize,

    /// Memory for large messages and what worlds remember. One connection may use a quarter
    #[arg(long, env = "LEADSHOT_MAX_BUFFERED_BYTES", value_name = "BYTES", default_value_t = 256 * MIB, help_heading = "Capacity")]
    pub max_buffered_bytes: usize,

    /// Named worlds that may be open at once
    #[arg(long, env = "LEADSHOT_MAX_WORLDS", value_name = "N", default_value_t = Ceilings::DEFAULT.max_worlds, value_parser = any_count, help_heading = "Capacity")]
    max_worlds: usize,

    /// Memory for one named world, which also counts in --max-buffered-bytes
    #[arg(long, env = "LEADSHOT_MAX_WORLD_BYTES", value_name = "BYTES", default_value_t = Ceilings::DEFAULT.max_world_bytes, help_heading = "Capacity")]
    max_world_bytes: usize,

    /// End a named world that has had no call for this long
    #[arg(long, env = "LEADSHOT_WORLD_TIMEOUT", value_name = "SECONDS", default_value = "60", value_parser = positive_seconds, help_heading = "Capacity")]
    pub world_timeout: Duration,

    /// Look for changed levels, models, tokens and certificates this often, as well as on SIGHUP
    #[arg(long, env = "LEADSHOT_RELOAD_INTERVAL", value_name = "SECONDS", value_parser = positive_seconds, help_heading = "Levels and models")]
    pub reload_interval: Option<Duration>,

    /// The largest request message
    #[arg(long, env = "LEADSHOT_MAX_MESSAGE_BYTES", value_name = "BYTES", default_value_t = Ceilings::DEFAULT.max_message_bytes, value_parser = any_count, help_heading = "Limits on a call")]
    max_message_bytes: usize,

    /// The largest response message
    #[arg(long, env = "LEADSHOT_MAX_RESPONSE_BYTES", value_name = "BYTES", default_value_t = Ceilings::DEFAULT.max_response_bytes, value_parser = any_count, help_heading = "Limits on a call")]
    max_response_bytes: usize,

    /// The most work in one call or tick. A unit is about one iteration in a vacuum
    #[arg(long, env = "LEADSHOT_MAX_WORK", value_name = "UNITS", default_value_t = Ceilings::DEFAULT.max_work, help_heading = "Limits on a call")]
    max_work: u64,

    /// How long a request message may take to arrive
    #[arg(long, env = "LEADSHOT_RECEIVE_TIMEOUT", value_name = "SECONDS", default_value = "10", value_parser = positive_seconds, help_heading = "Limits on a call")]
    pub receive_timeout: Duration,

    /// Close a connection that has had no call for this long
    #[arg(long, env = "LEADSHOT_IDLE_TIMEOUT", value_name = "SECONDS", default_value = "60", value_parser = positive_seconds, help_heading = "Connections and shutdown")]
    pub idle_timeout: Duration,

    /// Ask clients to reconnect after about this long, so that new replicas get traffic
    #[arg(long, env = "LEADSHOT_MAX_CONNECTION_AGE", value_name = "SECONDS", value_parser = positive_seconds, help_heading = "Connections and shutdown")]
    pub max_connection_age: Option<Duration>,

    /// After SIGTERM, go on serving for this long while reporting NOT_SERVING. Part of the grace period [default:
    /// with --admin-listen 5, or half the grace period if that is less; without, 0]
    #[arg(long, env = "LEADSHOT_SHUTDOWN_DELAY", value_name = "SECONDS", value_parser = seconds, help_heading = "Connections and shutdown")]
    pub shutdown_delay: Option<Duration>,

    /// The longest time from SIGTERM to exit
    #[arg(long, env = "LEADSHOT_GRACE_PERIOD", value_name = "SECONDS", default_value = "10", value_parser = seconds, help_heading = "Connections and shutdown")]
    pub grace_period: Duration,

    /// Serve the playground at /
    #[arg(long, env = "LEADSHOT_PLAYGROUND", value_parser = clap::builder::BoolishValueParser::new(), help_heading = "Browsers")]
    pub playground: bool,

    /// Let pages from this origin call, such as https://game.example, or * for any. May be repeated
    #[arg(long, env = "LEADSHOT_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin, help_heading = "Browsers")]
    pub allow_origin: Vec<http::HeaderValue>,
}

impl Settings {
    /// The ceilings that only a server has flags for, and the defaults of the rest.
    pub fn ceilings(&self) -> Ceilings {
        let Self { max_message_bytes, max_response_bytes, max_work, max_worlds, max_world_bytes, .. } = *self;
        Ceilings {
            max_message_bytes,
            max_response_bytes,
            max_work,
            max_worlds,
            max_world_bytes,
            ..Ceilings::DEFAULT
        }
    }

    pub fn workers(&self) -> usize {
        self.workers.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    pub fn max_costly_calls(&self) -> usize {
        self.max_costly_calls.unwrap_or_else(|| 8 * self.workers())
    }
}

fn count<const MOST: usize>(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|count| (1..=MOST).contains(count))
        .ok_or_else(|| format!("expected 1 to {MOST}"))
}

fn any_count(text: &str) -> Result<usize, String> {
    count::<{ 1 << 30 }>(text)
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected a number of seconds, such as 2.5".to_owned())
}

fn positive_seconds(text: &str) -> Result<Duration, String> {
    Some(seconds(text)?).filter(|duration| !duration.is_zero()).ok_or_else(|| "must be above zero".to_owned())
}

/// As a browser sends it, since anything else would never match.
fn origin(text: &str) -> Result<http::HeaderValue, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let has_no_path = origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
    let value = origin.parse().ok().filter(|_| has_no_path || origin == "*");
    value.ok_or_else(|| "expected * or an origin, such as https://game.example:8443".to_owned())
}
