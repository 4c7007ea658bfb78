#!/usr/bin/env bash
# leadshot beside a bare tonic server, ballistic-solver and bevy_ballistic, in one run.
# It needs Linux, two idle cores, h2load and Python.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need cargo h2load python3 taskset
cd "$root"

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
peers=(--locked --manifest-path benches/peers/Cargo.toml)
cargo build --release "${peers[@]}"
python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install --quiet ballistic-solver==1.3.0

BARE_SERVER=$CARGO_TARGET_DIR/release/bare PYTHON=$scratch/python/bin/python cargo bench --locked --bench load -- compare
cargo bench "${peers[@]}" --bench quartic
