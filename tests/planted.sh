#!/usr/bin/env bash
# Runs the planted-shot tests at full size, and prints each one's figures. One that fails does not stop the rest.
# Usage: tests/planted.sh [COUNT]   (default 100000)
# PLANTED_LOGS can name a folder, which then gets every case that is wrong or overlooked.

set -euo pipefail
cd "$(dirname "$0")/.."
count=${1:-100000} status=0

# run SHARE TEST...: the share is in hundredths of the count, since a bounce or a missile costs more.
run() {
    PLANTED_SHOTS=$((count * $1 / 100)) cargo test --release --locked --package engine-tests -- \
        --nocapture --test-threads 1 "${@:2}" || status=1
}

run 100 planted::closed_form planted::bracketing planted::every_weapon shortcuts:: turret::the_
run 10 planted_bodies planted_weapons two_dimensions::planted
run 70 any_combination::direct_shots
run 10 any_combination::missiles
run 12 any_combination::one_bounce
run 8 any_combination::two_or_three_bounces
run 6 any_combination::a_target_that_is_moved
exit "$status"
