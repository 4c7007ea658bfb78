#!/usr/bin/env bash
# Usage: checks/wasm/replay.sh CALLS.jsonl MOST_DIFFERING_LINES
# Fails if more lines than that get another status, outcome or direction from the WebAssembly module. A line is one of:
#
#   {"method": NAME, "request": JSON_TEXT, "status": CODE, "reply": JSON_TEXT}   a call, and the native library's reply
#   {"load": PATH}   a level or a model, whose path is absolute or from the folder of CALLS.jsonl
#   {"new": true}    a fresh engine, with the files loaded so far

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../lib.sh"
[[ $# -eq 2 && $2 =~ ^[0-9]+$ ]] || fail "usage: ${0##*/} CALLS.jsonl MOST_DIFFERING_LINES"
need node
esbuild=$root/node_modules/.bin/esbuild
[[ -x $esbuild ]] || fail "needs esbuild: run 'npm ci' at the top of the checkout"
find_wasm
"$esbuild" "$root/checks/wasm/replay.ts" --bundle --platform=node --format=esm --log-level=warning --outfile="$scratch/replay.mjs"
node "$scratch/replay.mjs" "$LEADSHOT_WASM" "$@"
