#!/usr/bin/env bash
# Trains on some recordings of three games, and measures hit rates on the others.
# Usage: evals/recordings.sh [--fit] TRACKS   (a folder with quake/, rocket_league/ and ultimate/;
# docs/measurements.md says where the recordings are from)
# With --fit, it fits the forecasts' built-in numbers to them instead.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../checks/lib.sh"
fit=false
if [[ ${1:-} == --fit ]]; then
    fit=true
    shift
fi
tracks=${1:?give the folder of tracks}
find_binary

# measure GAME SPEED RADIUS: trains on $scratch/GAME/train, and evaluates on $scratch/GAME/test.
measure() {
    local weapon=(--speed "$2" --radius "$3") model=$scratch/$1.model started=$SECONDS
    echo "== $1"
    "$binary" train --up z --out "$model" "${weapon[@]}" "$scratch/$1"/train/* | sed -n 1p
    echo "Training took $((SECONDS - started)) s."
    "$binary" evaluate --model "$model" "${weapon[@]}" "$scratch/$1"/test/*
}

# hold_out GAME NAME...: those recordings are the test, and the others are for training.
hold_out() {
    local name
    cp "$tracks/$1"/*.csv.gz "$scratch/$1/train"
    for name in "${@:2}"; do
        mv "$scratch/$1/train/$name.csv.gz" "$scratch/$1/test"
    done
}

mkdir -p "$scratch"/{quake,rocket_league,ultimate}/{train,test}
hold_out rocket_league rlcs2
hold_out ultimate 2_16 2_17 2_19
# There is one recording of each level, so the tracks in its last three tenths are the test.
for level in aerowalk bravado dm2 q3dm6qw; do
    gzip --decompress < "$tracks/quake/$level.csv.gz" > "$scratch/all.csv"
    first=$(sed -n "$(($(wc -l < "$scratch/all.csv") * 7 / 10))s/,.*//p" "$scratch/all.csv")
    awk -F, -v first="$first" 'NR == 1 || $1 < first' "$scratch/all.csv" > "$scratch/quake/train/$level.csv"
    awk -F, -v first="$first" 'NR == 1 || $1 >= first' "$scratch/all.csv" > "$scratch/quake/test/$level.csv"
done

if $fit; then
    cargo run --release --locked --manifest-path "$root/Cargo.toml" --example fit_constants -- \
        "$scratch/quake" 31.25 1 "$scratch/rocket_league" 50 1 "$scratch/ultimate" 20 0.4
else
    measure quake 31.25 1
    measure rocket_league 50 1
    measure ultimate 20 0.4
fi
