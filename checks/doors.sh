#!/usr/bin/env bash
# The recorded corpus gets the server's answers through the C library, byte for byte, and through WebAssembly but for a
# few ties. The engine depends on nothing of a server's.
# It needs `npm ci`, and the target: `rustup target add wasm32-unknown-unknown`.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need cargo mypy python3 ruff
cd "$root"

if cargo tree --locked --package leadshot-c --target all --edges normal,build --prefix none |
    grep -E '^(tokio|tonic|clap|rayon|hyper|getrandom)[ -]'; then
    fail "the engine must not depend on those"
fi
ruff check --quiet --no-cache checks/c
ruff format --quiet --no-cache --check checks/c
mypy --strict --no-error-summary --cache-dir /dev/null checks/c

# With no --package, so that the features are those of `cargo test` and nothing is built again.
CORPUS_CALLS=$scratch cargo test --locked --quiet --test service the_corpus_gets_the_same
find_library
python3 checks/c/replay.py "$LEADSHOT_LIBRARY" "$scratch/calls.jsonl"
checks/wasm/replay.sh "$scratch/calls.jsonl" 5
