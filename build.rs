//! Lists the playground's files, for the server to embed.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=playground");
    let mut entries = Vec::new();
    for file in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("playground"))? {
        let file = file?;
        if !file.file_name().as_encoded_bytes().starts_with(b".") {
            entries.push(format!("({:?}, include_str!({:?})),", file.file_name(), file.path()));
        }
    }
    entries.sort();
    Ok(fs::write(env::var("OUT_DIR")? + "/playground.rs", format!("&[{}]", entries.concat()))?)
}
