#!/usr/bin/env bash
# Restarts each of two replicas in turn, under ghz and behind deploy/haproxy.cfg, all on loopback.
# The replicas have the image's settings and no others, apart from their addresses.
# Fails unless every call succeeds, and the old and new processes between them served each just once.
# Then checks that JSON and streams get through too.
#
#   checks/rolling-restart.sh [SERVER FLAG...]

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need curl ghz grpcurl haproxy jq timeout

calls=12000 rate=500
total=0
use_replicas "$@"

unset "${!LEADSHOT_@}"
# The flags that start_replica gives override the two addresses.
mapfile -t image_settings < <(sed -n '/^FROM scratch/,$p' "$root/Dockerfile" | grep -oE 'LEADSHOT_[A-Z_]+=[^ ]*')
[[ ${image_settings[*]} == *LEADSHOT_ADMIN_LISTEN=* ]] || fail "the image has no admin port, and these replicas would"
export "${image_settings[@]?}"

# await_traffic REPLICA
await_traffic() {
    local deadline=$((SECONDS + 10))
    until (($(served "$1" Intercept) >= rate / 2)); do
        ((SECONDS < deadline)) || fail "replica $1 gets no calls:"$'\n'"$(cat "$scratch"/*.log)"
        sleep 0.1
    done
}

# restart REPLICA
restart() {
    stop_replica "$1" Intercept
    total=$((total + last_served))
    start_replica "$1"
    await_traffic "$1"
}

start_replica a
start_replica b
start_balancer "$root/deploy/haproxy.cfg"

timeout 60 ghz --insecure --call leadshot.v1.AimService.Intercept --data "$request" \
    --total "$calls" --rps "$rate" --concurrency 16 --connections 4 --timeout 5s \
    --format json --output "$scratch/report.json" "$balancer" &
load=$!
await_traffic a
await_traffic b
restart a
restart b
kill -0 "$load" 2> /dev/null || fail "the calls ended before the restarts did"
wait "$load" || fail "ghz failed, or took over 60 seconds"

for replica in a b; do
    count=$(served "$replica" Intercept)
    echo "ok: the new replica $replica served $count calls"
    total=$((total + count))
done
succeeded=$(jq '.statusCodeDistribution.OK // 0' "$scratch/report.json")
((succeeded == calls)) ||
    fail "$((calls - succeeded)) of $calls calls failed:"$'\n'"$(jq .errorDistribution "$scratch/report.json")"
((total == calls)) || fail "the replicas served $total calls, and ghz made $calls"
echo "ok: all $calls calls succeeded, and each was served once"

# Last, so that these calls are not in the counts.
expect "the same port takes JSON on HTTP/1.1" "$(post "$balancer" Intercept "$request")" OUTCOME_HIT

# Each tick waits for the last one's answer, as a game's does, so a proxy that buffers fails.
send_ticks() {
    local tick
    for tick in 1 2 3; do
        echo "{\"tick\": $tick, \"requests\": [$request]}"
        for _ in {1..100}; do
            if grep --quiet "\"tick\": \"$tick\"" "$scratch/stream.json"; then continue 2; fi
            sleep 0.1
        done
        return
    done
}
: > "$scratch/stream.json"
send_ticks | grpcurl -plaintext -max-time 30 -d @ "$balancer" leadshot.v1.AimService/InterceptStream \
    > "$scratch/stream.json" || fail "the stream failed"
expect "a gRPC stream is answered tick by tick" "$(< "$scratch/stream.json")" '"tick": "3"' OUTCOME_HIT
