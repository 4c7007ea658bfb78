//! The command line.

mod calibrate;
mod calibration_report;
mod ceilings;
mod client;
mod evaluate;
mod health;
mod library;
mod output;
mod raw_codec;
mod recordings;
mod report;
mod serve;
mod signals;
mod solve;
mod track_files;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tells a game server where to aim so that a projectile hits a moving target.
///
/// With no command it serves, as `leadshot serve` does.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serves gRPC and JSON until SIGTERM or Ctrl-C
    Serve(Box<serve::Serve>),
    /// Solves one InterceptRequest, given in protobuf JSON, and prints the response
    Solve(solve::Solve),
    /// Exits with 0 if a server is serving, and 1 if not
    Health(health::Health),
    /// Learns how a game's players move from recorded tracks, and writes a model
    Train(train::Train),
    /// Shoots at recorded tracks, and compares the hit rates of classic aims and of prediction
    Evaluate(evaluate::Evaluate),
    /// Finds the ProjectileSpec that reproduces logged flights, and prints it in protobuf JSON
    Calibrate(calibrate::Calibrate),
}

/// Runs the `leadshot` command on this process's arguments and environment.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command.unwrap_or_else(|| Command::Serve(Box::new(arguments.serve))) {
        Command::Serve(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Health(command) => command.run(),
        Command::Train(command) => command.run(),
        Command::Evaluate(command) => command.run(),
        Command::Calibrate(command) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("leadshot: {failure}");
            ExitCode::FAILURE
        }
    }
}
