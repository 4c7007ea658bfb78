#!/usr/bin/env bash
# The engine builds for WebAssembly, and depends on nothing of a server's.
# It needs the target: `rustup target add wasm32-unknown-unknown`.

set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --locked --package leadshot-engine --target wasm32-unknown-unknown --profile quick
dependencies=$(cargo tree --locked --package leadshot-engine --target all --edges normal,build --prefix none)
if grep -E '^(tokio|tonic|clap|rayon|hyper|getrandom)[ -]' <<< "$dependencies"; then
    echo "the engine must not depend on those" >&2
    exit 1
fi
