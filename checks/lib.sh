# shellcheck shell=bash
# Helpers for the checkout's shell scripts. Sourcing it turns on strict mode and sets:
#   $root     the top of the checkout
#   $scratch  a temporary folder
#   $request  an InterceptRequest that hits
# On exit it stops the server and removes $scratch. To do more then, set a trap
# that ends by calling `clean_up`.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
request='{"target": {"position": {"x": 40}, "velocity": {"y": 30}}, "projectile": {"speed": 50}}'
server_log=$scratch/server.log
server_pid=
binary=

clean_up() {
    stop_server || true
    rm -rf "$scratch"
}
trap clean_up EXIT

# fail MESSAGE
fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# need TOOL...: fails unless each is on PATH.
need() {
    local tool
    for tool; do
        command -v "$tool" > /dev/null || fail "needs $tool on PATH"
    done
}

# expect CLAIM TEXT PART...: fails unless TEXT contains every PART.
expect() {
    local claim=$1 text=$2 part
    for part in "${@:3}"; do
        [[ $text == *"$part"* ]] || fail "not true that $claim: no '$part' in:"$'\n'"$text"
    done
    echo "ok: $claim"
}

# Sets $binary to $LEADSHOT_BINARY, or else to a release build of the checkout.
find_binary() {
    binary=${LEADSHOT_BINARY:-}
    [[ -z $binary ]] || return 0
    need cargo jq
    binary=$(cd "$root" && cargo build --release --locked --message-format json-render-diagnostics |
        jq -r 'select(.target.name == "leadshot") | .executable // empty')
}

# build_library OPTION...: builds the C crate with those options of Cargo's, and prints its first file.
build_library() {
    need cargo jq
    (cd "$root" && cargo build --locked --package leadshot-c --message-format json-render-diagnostics "$@") |
        jq -r 'select(.target.name == "leadshot_c") | .filenames[0] // empty'
}

# Sets LEADSHOT_LIBRARY, unless it is set, to a release build of the shared library. The static one is beside it.
find_library() {
    LEADSHOT_LIBRARY=${LEADSHOT_LIBRARY:-$(build_library --release)}
    export LEADSHOT_LIBRARY
}

# Sets LEADSHOT_WASM, unless it is set, to a build of the WebAssembly module.
find_wasm() {
    LEADSHOT_WASM=${LEADSHOT_WASM:-$(build_library --target wasm32-unknown-unknown --profile wasm)}
    export LEADSHOT_WASM
}

# start_server [FLAG...]: serves on a free loopback port with $binary, found first if unset.
start_server() {
    [[ -n $binary ]] || find_binary
    launch_server "$binary" serve --listen 127.0.0.1:0 "$@"
}

# launch_server COMMAND...: runs a command that serves, and waits until it listens.
# Sets $address and $server_pid, and logs to $server_log. One server at a time.
launch_server() {
    [[ -z $server_pid ]] || fail "a server is already running"
    : > "$server_log"
    "$@" >> "$server_log" 2>&1 &
    server_pid=$!
    for _ in {1..300}; do
        address=$(sed -n 's/.*: listening address=\([^ ]*\).*/\1/p' "$server_log")
        [[ -z $address ]] || return 0
        kill -0 "$server_pid" 2> /dev/null || break
        sleep 0.1
    done
    fail "the server logged no 'listening' line:"$'\n'"$(< "$server_log")"
}

# Sends SIGTERM to the server, if there is one, and returns as `await_server` does.
stop_server() {
    [[ -n $server_pid ]] || return 0
    kill -TERM "$server_pid" 2> /dev/null || true
    await_server
}

# Returns the server's exit status, killing it if it has not ended in 20 seconds.
await_server() {
    local pid=$server_pid
    server_pid=
    for _ in {1..200}; do
        kill -0 "$pid" 2> /dev/null || break
        sleep 0.1
    done
    kill -KILL "$pid" 2> /dev/null || true
    wait "$pid"
}

# expect_hit CLAIM COMMAND...: sends $request to the server with COMMAND, a leadshot binary.
expect_hit() {
    expect "$1" "$("${@:2}" solve --server "$address" - <<< "$request")" OUTCOME_HIT
}

# code_blocks PAGE LANGUAGE: prints those of a page of the manual.
code_blocks() {
    awk -v fence="\`\`\`$2" '/^```/ { inside = $0 == fence; next } inside' "$root/$1"
}

