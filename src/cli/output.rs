//! What a command says.

use std::io::Write;

use leadshot_engine::json;
use leadshot_engine::proto::descriptor_of;

/// What went wrong, as the user will read it.
pub type Failure = String;

/// A reader that has gone away, as `head` does, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}")),
        _ => Ok(()),
    }
}

/// Prints an encoded `M` as protobuf JSON.
pub fn print_json<M: prost::Name>(binary: &[u8]) -> Result<(), Failure> {
    let text = serde_json::to_string_pretty(&json::from_binary(descriptor_of::<M>(), binary));
    print(&text.map_err(|error| error.to_string())?)
}

/// For a person, when standard output is for a program. It is no failure if nobody is there to read it.
pub fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
