#!/usr/bin/env bash
# Restarts each of two replicas in turn, under ghz and behind deploy/haproxy.cfg, all on loopback.
# Fails unless every call succeeds, and the old and new processes between them served each just once.
# Then checks that JSON and streams get through too.
#
#   scripts/rolling-restart.sh [SERVER FLAG...]

# shellcheck source=scripts/lib.sh
source "$(dirname "$0")/lib.sh"
need curl ghz grpcurl haproxy jq timeout

calls=12000 rate=500
flags=("$@")
# As variables, so that a flag can override them.
export LEADSHOT_WORKERS=1 LEADSHOT_SHUTDOWN_DELAY=3
declare -A pid grpc admin
total=0 tries=0

stop_all() {
    local running
    mapfile -t running < <(jobs -pr)
    kill "${running[@]}" 2> /dev/null || true
    wait
    clean_up
}
trap stop_all EXIT

# start REPLICA: on free ports the first time, and on the same ones after that.
start() {
    server_log=$scratch/$1.log
    launch_server "$binary" serve --listen "${grpc[$1]:-127.0.0.1:0}" \
        --admin-listen "${admin[$1]:-127.0.0.1:0}" "${flags[@]}"
    admin[$1]=$(sed -n 's/.*probes address=\([^ ]*\).*/\1/p' "$server_log")
    grpc[$1]=$address pid[$1]=$server_pid server_pid=
}

# served REPLICA: prints how many calls its process has answered.
served() {
    curl -sf --noproxy '*' --max-time 2 "http://${admin[$1]}/metrics" |
        awk '/^leadshot_calls_total\{method="Intercept",code="OK"\}/ { n = $2 } END { print n + 0 }'
}

# await_traffic REPLICA
await_traffic() {
    local deadline=$((SECONDS + 10))
    until (($(served "$1") >= rate / 2)); do
        ((SECONDS < deadline)) || fail "replica $1 gets no calls:"$'\n'"$(cat "$scratch"/*.log)"
        sleep 0.1
    done
}

# restart REPLICA: the old process's count is the last that it gives before it exits.
restart() {
    local count=0 latest deadline=$((SECONDS + 15))
    kill -TERM "${pid[$1]}"
    while kill -0 "${pid[$1]}" 2> /dev/null; do
        ((SECONDS < deadline)) || { kill -KILL "${pid[$1]}"; fail "replica $1 did not exit"; }
        if latest=$(served "$1"); then count=$latest; fi
        sleep 0.1
    done
    wait "${pid[$1]}" || fail "SIGTERM ended replica $1 with status $?"
    echo "ok: the old replica $1 served $count calls and exited with 0"
    total=$((total + count))
    start "$1"
    await_traffic "$1"
}

find_binary
start a
start b
# HAProxy cannot pick a free port, so it takes one that a server has just picked.
server_log=$scratch/port.log
start_server --shutdown-delay 0
balancer=$address
stop_server

# The addresses change, and retries go so that they cannot hide a failure.
sed -e "s/bind :50051/bind $balancer/" \
    -e "s/replica-a:50051 .*/${grpc[a]} port ${admin[a]##*:}/" \
    -e "s/replica-b:50051 .*/${grpc[b]} port ${admin[b]##*:}/" \
    -e '/^resolvers/,/^$/d' -e 's/retries [0-9]\{1,\}/retries 0/' -e '/option redispatch/d' \
    "$root/deploy/haproxy.cfg" > "$scratch/haproxy.cfg"
haproxy -db -f "$scratch/haproxy.cfg" &> "$scratch/haproxy.log" &
until "$binary" health --server "$balancer" --timeout 1 &> /dev/null; do
    ((++tries < 50)) || fail "HAProxy does not answer:"$'\n'"$(< "$scratch/haproxy.log")"
    sleep 0.1
done

timeout 60 ghz --insecure --call leadshot.v1.AimService.Intercept --data "$request" \
    --total "$calls" --rps "$rate" --concurrency 16 --connections 4 --timeout 5s \
    --format json --output "$scratch/report.json" "$balancer" &
load=$!
await_traffic a
await_traffic b
restart a
restart b
wait "$load" || fail "ghz failed, or took over 60 seconds"

for replica in a b; do
    count=$(served "$replica")
    echo "ok: the new replica $replica served $count calls"
    total=$((total + count))
done
succeeded=$(jq '.statusCodeDistribution.OK // 0' "$scratch/report.json")
((succeeded == calls)) ||
    fail "$((calls - succeeded)) of $calls calls failed:"$'\n'"$(jq .errorDistribution "$scratch/report.json")"
((total == calls)) || fail "the replicas served $total calls, and ghz made $calls"
echo "ok: all $calls calls succeeded, and each was served once"

# Last, so that these calls are not in the counts.
expect "the same port takes JSON on HTTP/1.1" \
    "$(curl -sS --http1.1 --noproxy '*' --max-time 5 -H 'content-type: application/json' -d "$request" \
        "http://$balancer/leadshot.v1.AimService/Intercept")" OUTCOME_HIT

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