# check_page PAGE ADDRESS: runs the page's commands against that server, and fails unless they print what it shows.
check_page() {
    code_blocks "$1" sh | sed "s/127.0.0.1:50051/$2/" > "$scratch/page.sh"
    grep --quiet curl "$scratch/page.sh" || fail "$1 makes no call"
    no_proxy='*' bash -euo pipefail "$scratch/page.sh" | diff <(code_blocks "$1" text) - ||
        fail "the commands in $1 do not print what it shows"
    echo "ok: the commands in $1 print what it shows"
}

# use_replicas [SERVER FLAG...]: prepares for the functions below, which run several servers behind
# HAProxy. On exit, every background job is stopped.
use_replicas() {
    replica_flags=("$@")
    declare -gA replica_pid replica_address replica_admin
    # As variables, so that a flag can override them.
    export LEADSHOT_WORKERS=1
    trap stop_jobs EXIT
    find_binary
}

stop_jobs() {
    local running
    mapfile -t running < <(jobs -pr)
    kill "${running[@]}" 2> /dev/null || true
    wait
    clean_up
}

# start_replica REPLICA: on free ports the first time, and on the same ones after that.
start_replica() {
    server_log=$scratch/$1.log
    launch_server "$binary" serve --listen "${replica_address[$1]:-127.0.0.1:0}" \
        --admin-listen "${replica_admin[$1]:-127.0.0.1:0}" "${replica_flags[@]}"
    replica_admin[$1]=$(sed -n 's/.*probes address=\([^ ]*\).*/\1/p' "$server_log")
    replica_address[$1]=$address replica_pid[$1]=$server_pid server_pid=
}

# served REPLICA METHOD: prints how many calls of METHOD its process has answered with OK.
served() {
    curl -sf --noproxy '*' --max-time 2 "http://${replica_admin[$1]}/metrics" |
        awk -v series="leadshot_calls_total{method=\"$2\",code=\"OK\"}" \
            '$1 == series { n = $2 } END { print n + 0 }'
}

# stop_replica REPLICA METHOD: sends SIGTERM, and fails unless the process exits with 0.
# Sets $last_served to the last count of METHOD that it gives.
stop_replica() {
    local pid=${replica_pid[$1]} latest deadline=$((SECONDS + 15))
    last_served=0
    kill -TERM "$pid"
    while kill -0 "$pid" 2> /dev/null; do
        ((SECONDS < deadline)) || { kill -KILL "$pid"; fail "replica $1 did not exit"; }
        if latest=$(served "$1" "$2"); then last_served=$latest; fi
        sleep 0.1
    done
    wait "$pid" || fail "SIGTERM ended replica $1 with status $?"
    echo "ok: the old replica $1 served $last_served calls and exited with 0"
}

# start_balancer CONFIG: runs HAProxy in front of replicas a and b, and sets $balancer to its address.
start_balancer() {
    # HAProxy cannot pick a free port, so it takes one that a server has just picked.
    server_log=$scratch/port.log
    start_server --shutdown-delay 0
    balancer=$address
    stop_server

    # The addresses change, and retries go so that they cannot hide a failure.
    local replica edits=() files=$scratch/haproxy-${balancer##*:}
    for replica in a b; do
        edits+=(-e "s/replica-$replica:50051 port 9090/replica-$replica:50051 port ${replica_admin[$replica]##*:}/")
        edits+=(-e "s/replica-$replica:50051/${replica_address[$replica]}/")
    done
    sed -e "s/bind :50051/bind $balancer/" "${edits[@]}" -e '/^resolvers/,/^$/d' -e 's/ resolvers docker.*//' \
        -e 's/retries [0-9]\{1,\}/retries 0/' -e '/option redispatch/d' "$1" > "$files.cfg"
    haproxy -db -f "$files.cfg" &> "$files.log" &
    for _ in {1..50}; do
        if "$binary" health --server "$balancer" --timeout 1 &> /dev/null; then return; fi
        sleep 0.1
    done
    fail "HAProxy does not answer:"$'\n'"$(< "$files.log")"
}

# post ADDRESS METHOD BODY [CURL FLAG...]: makes a JSON call on HTTP/1.1, and prints the response.
post() {
    curl -sS --http1.1 --noproxy '*' --max-time 5 -H 'content-type: application/json' -d "$3" "${@:4}" \
        "http://$1/leadshot.v1.AimService/$2"
}
