#!/usr/bin/env bash
# Runs the planted-shot tests at full size, and prints each one's figures.
# Usage: tests/planted.sh [COUNT]   (default 100000)

set -euo pipefail
cd "$(dirname "$0")/.."
PLANTED_SHOTS=${1:-100000} cargo test --release --locked --package engine-tests -- \
    --nocapture --test-threads 1 planted::closed_form planted::bracketing planted::every_weapon shortcuts:: turret::the_
PLANTED_SHOTS=$((${1:-100000} / 10)) cargo test --release --locked --package engine-tests -- --nocapture --test-threads 1 planted_bodies planted_weapons
