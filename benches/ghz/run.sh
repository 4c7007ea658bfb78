#!/usr/bin/env bash
# Starts a server on loopback, runs each config in benches/ghz against it, and fails on any error.
#
#   benches/ghz/run.sh [SERVER FLAG...]
#
# CALLS overrides the counts of single shots, and BATCH_CALLS those of the other calls. The four
# strategies get the same 24 shots. The batch is 32 shots of many kinds. Each tick opens its world afresh.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need ghz jq timeout

seconds_per_config=300
for count in "${CALLS:-1}" "${BATCH_CALLS:-1}"; do
    [[ $count =~ ^[1-9][0-9]*$ ]] || fail "CALLS and BATCH_CALLS must be whole numbers above zero"
done

row() { printf '%-20s %8s %8s %8s %8s %7s\n' "$@"; }

start_server "$@"

# A refused item does not fail its batch, so ghz would not count it.
jq -c '.data.requests[]' "$root/benches/ghz/batch.json" | while read -r item; do
    "$binary" solve --server "$address" - <<< "$item" > /dev/null || fail "the batch has a bad item: $item"
done

row config calls calls/s 'p50 ms' 'p99 ms' errors
failed=
for config in "$root"/benches/ghz/*.json; do
    name=$(basename "$config" .json)
    if [[ $(jq -r .call "$config") == *.Intercept ]]; then calls=${CALLS:-}; else calls=${BATCH_CALLS:-}; fi
    calls=${calls:-$(jq .total "$config")}
    concurrency=$(jq "[.concurrency, $calls] | min" "$config")
    timeout "$seconds_per_config" ghz --config "$config" --total "$calls" --concurrency "$concurrency" \
        --format json --output "$scratch/report.json" "$address" ||
        fail "$name: ghz failed, or took over $seconds_per_config seconds"
    read -r rate p50 p99 errors < <(jq -r --argjson calls "$calls" '
        def ms($p): first((.latencyDistribution[]? | select(.percentage == $p).latency / 1e4 | round / 100), "-");
        [(.rps | round), ms(50), ms(99), $calls - (.statusCodeDistribution.OK // 0)] | @tsv' "$scratch/report.json")
    row "$name" "$calls" "$rate" "$p50" "$p99" "$errors"
    if ((errors != 0)); then
        jq -r '.errorDistribution | to_entries[:5][] | "  \(.value) x \(.key)"' "$scratch/report.json" >&2
        failed+=" $name"
    fi
done
[[ -z $failed ]] || fail "errors in:$failed"
stop_server || fail "SIGTERM ended the server with status $?"
