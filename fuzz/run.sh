#!/usr/bin/env bash
# Fuzzes from bytes through decoding, validation and solving.
# Usage: fuzz/run.sh [SECONDS]   (default 900; needs `cargo install cargo-fuzz`)

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../checks/lib.sh"
need cargo cargo-fuzz
cd "$root"

# The test of absurd numbers supplies a first corpus that has every kind of request in it.
corpus=$root/fuzz/corpus/solve
mkdir -p "$corpus"
FUZZ_CORPUS=$corpus PLANTED_SHOTS=1500 cargo test --locked --test engine extremes

# There is no unsafe code for a sanitizer to watch, and without one stable Rust will do.
cargo fuzz run --sanitizer none solve -- -max_total_time="${1:-900}" -timeout=10 -max_len=8192 -print_final_stats=1
