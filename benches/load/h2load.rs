//! Peak calls a second, with h2load as the client.

use std::process::Command;

use support::raw::framed;
use support::server::Server;

/// One call, made over and over.
pub struct Load {
    path: String,
    body: tempfile::NamedTempFile,
    /// Of each response, with its prefix. A refusal has none, so this tells whether all succeeded.
    response_bytes: usize,
    in_flight: usize,
}

impl Load {
    pub fn new(path: &str, request: &impl prost::Message, response: &impl prost::Message) -> Self {
        let (body, request) = (tempfile::NamedTempFile::new().unwrap(), framed(&request.encode_to_vec()));
        std::fs::write(&body, &request).unwrap();
        let in_flight = if request.len() < 10_000 { 32 } else { 1 };
        Self { path: path.to_owned(), body, response_bytes: 5 + response.encoded_len(), in_flight }
    }

    fn run(&self, server: &Server, calls: usize) -> f64 {
        let output = Command::new("h2load")
            .args(["--clients=4", "--header=content-type: application/grpc", "--header=te: trailers"])
            .args([format!("--requests={calls}"), format!("--max-concurrent-streams={}", self.in_flight)])
            .args([
                format!("--data={}", self.body.path().display()),
                format!("http://{}{}", server.address, self.path),
            ])
            .output();
        let report = String::from_utf8(output.expect("this needs h2load").stdout).unwrap();
        assert!(
            report.contains(&format!("({}) data", calls * self.response_bytes)),
            "a call failed: {report}"
        );
        report.split(" req/s").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }
}

/// Each one's calls a second. They take short turns, and each is measured against the first within a round,
/// because a shared machine's speed drifts by more than the differences that are looked for.
pub fn race<const N: usize>(runners: [(&Server, &Load); N]) -> [f64; N] {
    const ROUNDS: usize = 75;
    const SECONDS: f64 = 0.06;
    let calls = runners
        .map(|(server, load)| ((load.run(server, 40 * load.in_flight.pow(2)) * SECONDS) as usize).max(4));
    let rounds: [[f64; N]; ROUNDS] = std::array::from_fn(|round| {
        let mut rates = [0.0; N];
        for index in (0..N).map(|turn| (turn + round) % N) {
            rates[index] = runners[index].1.run(runners[index].0, calls[index]);
        }
        rates
    });
    let median = |mut values: [f64; ROUNDS]| {
        values.sort_by(f64::total_cmp);
        values[ROUNDS / 2]
    };
    let first = median(rounds.map(|rates| rates[0]));
    std::array::from_fn(|index| first * median(rounds.map(|rates| rates[index] / rates[0])))
}
