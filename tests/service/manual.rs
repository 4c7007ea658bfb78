//! The manual's examples run, and its lists are whole.

use std::fs;
use std::path::Path;

use serde_json::Value;
use support::message;
use support::proto::{InterceptResponse, Outcome};
use support::server::Server;

use crate::cli::run;

fn page(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().replace('\r', "")
}

/// The JSON between each `start` and the next `end`.
fn json_between(text: &str, start: &str, end: &str) -> Vec<Value> {
    text.split(start)
        .skip(1)
        .map(|rest| serde_json::from_str(rest.split(end).next().unwrap()).unwrap())
        .collect()
}

#[test]
fn the_readmes_call_gets_the_readmes_answer() {
    let readme = page("README.md");
    let answer = Server::start().solve(json_between(&readme, "-d '", "'").remove(0));
    let shown: InterceptResponse = message(json_between(&readme, "```json output\n", "```").remove(0));
    assert_eq!(answer, shown);
}

#[test]
fn every_curl_example_hits() {
    let server = Server::start();
    for path in ["README.md", "docs/api.md"] {
        let text = page(path);
        let command = text.split_once("\ncurl ").unwrap().1;
        let method = command.split(' ').next().unwrap().rsplit('/').next().unwrap();
        let reply =
            server.post(method, &[support::http::JSON], json_between(command, "-d '", "'")[0].to_string());
        assert_eq!(reply.json()["outcome"], "OUTCOME_HIT");
    }
}

#[test]
fn every_example_request_hits() {
    let server = Server::start();
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap();
    let pages =
        pages.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    let examples: Vec<_> = pages.flat_map(|path| json_between(&page(path), "```json\n", "```")).collect();
    assert!(examples.len() > 10);
    for example in examples {
        assert_eq!(server.solve(example.clone()).outcome(), Outcome::Hit, "{example}");
    }
}

#[test]
fn every_flag_is_on_the_operations_page() {
    let operations = page("docs/operations.md");
    let help = run(&["serve", "-h"], b"").unwrap();
    let flags: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
    assert!(flags.len() > 20);
    for flag in flags {
        assert!(operations.contains(&format!("--{flag}")), "--{flag}");
    }
}
