#!/usr/bin/env bash
# Checks named worlds on two replicas behind deploy/haproxy.cfg, all on loopback: how calls are
# routed, the walk-through in docs/worlds.md, and 20 games that play through a rolling restart.
# Fails on any wrong answer or failed call, and unless every game had to reopen its world.
#
#   checks/worlds/run.sh [SERVER FLAG...]

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../lib.sh"
need curl grpcurl haproxy jq openssl python3

export PYTHONDONTWRITEBYTECODE=1
config=$root/deploy/haproxy.cfg
use_replicas "$@"
start_replica a
start_replica b

# The second balancer lists the replicas in the other order.
sed '/^ *server a /{h;d}; /^ *server b /G' "$config" > "$scratch/reordered.cfg"
start_balancer "$scratch/reordered.cfg"
second_balancer=$balancer
start_balancer "$config"

check_calls_without_a_world() {
    local call
    for call in {1..10}; do
        post "$balancer" Intercept "$request" > /dev/null
        ((call % 2 || $(served a Intercept) == call / 2 && $(served b Intercept) == call / 2)) ||
            fail "calls without leadshot-world do not go to the replicas in turn"
    done
    echo "ok: calls without leadshot-world go to the replicas in turn"
}

# A call that reaches the wrong replica finds no world there.
check_routing() {
    local world reply
    for world in routing-check-world-{1..12}; do
        reply=$(post "$balancer" TickWorld "{\"world\": \"$world\", \"open\": true}" \
            -H "leadshot-world: $world" --fail-with-body) || fail "$world does not open: $reply"
        reply=$(grpcurl -plaintext -max-time 5 -import-path "$root/proto" -proto leadshot/v1/aim.proto \
            -H "leadshot-world: $world" -d "{\"world\": \"$world\", \"sequence\": 1, \"close\": true}" \
            "$second_balancer" leadshot.v1.AimService/TickWorld 2>&1) ||
            fail "gRPC through a second balancer does not find $world: $reply"
    done
    (($(served a TickWorld) && $(served b TickWorld))) || fail "one replica has all the worlds"
    echo "ok: worlds are spread, and JSON and gRPC through two balancers agree on where each is"
}

# await_balanced REPLICA: waits until the balancer sends it calls.
await_balanced() {
    local deadline=$((SECONDS + 10))
    until (($(served "$1" Intercept))); do
        ((SECONDS < deadline)) || fail "replica $1 gets no calls:"$'\n'"$(cat "$scratch"/*.log)"
        post "$balancer" Intercept "$request" > /dev/null
        sleep 0.1
    done
}

await_games() {
    local report
    read -r report <&"$from_games" || fail "the games failed"
    echo "$report"
}

check_rolling_restart() {
    local replica games to_games from_games
    mkfifo "$scratch/restarts" "$scratch/reports"
    python3 "$root/checks/worlds/play.py" "$balancer" < "$scratch/restarts" > "$scratch/reports" &
    games=$!
    exec {to_games}> "$scratch/restarts" {from_games}< "$scratch/reports"
    await_games
    for replica in a b; do
        stop_replica "$replica" TickWorld
        # A replica that inherited the pipe would keep the games from seeing its end.
        start_replica "$replica" {to_games}>&-
        await_balanced "$replica"
        echo "$replica" >&"$to_games"
        await_games
    done
    exec {to_games}>&-
    await_games
    wait "$games" || fail "the games failed"
}

check_calls_without_a_world
check_routing
check_page docs/worlds.md "$balancer"
python3 "$root/checks/worlds/older_copy.py" "${replica_address[a]}" "${replica_address[b]}"
check_rolling_restart
