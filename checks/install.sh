#!/usr/bin/env bash
# Installs leadshot away from the checkout in two ways, and calls each binary:
# from the last commit with `cargo install --git`, and from what `cargo package` makes
# of the work tree's crates. Set CARGO_TARGET_DIR to keep the build between runs.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need cargo git jq

# What is checked is that no file is missing, so the quickest build will do.
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$scratch/target}")
export CARGO_TARGET_DIR
cd "$scratch"

# check NAME SOURCE...: installs from SOURCE into a folder of its own, serves and calls.
check() {
    local name=$1
    cargo install --debug --locked --root "$scratch/$name" "${@:2}"
    binary=$scratch/$name/bin/leadshot
    launch_server "$binary" serve --listen 127.0.0.1:0
    expect_hit "installed from the $name, it answers a call" "$binary"
    stop_server || fail "SIGTERM ended it with status $?"
}

check repository --git "file://$root" leadshot

crates=(proto aim engine fit)
cargo package --manifest-path "$root/Cargo.toml" --locked --allow-dirty --no-verify \
    --package leadshot "${crates[@]/#/--package=leadshot-}"
version=$(cargo metadata --manifest-path "$root/Cargo.toml" --no-deps --format-version 1 |
    jq -r '.packages[] | select(.name == "leadshot") | .version')
# With fresh times, or a kept build of an earlier crate could pass for this one.
for crate in leadshot "${crates[@]/#/leadshot-}"; do
    tar --extract --touch --file "$CARGO_TARGET_DIR/package/$crate-$version.crate"
done
# They are in no registry, so each is found where it was unpacked.
patches=()
for crate in "${crates[@]}"; do
    patches+=(--config "patch.crates-io.leadshot-$crate.path='$scratch/leadshot-$crate-$version'")
done
check crates --path "leadshot-$version" "${patches[@]}"
