//! The command line.

use std::io::Write;
use std::process::Stdio;

use support::server::{Server, leadshot};

const REQUEST: &str = r#"{
  "target": {"position": {"x": 100}, "velocity": {"z": 30}},
  "projectile": {"speed": 50, "inherit_velocity": 1}
}"#;

/// What the command printed: standard output if it succeeded, and standard error if not.
pub fn run(arguments: &[&str], input: &[u8]) -> Result<String, String> {
    let mut command = leadshot();
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    // A command that fails early may not read its input.
    let _ = process.stdin.take().unwrap().write_all(input);
    let output = process.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn solve(input: impl AsRef<[u8]>) -> Result<String, String> {
    run(&["solve", "-"], input.as_ref())
}

#[test]
fn solve_gives_one_answer_from_a_file_a_pipe_or_a_server() {
    let answer = solve(REQUEST).unwrap();
    let response: serde_json::Value = serde_json::from_str(&answer).unwrap();
    assert_eq!((&response["outcome"], &response["shot"]["flightTime"]), (&"OUTCOME_HIT".into(), &2.5.into()));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, REQUEST).unwrap();
    assert_eq!(run(&["solve", file.path().to_str().unwrap()], b"").unwrap(), answer);
    let server = Server::start();
    assert_eq!(run(&["solve", "-", "--server", &server.address], REQUEST.as_bytes()).unwrap(), answer);
}

#[test]
fn solve_reads_a_request_however_it_was_saved() {
    let marked = format!("\u{feff}{}", REQUEST.replace('\n', "\r\n"));
    for saved in [
        REQUEST.replace("inherit_velocity", "inheritVelocity").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ] {
        assert_eq!(solve(saved).unwrap(), solve(REQUEST).unwrap());
    }
}

#[test]
fn solve_says_what_is_wrong_and_where() {
    for (input, words) in [
        (REQUEST.replace("speed", "sped"), ["projectile: unknown field 'sped'", "line 3"]),
        (REQUEST.replace("100}", "100,}"), ["trailing comma", "line 2 column 36"]),
        (REQUEST.replace("30", "\"fast\""), ["target.velocity.z", "line 2"]),
        (REQUEST.replace("50", "50, \"inheritVelocity\": 0"), ["given twice", "line 3"]),
        (format!("{REQUEST}\n{REQUEST}"), ["trailing characters", "line 5"]),
        (REQUEST.replace("50", "-50"), ["InvalidArgument", "projectile.speed"]),
        (String::new(), ["standard input", "line 1"]),
    ] {
        let error = solve(&input).unwrap_err();
        assert!(words.iter().all(|word| error.contains(word)), "{input}\n{error}");
    }
    assert!(solve(b"{\n\xe9}").unwrap_err().contains("UTF-8 at line 2"));
    assert!(run(&["solve", "no-such-file.json"], b"").unwrap_err().contains("no-such-file.json"));
}

#[test]
fn health_follows_the_server() {
    let server = Server::start();
    let address = server.address.clone();
    assert_eq!(run(&["health", "--server", &address], b"").unwrap(), "SERVING\n");
    let as_in_a_container = address.replace("127.0.0.1", "0.0.0.0");
    assert!(
        leadshot().arg("health").env("LEADSHOT_LISTEN", as_in_a_container).output().unwrap().status.success()
    );

    // It accepts, and never answers.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    assert!(
        run(&["health", "--server", &address, "--timeout", "0.1"], b"").unwrap_err().contains("no answer")
    );
}

#[test]
fn with_no_command_it_serves_and_variables_stand_for_flags() {
    let server =
        Server::spawn(leadshot().env("LEADSHOT_LISTEN", "127.0.0.1:0").env("LEADSHOT_MAX_TIME", "1"));
    assert!(
        run(&["solve", "-", "--server", &server.address], REQUEST.as_bytes())
            .unwrap()
            .contains("UNREACHABLE")
    );
}

#[test]
fn every_flag_has_a_variable() {
    for command in ["serve", "solve", "health"] {
        let help = run(&[command, "-h"], b"").unwrap();
        let flags = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        let variables: Vec<_> =
            flags.map(|flag| format!("LEADSHOT_{}=", flag.replace('-', "_").to_uppercase())).collect();
        assert!(variables.len() >= 2 && variables.iter().all(|variable| help.contains(variable)), "{help}");
    }
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start();
    assert!(run(&["serve", "--listen", &server.address], b"").unwrap_err().contains(&server.address));
}
