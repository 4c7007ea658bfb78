#!/usr/bin/env bash
# Builds the packages as packages/release.sh does, lints them, and installs them outside the checkout. It runs them
# and the manual's examples, in process and against real servers. Its arguments go to pytest.
# The TypeScript is linted by `npm run check`, with the rest of the workspace, and the Lua by evals/luanti/lint.sh.

# shellcheck source=packages/release.sh
source "$(dirname "$0")/../release.sh"
need cc chromium cppcheck dotnet gdformat4 gdlint4 git godot4 luantiserver mono mypy node npm openssl python3 ruff unshare
[[ -d $root/node_modules/esbuild ]] || fail "needs esbuild and Playwright: run 'npm ci' at the top of the checkout"
find_binary
find_wasm
build_libraries "$host"
mkdir "$scratch"/{c,python,typescript,csharp,godot}

# From here on there is no Rust, and no library but those in the packages.
unset LEADSHOT_LIBRARY
mkdir "$scratch/no-rust"
for tool in cargo rustc; do
    ln -s /bin/false "$scratch/no-rust/$tool"
done
PATH=$scratch/no-rust:$PATH

# example PAGE LINES LANGUAGE [NUMBER]: prints one of the page's examples in that language, by default the first.
example() {
    local code
    code=$(awk -v fence="\`\`\`$3" -v number="${4:-1}" \
        '/^```/ { inside = $0 == fence && ++seen == number; next } inside' "$root/docs/$1")
    [[ -n $code && $(wc -l <<< "$code") -lt $2 ]] || fail "the $3 example of $1 is missing, or is not under $2 lines"
    echo "$code"
}
game() { example clients.md 30 "$@"; }
shot() { example in-process.md 15 "$@"; }

install_python() {
    cd "$scratch/python"
    local pip=(venv/bin/pip --quiet --disable-pip-version-check)
    python3 -m venv venv
    "${pip[@]}" install --no-compile --requirement "$packages/tests/requirements.txt"
    pack_python . "$host" venv/bin/python
    "${pip[@]}" install --no-compile leadshot-*.whl
    game python > game.py
    game python 2 > match.py
    shot python > shot.py
    shot python 2 > volley.py
    shot python 3 > level.py
    example ../README.md 15 python > readme.py
    expect "the README's example hits" "$(venv/bin/python readme.py)" "x: 0.8" "z: 0.6"
    cp "$packages/tests/python_driver.py" driver.py

    ruff check --quiet --no-cache --config "$packages/ruff.toml" ./*.py
    (cd "$packages" && ruff check --quiet --no-cache && ruff format --quiet --no-cache --check)
    local mypy=(mypy --no-error-summary --config-file "$packages/python/pyproject.toml" --python-executable venv/bin/python)
    "${mypy[@]}" {game,match,shot,level,volley}.py "$packages"/tests/*.py
    "${mypy[@]}" "$packages"/python/{src,hatch_build.py}
}

install_typescript() {
    local copy=$scratch/checkout
    pack_typescript "$scratch/typescript"
    [[ ! -e $copy/node_modules/jolt-physics ]] || fail "the TypeScript package's install brings the physics engines"

    cd "$scratch/typescript"
    echo '{"type": "module"}' > package.json
    npm install --no-audit --no-fund --prefer-offline --loglevel error ./leadshot-*.tgz @types/node@20 > /dev/null
    cp "$packages"/typescript/test/* .
    game typescript > game.ts
    shot typescript > shot.ts
    ln -s "$root/node_modules/playwright-core" node_modules
    "$copy/node_modules/.bin/tsc"
    # For a browser, esbuild fails on any import of Node's own modules.
    "$root/node_modules/.bin/esbuild" exchange.js shot.js --bundle --format=esm --log-level=warning --outdir=site
    cp node_modules/leadshot/dist/leadshot_c.wasm site
}

install_csharp() {
    cd "$scratch/csharp"
    pack_csharp "$PWD" "$host"
    tar --extract --file com.leadshot.client-*.tgz
    local file build=(dotnet msbuild -restore -nologo -verbosity:quiet -warnAsError -nodeReuse:false -p:UseSharedCompilation=false)
    # Unity ignores a package's file that has no .meta.
    while read -r file; do
        [[ -f $file.meta ]] || fail "the Unity package has no $file.meta"
    done < <(find package/{package.json,Runtime} -not -name '*.meta')

    cp -r "$packages/tests/csharp" programs
    mv programs/runtimeconfig.json .
    game csharp > programs/Game/Game.cs
    shot csharp > programs/Shot/Shot.cs
    "${build[@]}" programs/Programs.slnx -p:OutDir="$PWD/bin/"
}

# The editor never opens this project, so nothing in it has been imported.
install_godot() {
    cd "$scratch/godot"
    pack_godot "$scratch" "$host"
    python3 -m zipfile --extract "$scratch"/leadshot-godot-*.zip .
    cp "$packages"/tests/godot/* .
    shot gdscript > shot.gd
    game gdscript > game.gd
    gdlint4 .
    gdformat4 --check .
    cppcheck --quiet --inline-suppr --error-exitcode=1 --enable=warning,style,performance,portability --std=c11 \
        -I "$root/crates/c/include" "$packages/godot/extension"
}

install_c() {
    cd "$scratch/c"
    pack_c "$scratch" "$host"
    tar --extract --strip-components 1 --file "$scratch"/leadshot-c-*.tar.gz
    cc "$root/examples/c/ask.c" -I include -L lib -lleadshot_c -Wl,-rpath,"$PWD/lib" -o shot
    expect "the C example hits from the archive" "$(./shot)" OUTCOME_HIT
}

install_luanti() {
    cp -r "$packages/tests/luanti" "$scratch"
    cp -r "$packages/luanti" "$scratch/luanti/world/game/mods/leadshot"
}

install_python &
jobs=($!)
(install_typescript; install_c) &
jobs+=($!)
(install_csharp; install_godot; install_luanti) &
jobs+=($!)
failures=0
for job in "${jobs[@]}"; do
    wait "$job" || ((++failures))
done
((failures == 0)) || fail "a package does not build, or fails its linters"
echo "ok: the packages build, install and pass their linters (at $SECONDS s)"

cd "$scratch"
unset LEADSHOT_WASM
# The tests mostly wait, so more of them run at once than there are cores.
LEADSHOT_BINARY=$binary LEADSHOT_INSTALLED=$scratch PYTHONDONTWRITEBYTECODE=1 python/venv/bin/pytest \
    --quiet --numprocesses 4 -p no:cacheprovider --basetemp pytest "$packages/tests" "$@"
