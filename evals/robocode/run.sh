#!/usr/bin/env bash
# Measures hit rates in real Robocode battles. Needs a JDK and Debian's robocode 1.9.3.9.
# The shooter stands still on an 800 x 600 field, and fires at power 2 whenever its gun is cool.
#
# Usage: evals/robocode/run.sh   (the manual's figures: three battles for each pair)
#        evals/robocode/run.sh GUN[,GUN...] OPPONENT[,OPPONENT...] [ROUNDS [JAR_OR_CLASS_FOLDER...]]
#        evals/robocode/run.sh --check   (only compiles, with warnings as errors)
#
# It prints a line for each pair: hits, shots, the rate and its standard error over rounds,
# leadshot's mean hit_probability (0 for other guns), skipped turns and robots' exceptions.
# ROUNDS is 35 by default. Battles are not seeded, and robots learn within a battle only.
#
# Guns:
#   head-on, linear, circular   the classic aims
#   random                      any angle that the target can reach, which no dodger can learn
#   guessfactor                 a simple segmented GuessFactor gun
#   leadshot                    Intercept, with 10 s of history
#   leadshot-world              TickWorld, with learn_as, enemy_position and fired
#   leadshot-model, leadshot-world-model   the same two, with the opponent's model from MODELS
#
# Opponents, all unarmed:
#   bench.Walls, bench.SpinBot, bench.Crazy   Robocode's samples, which ignore the shooter
#   bench.Dodger, bench.Surfer                wave surfers, which learn from the hits that they take
#   bench.Flattener                           a surfer that also avoids repeating itself
#   bench.Jinker                              stop-and-go, mixed with random runs
#   bench.Shuttler                            legs of about one length, which changes when it is hit
#   bench.Still, bench.Straight               checks of the harness: leadshot should hardly miss
#
# Either can also be the class name of a robot that is passed in, already built. As a gun it must
# stand still and fire at power 2. Robocode's sandbox is off, so pass only robots that you trust.
#
# Variables:
#   BATTLES   how many for each pair, by default 1 when guns are named
#   OUT       a folder for GUN@OPPONENT.tracks.csv, which `leadshot train` reads, and .shots.csv
#   MODELS    a folder of models named by opponent, such as bench_Dodger.model, each from
#             `leadshot train --up z --speed 420 --radius 20`
#   PORT      the server's port on loopback, by default a free one
#   ROBOCODE_JAR, ROBOCODE_ROBOTS   robocode.jar and the folder above sample/, if not Debian's

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need java javac
jar=${ROBOCODE_JAR:-/usr/share/java/robocode.jar}
samples=${ROBOCODE_ROBOTS:-/usr/share/games/robocode/robots}/sample
[[ -f $jar && -d $samples ]] || fail "needs Debian's robocode, or ROBOCODE_JAR and ROBOCODE_ROBOTS"
robots=$scratch/robots

compile() {
    local javac=(javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror)
    mkdir "$robots"
    cp -r "$samples" "$robots"
    # Robocode's samples come with their sources, which are not ours to lint.
    find "$robots" -name '*.java' -delete
    "${javac[@]}" -cp "$jar:$robots" -d "$robots" "$root"/evals/robocode/bench/*.java
    "${javac[@]}" -cp "$jar" -d "$scratch/referee" "$root"/evals/robocode/referee/*.java
}

# add_robots JAR_OR_CLASS_FOLDER...
add_robots() {
    local path
    for path; do
        if [[ -d $path ]]; then path+=/.; fi
        cp -r "$path" "$robots"
    done
}

# register CLASS...: Robocode lists a loose class only if it has a .properties file beside it.
register() {
    local class path
    for class; do
        path=$robots/${class//.//}
        if [[ -f $path.class && ! -f $path.properties ]]; then
            printf 'robot.classname=%s\nrobocode.version=1.9.3.9\n' "$class" > "$path.properties"
        fi
    done
}

if [[ $* == --check ]]; then
    compile
    echo "ok: the Robocode harness compiles without warnings"
    exit
fi
if (($# == 0)); then
    set -- random,circular,guessfactor,leadshot-world \
        bench.Walls,bench.SpinBot,bench.Crazy,bench.Dodger,bench.Surfer,bench.Flattener,bench.Jinker,bench.Shuttler
    : "${BATTLES:=3}"
fi
(($# >= 2)) || fail "give guns and opponents, or neither: the top of this script lists them"
guns=$1 opponents=$2 rounds=${3:-35} battles=${BATTLES:-1}
[[ $rounds,$battles =~ ^[1-9][0-9]*,[1-9][0-9]*$ ]] || fail "ROUNDS and BATTLES must be 1 or more"
[[ $guns != *-model* || -n ${MODELS:-} ]] || fail "a gun with a model needs MODELS"

compile
add_robots "${@:4}"
IFS=, read -ra classes <<< "bench.Shooter,$guns,$opponents"
register "${classes[@]}"

# A turn may last so long that none is skipped. Robocode 1.9.3.9 often misses a wake-up as a round
# starts, and then idles for 300 times this, up to 10 s. This value makes that overflow to 0.3 s.
mkdir "$scratch/config"
echo robocode.cpu.constant=61489146913365172 > "$scratch/config/robocode.properties"

address=
if [[ $guns == *leadshot* ]]; then
    find_binary
    launch_server "$binary" serve --listen "127.0.0.1:${PORT:-0}" --workers 1 ${MODELS:+--models "$MODELS"}
fi

[[ -z ${OUT:-} ]] || mkdir -p "$OUT"
java -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.awt.headless=true -DNOSECURITY=true \
    --add-opens java.base/sun.net.www.protocol.jar=ALL-UNNAMED \
    --add-opens java.base/java.lang.reflect=ALL-UNNAMED \
    --add-opens java.desktop/sun.awt=ALL-UNNAMED \
    -Dbench.port="${address##*:}" -Dbench.out="${OUT:-}" -cp "$jar:$scratch/referee" \
    referee.Main "$scratch" "$guns" "$opponents" "$rounds" "$battles"
