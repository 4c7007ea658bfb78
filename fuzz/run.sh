#!/usr/bin/env bash
# Fuzzes from bytes through decoding, validation and solving, or else through the C functions.
# Usage: fuzz/run.sh [SECONDS] [solve|c_door]   (default 900 and solve; needs `cargo install cargo-fuzz`)

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../checks/lib.sh"
need cargo cargo-fuzz
cd "$root"

# The test of absurd numbers supplies a first corpus that has every kind of request in it.
corpus=$root/fuzz/corpus
mkdir -p "$corpus"/{solve,c_door}
FUZZ_CORPUS=$corpus PLANTED_SHOTS=1500 cargo test --locked --test engine extremes

# With no sanitizer, stable Rust will do. checks/c.sh runs the only unsafe code under valgrind.
cargo fuzz run --sanitizer none "${2:-solve}" -- -max_total_time="${1:-900}" -timeout=10 -max_len=8192 -print_final_stats=1
