#!/usr/bin/env bash
# Usage: playground/build.sh OUT_DIR
# Writes OUT_DIR/index.html: the playground with the engine inside it, to host anywhere or to open from disk.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../checks/lib.sh"
[[ $# -eq 1 && $1 != -* ]] || fail "usage: ${0##*/} OUT_DIR"
[[ ! $1 -ef $root/playground ]] || fail "that would overwrite the page's source: choose another folder"
need node
[[ -d $root/node_modules/esbuild ]] || fail "needs esbuild: run 'npm ci' at the top of the checkout"
find_wasm
mkdir -p "$1"
node "$root/playground/bundle.mjs" "$LEADSHOT_WASM" "$1/index.html"
echo "$1/index.html"
