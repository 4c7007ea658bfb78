#!/usr/bin/env bash
# Runs the game in evals/luanti/ in a real, headless Luanti server on loopback, with the mod in
# packages/luanti/. docs/measurements.md has the method.
#
#   evals/luanti/run.sh           1,500 chances at each of two ticks: about six minutes
#   evals/luanti/run.sh --short   150 chances at the default tick, and no check that needs a quiet machine
#
# SEED picks the hills and the mobs' courses, and HILL_HEIGHT, 9 by default and at most 10, scales the hills.
# LUANTI names the engine's program. The default is luantiserver, from checks/install-engines.sh.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"

case ${1:-} in
    "") short=false chances=1500 ticks=(0.09 0.03) ;;
    --short) short=true chances=150 ticks=(0.09) ;;
    *) fail "usage: ${0##*/} [--short]" ;;
esac

luanti=${LUANTI:-luantiserver}
need jq "$luanti"

game_log=$scratch/game.log
game_pid=
world=
# A server that was left hanging must run again before it can stop.
trap '[[ -z $game_pid ]] || kill "$game_pid" || true; [[ -z $server_pid ]] || kill -CONT "$server_pid" || true; clean_up' EXIT

token=archer-$RANDOM$RANDOM$RANDOM$RANDOM
echo "$token" > "$scratch/tokens"

# start_game TICK
start_game() {
    world=$scratch/world-$1
    mkdir "$world"
    cp -r "$root/evals/luanti/"{game,world.mt} "$world"
    cp -r "$root/packages/luanti" "$world/game/mods/leadshot"
    printf 'url = http://%s\ntoken = %s\n' "$address" "$token" > "$scratch/credentials"
    # The game listens on UDP, so it takes the number of the server's TCP port, which no other run has.
    cat "$root/evals/luanti/minetest.conf" - > "$scratch/minetest.conf" <<- EOF
		port = ${address##*:}
		dedicated_server_step = $1
		fixed_map_seed = ${SEED:-1}
		archer.chances = $chances
		archer.hill_height = ${HILL_HEIGHT:-}
		secure.leadshot.credentials = $scratch/credentials
	EOF
    HOME=$scratch no_proxy=127.0.0.1 timeout $((120 + chances / 4)) \
        "$luanti" --world "$world" --config "$scratch/minetest.conf" --logfile "" > "$game_log" 2>&1 &
    game_pid=$!
}

# await_game FILE: waits until the game has written a file. The game's own timeout bounds the wait.
await_game() {
    until [[ -e $world/$1 ]]; do
        kill -0 "$game_pid" 2> /dev/null || [[ -e $world/$1 ]] || {
            game_pid=
            fail "the game ended before it wrote $1:"$'\n'"$(tail -n 30 "$game_log")"
        }
        sleep 0.1
    done
}

# A stopped process still accepts connections. The pause outlasts the mod's timeout, so that it retries.
hang_server() {
    await_game hang.begin
    kill -STOP "$server_pid"
    touch "$world/hang.begun"
    await_game hang.end
    sleep 2.5
    kill -CONT "$server_pid"
    touch "$world/hang.ended"
}

restart_server() {
    await_game restart.begin
    ! grep 'lost the world' "$game_log" || fail "the mod lost its world before the restart"
    stop_server
    touch "$world/restart.begun"
    await_game restart.end
    launch_server "$binary" serve --listen "$address" --token-file "$scratch/tokens"
    touch "$world/restart.ended"
}

# check CLAIM FILTER: the jq FILTER must be true of the results.
check() {
    jq --exit-status "$2" "$world/results.json" > /dev/null || fail "not true that $1:"$'\n'"$(< "$world/results.json")"
    echo "ok: $1"
}

check_results() {
    local dug='[.digging | .by_hand, .unannounced | .dug]' built='[.digging | .by_hand, .unannounced | .built]'
    check "leadshot hits most chances" '.contest.all | .leadshot > 0.65 * .chances'
    check "it hits nine in ten of each kind of mob that keep their course" \
        '[.contest | .steppers, .jumpers] | all(.steady_hits >= 0.9 * .steady)'
    check "a wall blocks the shot" ".digging.at_first == \"blocked\" and ($built | flatten | all(.outcome == \"blocked\"))"
    check "an arrow hits through a dug wall" "$dug | flatten | all(.outcome == \"hit\")"
    check "a shot hits after a stall, whether or not the target is physical" '.stalls | [.physical, .ghost] == ["hit", "hit"]'
    check "slabs, stairs and panes block a shot" '.stairs | [.slabs_shut, .stairs_shut, .panes] | all(. == "blocked")'
    check "a new block stops a wide projectile that would graze it" \
        '.grazing | .block_beside + .block_below + .slab_above | all(. == "blocked")'
    check "a wide projectile passes close to a block" '.grazing | [.clear] + .block_askew | all(. == "shot")'
    if jq --exit-status .stairs.engine_gives_boxes "$world/results.json" > /dev/null; then
        check "an arrow passes between slabs, and beside steps" '.stairs | [.slabs_open, .stairs_open] == ["hit", "hit"]'
        check "a wide projectile passes over a slab, and not over a tall fence" \
            '.grazing | .slab_below + .fence_below == ["shot", "shot", "blocked", "blocked"]'
        check "an arrow hits a mob that climbs slabs" '.stairs.climber == "hit"'
    fi
    check "the game is told of a hang and of a restart" '[.hang, .restart] | all(.during == "unavailable")'
    check "the mod recovers from both" '[.hang, .restart] | all(.open == "hit" and .shut == "blocked")'
    check "a far target is out of reach" '.refusals | [.beyond_range, .too_slow] | all(. == "out_of_reach")'
    check "a removed target or turret is gone" '.refusals | [.removed_target, .removed_turret] | all(. == "gone")'
    check "a bad argument is named" '.refusals.bad_speed | contains("speed must be a number")'
    if $short; then
        # On a busy machine, an answer can miss its tick.
        check "a dug block can count within two ticks" "$dug | all(map(.ticks) | min <= 2)"
    else
        check "a dug block counts within two ticks" "$dug | flatten | all(.ticks <= 2)"
        check "leadshot hits more than the baseline" '.contest.all | .leadshot > .baseline'
        check "the mod takes under 1 ms of processor time a shot" '.contest.microseconds_a_shot.processor < 1000'
    fi
}

start_server --token-file "$scratch/tokens"
for tick in "${ticks[@]}"; do
    echo "At a tick of $tick s:"
    start_game "$tick"
    hang_server
    restart_server
    await_game results.json
    wait "$game_pid" || fail "the game failed:"$'\n'"$(tail -n 30 "$game_log")"
    game_pid=
    jq --raw-output --from-file "$root/evals/luanti/report.jq" "$world/results.json"
    check_results
done
