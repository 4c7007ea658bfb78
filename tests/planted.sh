#!/usr/bin/env bash
# Runs the planted-shot tests at full size, and prints each one's figures.
# Usage: tests/planted.sh [COUNT]   (default 100000)
# PLANTED_LOGS can name a folder, which then gets every case that is wrong or overlooked.

set -euo pipefail
cd "$(dirname "$0")/.."
PLANTED_SHOTS=${1:-100000} cargo test --release --locked --package engine-tests -- \
    --nocapture --test-threads 1 planted::closed_form planted::bracketing planted::every_weapon shortcuts:: turret::the_
PLANTED_SHOTS=$((${1:-100000} / 10)) cargo test --release --locked --package engine-tests -- --nocapture --test-threads 1 planted_bodies planted_weapons
PLANTED_SHOTS=$((${1:-100000} / 10)) cargo test --release --locked --package engine-tests -- --nocapture two_dimensions::planted
# In hundredths of the count, since a bounce or a missile costs more.
for share in 70:direct_shots 10:missiles 12:one_bounce 8:two_or_three_bounces; do
    PLANTED_SHOTS=$((${1:-100000} * ${share%:*} / 100)) cargo test --release --locked --package engine-tests -- \
        --nocapture "any_combination::${share#*:}"
done
