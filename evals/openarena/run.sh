#!/usr/bin/env bash
# Plays OpenArena bots that use an aim against stock ones, and prints a line for each aim and weapon.
# evals/openarena/README.md lists the aims and the variables.
#
#   evals/openarena/run.sh [AIM[,AIM...] [WEAPON[,WEAPON...] [MAP[,MAP...] [GAME_SECONDS]]]]
#   evals/openarena/run.sh --check   lints, builds, and plays one short match

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
here=$root/evals/openarena
cache=$(realpath --canonicalize-missing "${ARENA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/leadshot-ci/openarena}")
data=$cache/root/usr/share/games/openarena
mod=$scratch/home/arena
out=$(realpath --canonicalize-missing "${OUT:-$scratch/logs}")
calls=${ARENA_CALLS:+$(realpath --canonicalize-missing "$ARENA_CALLS")}
models=${LEADSHOT_MODELS:+$(realpath --canonicalize-missing "$LEADSHOT_MODELS")}
export PYTHONDONTWRITEBYTECODE=1

game_pid=
trap '[[ -z $game_pid ]] || kill "$game_pid" || true; clean_up' EXIT

# read_arguments [AIMS [WEAPONS [MAPS [GAME_SECONDS]]]]
read_arguments() {
    [[ $# -le 4 && ${1:-} != -* ]] || fail "usage: ${0##*/} --check | [AIMS [WEAPONS [MAPS [GAME_SECONDS]]]]"
    IFS=, read -ra aims <<< "${1:-local,history,learning+body}"
    IFS=, read -ra weapons <<< "${2:-rocket,plasma,grenade}"
    IFS=, read -ra maps <<< "${3:-oa_dm4,q3dm6ish}"
    seconds=${4:-300}

    local aim weapon known='stock|local' option='direct|turning'
    known="($known)(\+turning)?|(velocity|walker)(\+($option))*|(history|learning)(\+($option|body|model))*"
    for aim in "${aims[@]}"; do
        [[ $aim =~ ^($known)$ ]] || fail "there is no aim '$aim': evals/openarena/README.md lists them"
        [[ $aim != *+model* || -n $models ]] || fail "$aim needs LEADSHOT_MODELS"
    done
    for weapon in "${weapons[@]}"; do
        [[ $weapon =~ ^(rocket|plasma|grenade)$ ]] || fail "the weapons are rocket, plasma and grenade, not '$weapon'"
    done
    [[ $seconds =~ ^[1-9][0-9]{0,4}$ ]] || fail "GAME_SECONDS must be a whole number from 1 to 99999"
}

lint() (
    need cppcheck mypy ruff shellcheck
    cd "$root"
    shellcheck --external-sources "$here"/*.sh
    ruff check --no-cache "$here/tools"
    ruff format --no-cache --check "$here/tools"
    mypy --strict --cache-dir /dev/null "$here/tools"
    # The game's headers explain its macros, but are not ours to lint.
    cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability --std=c11 \
        -D__GNUC__ -D__linux__ -D__x86_64__ -DQAGAME -I "$cache/source/code" -I crates/c/include \
        --suppress="*:$cache/*" "$here/glue"
)

# Compiles the hooked game once for each version of the hooks and flags, and the glue every time.
build_module() {
    local cc=(gcc -O2 -fPIC -fno-strict-aliasing -DQAGAME) version objects library
    version=$(cat "$here/tools/add_hooks.py" "$here/glue/hooks.h" - <<< "${cc[*]}" | sha256sum)
    objects=$cache/objects-${version:0:16}
    if [[ ! -d $objects ]]; then
        cp -r "$cache"/source/{code,ui} "$scratch"
        python3 "$here/tools/add_hooks.py" "$scratch/code/game"
        (
            cd "$scratch/code/game"
            # The game's own build leaves these out.
            rm g_mem.c g_rankings.c
            "${cc[@]}" -w -fcommon -include "$here/glue/hooks.h" -c \
                ai_*.c bg_{alloc,misc,pmove,slidemove}.c g_*.c ../qcommon/q_{math,shared}.c
            mkdir "$objects.$$"
            mv ./*.o "$objects.$$"
            # Another run may have got there first.
            mv --no-target-directory "$objects.$$" "$objects" 2> /dev/null || rm -r "$objects.$$"
        )
    fi
    find_library
    library=$(realpath "$LEADSHOT_LIBRARY")
    "${cc[@]}" -Wall -Wextra -Werror -isystem "$cache/source/code" -I "$root/crates/c/include" \
        -shared -Wl,--no-undefined "$here"/glue/{,json/}*.c "$objects"/*.o \
        "$library" -Wl,-rpath,"${library%/*}" -lm -o "$mod/qagame$(uname -m).so"
}

export_levels() {
    local map
    for map in "${maps[@]}"; do
        python3 "$here/tools/bsp_to_obj.py" "$data/baseoa" "$map" "$scratch/$map.obj"
        # A replay of the calls needs their levels.
        [[ -z $calls ]] || cp "$scratch/$map.obj" "${calls%/*}/"
    done
}

# play AIM WEAPON MAP HALF: one match, as fast as it will go. Adds its log to $logs.
play() {
    local name=$out/$1.$2.$3.$4
    # The engine saves its settings, which must not reach the next match.
    rm -f "$mod"/*.cfg "$name.log"
    {
        cat "$here/match.cfg"
        printf '%s\n' "devmap $3" 'fixedtime 50' 'timedemo 1'
        # In pairs, so that both halves have the same characters.
        printf 'addbot %s 5\n' Sarge Sarge Grism Grism Major Major Kyonshi Kyonshi
    } > "$mod/match.cfg"
    # Bots need no network, so the engine listens on no port.
    LS_AIM=$1 LS_WEAPON=$2 LS_HALF=$4 LS_SECONDS=$seconds LS_LOG=$name.log \
        LS_LEVEL=$scratch/$3.obj LS_MODEL=$models/$3.model LS_CALLS=$calls \
        timeout --kill-after 5 $((60 + 5 * seconds)) "$cache/root/usr/lib/ioquake3/ioq3ded" \
        +set dedicated 1 +set net_enabled 0 +set com_basegame baseoa +set com_standalone 1 \
        +set fs_basepath "$data" +set fs_homepath "$scratch/home" +set fs_game arena \
        +set sv_pure 0 +set vm_game 0 +set com_hunkmegs 256 +set ttycon 0 +exec match.cfg \
        > "$scratch/console.log" 2>&1 < /dev/null &
    game_pid=$!
    wait "$game_pid" || true
    game_pid=
    grep --quiet --no-messages --line-regexp END "$name.log" ||
        fail "the match of $1 on $3 did not finish:"$'\n'"$(tail -n 20 "$scratch/console.log")"
    logs+=("$name.log")
}

# measure AIM WEAPON [LOG_OF_LOCAL...]: plays each half of the bots on each map, and sets $logs.
measure() {
    local map
    logs=()
    for map in "${maps[@]}"; do
        play "$1" "$2" "$map" 0
        play "$1" "$2" "$map" 1
    done
    python3 "$here/tools/report.py" ${JSON:+--json} ${SPLIT:+--split} "$1" "$2" "${logs[@]}" --local "${@:3}"
}

measure_all() {
    local aim weapon local_logs
    for weapon in "${weapons[@]}"; do
        local_logs=()
        # It goes first, since the other lines give a ratio to it.
        if [[ " ${aims[*]} " == *" local "* ]]; then
            measure local "$weapon"
            local_logs=("${logs[@]}")
        fi
        for aim in "${aims[@]}"; do
            [[ $aim == local ]] || measure "$aim" "$weapon" "${local_logs[@]}"
        done
    done
}

# check CLAIM FILTER: the jq FILTER must be true of $report.
check() {
    jq --exit-status "$2" <<< "$report" > /dev/null || fail "not true that $1:"$'\n'"$report"
    echo "ok: $1"
}

check_one_match() {
    logs=()
    play "${aims[0]}" "${weapons[0]}" "${maps[0]}" 0
    report=$(python3 "$here/tools/report.py" --json "${aims[0]}" "${weapons[0]}" "${logs[@]}")
    check "leadshot refuses nothing that the glue sends" '.errors == null'
    check "leadshot answers shots" '.outcomes.HIT > 0'
    check "those shots do damage" '.real_damage > 0'
}

if [[ $* == --check ]]; then
    need jq
    read_arguments learning+body rocket oa_dm4 20
else
    read_arguments "$@"
fi
need gcc python3
[[ -d $cache ]] || "$here/install.sh" "$cache" >&2
[[ -d $cache/source && -d $data ]] || fail "$cache is not from install.sh: set ARENA_CACHE to a new folder"
[[ $* != --check ]] || lint
mkdir -p "$mod" "$out"
build_module
[[ -z $calls ]] || : > "$calls"
if [[ ${aims[*]} =~ velocity|walker|history|learning ]]; then export_levels; fi
if [[ $* == --check ]]; then check_one_match; else measure_all; fi
