#!/usr/bin/env bash
# Builds and lints the programs in examples/, and runs them against a real server. It also runs the
# checks in checks/examples/, which use the examples' code to try timeouts, Connect and gzip.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need buf cmake dotnet gdlint go godot3-server java jq make mvn node npm python3
find_binary
cd "$root/examples"

languages=(cpp csharp go java python typescript)
checks=$root/checks/examples
requests=$checks/requests.jsonl
errors=$scratch/errors.log
tracks_log=$scratch/tracks.log
tracks_pid=
trap '[[ -z $tracks_pid ]] || kill "$tracks_pid" || true; clean_up' EXIT

# Long enough that a loaded machine is never taken for an absent server.
export LEADSHOT_TIMEOUT=15

# run LANGUAGE PROGRAM: shows the program's standard error only if it fails.
run() {
    local command
    case $1 in
        cpp | go) command=("$1/build/$2") ;;
        csharp) command=(dotnet csharp/build/client.dll "$2") ;;
        godot) command=(godot3-server --path godot --script "$2.gd") ;;
        java) command=(java -cp 'java/target/classes:java/target/dependency/*' "example.${2^}") ;;
        python) command=(python/.venv/bin/python "python/$2.py") ;;
        typescript) command=(node "typescript/build/src/$2.js") ;;
    esac
    timeout 90 "${command[@]}" 2> "$errors" || fail "$1 $2 failed with status $?:"$'\n'"$(< "$errors")"
}

# expect_output CLAIM PATTERN LANGUAGE PROGRAM: the program must succeed, and its output match.
expect_output() {
    local output
    output=$(run "$3" "$4")
    [[ ${output//$'\n'/, } =~ $2 ]] || fail "not true that $1:"$'\n'"$output"$'\n'"$(< "$errors")"
    echo "ok: $1"
}

# After a call with no shots come 20 rounds at four targets: two can be hit, one is in cover and one is too fast.
check_loops() {
    local language tally='^blocked by boulder: 20, hit: 40, out of reach: 20, last launch time: [1-9][0-9]* us$'
    for language in "${languages[@]}"; do
        expect_output "$language hits, holds fire, and sends its round trip" "$tally" "$language" loop
        # The tally would not show that the empty batch had failed.
        ! grep 'tick 0:' "$errors" || fail "$language fails on an empty batch"
    done
}

# check_fallbacks WHEN
check_fallbacks() {
    local language tally='^fallback hit: 40, fallback miss: 40, last launch time: 0 us$'
    for language in "${languages[@]}"; do
        expect_output "$language falls back when $1" "$tally" "$language" loop
    done
}

check_same_answers() {
    local language first=$scratch/${languages[0]}.json
    for language in "${languages[@]}"; do
        run "$language" ask < "$requests" | jq --sort-keys . > "$scratch/$language.json"
        diff --unified "$first" "$scratch/$language.json" || fail "$language disagrees with ${languages[0]}"
    done
    (($(jq --slurp length "$first") == $(wc -l < "$requests"))) || fail "a request has no answer"
    expect "all get the same hits, misses and refusals, to the last bit" "$(< "$first")" \
        OUTCOME_{HIT,UNREACHABLE,ITERATION_LIMIT,EXPIRED,BLOCKED,OUT_OF_TRAVERSE} '"code": 3' '"code": 5'
}

check_godot_gives_up() {
    local output
    output=$(LEADSHOT_TIMEOUT=0.03 timeout 20 godot3-server --path godot --script main.gd 2>&1) || true
    expect "GDScript gives up when the server hangs" "$output" "no hit: no answer"
}

# await_tracks STATE: waits until the Go stream is in a state.
await_tracks() {
    for _ in {1..600}; do
        if tail -n 1 "$tracks_log" | grep --quiet "$1"; then return; fi
        kill -0 "$tracks_pid" 2> /dev/null || break
        sleep 0.1
    done
    fail "the Go stream never logged '$1':"$'\n'"$(< "$tracks_log")"
}

check_stream_reconnects() {
    go/build/tracks > "$tracks_log" 2>&1 &
    tracks_pid=$!
    await_tracks "aiming by track"
    stop_server
    await_tracks "falling back"
    launch_server "$binary" serve --listen "$LEADSHOT_SERVER"
    await_tracks "aiming by track"
    kill "$tracks_pid"
    wait "$tracks_pid" || fail "the Go stream failed:"$'\n'"$(< "$tracks_log")"
    tracks_pid=
    expect "the Go stream hits by track, and reconnects after a restart" "$(< "$tracks_log")" $'\nhit: '
}

# It adds to what `make check` has installed.
build_checks() {
    local bin=python/.venv/bin
    $bin/pip install --quiet --disable-pip-version-check --no-compile --requirement "$checks/requirements.txt"
    $bin/ruff check --no-cache "$checks"
    $bin/ruff format --no-cache --check "$checks"
    MYPYPATH=python $bin/mypy --strict --cache-dir python/.mypy_cache "$checks/gzipped.py"
    gdlint "$checks"
    (cd "$root" && npm run --silent build:connect)
}

make --jobs "$(nproc)" --output-sync --silent check
build_checks
echo "ok: the examples build and pass their linters (at $SECONDS s)"

# shellcheck disable=SC2119 # No extra flags.
start_server
export LEADSHOT_SERVER=$address

check_loops
check_same_answers
expect_output "a volley from numpy arrays hits" '^hit: [1-9][0-9]*, miss: 0, held fire: [1-9]' python volley
expect_output "GDScript hits" ' hit, hit, hit$' godot main
expect_output "GDScript never sends a timeout of 0" 'Ms: 250, .*Ms: 1, .*Ms: 1$' godot "$checks/timeouts"
# Not a whole number of milliseconds, which a timeout header must be.
LEADSHOT_TIMEOUT=15.0005 timeout 90 node "$checks/build/checks/examples/connect.js" < "$requests"
PYTHONPATH=python timeout 90 python/.venv/bin/python "$checks/gzipped.py"
check_stream_reconnects

# A stopped process still accepts connections, so only a deadline ends these calls.
kill -STOP "$server_pid"
LEADSHOT_TIMEOUT=0.03 check_fallbacks "the server hangs"
check_godot_gives_up
kill -CONT "$server_pid"

stop_server
check_fallbacks "the server is gone"
