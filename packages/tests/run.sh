#!/usr/bin/env bash
# Builds and lints the packages in packages/, installs them outside the checkout, and runs them and the
# examples of docs/clients.md against real servers. Its arguments go to pytest.
# The TypeScript is linted by `npm run check`, with the rest of the workspace, and the Lua by evals/luanti/lint.sh.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need dotnet gdformat4 gdlint4 git godot4 luantiserver mono mypy node npm openssl python3 ruff unshare
find_binary
packages=$root/packages
mkdir "$scratch"/{python,typescript,csharp,godot}

# game LANGUAGE [NUMBER]: prints one of the manual's examples in that language, by default the first.
game() {
    local code
    code=$(awk -v fence="\`\`\`$1" -v number="${2:-1}" \
        '/^```/ { inside = $0 == fence && ++seen == number; next } inside' "$root/docs/clients.md")
    [[ -n $code && $(wc -l <<< "$code") -lt 30 ]] || fail "the $1 game is missing, or is not under 30 lines"
    echo "$code"
}

install_python() {
    cd "$scratch/python"
    local pip=(venv/bin/pip --quiet --disable-pip-version-check)
    python3 -m venv venv
    "${pip[@]}" install --no-compile --requirement "$packages/tests/requirements.txt"
    # It builds the wheel from the sdist, which shows that the sdist is whole.
    venv/bin/python -m build --outdir . "$packages/python" &> build.log || fail "$(< build.log)"
    "${pip[@]}" install --no-compile leadshot-*.whl
    game python > game.py
    game python 2 > match.py
    cp "$packages/tests/python_driver.py" driver.py

    ruff check --quiet --no-cache --config "$packages/ruff.toml" game.py match.py
    (cd "$packages" && ruff check --quiet --no-cache && ruff format --quiet --no-cache --check)
    local mypy=(mypy --no-error-summary --config-file "$packages/python/pyproject.toml" --python-executable venv/bin/python)
    "${mypy[@]}" game.py match.py "$packages"/tests/*.py
    "${mypy[@]}" "$packages"/python/{src,hatch_build.py}
}

install_typescript() {
    # In a copy, since `npm ci` in one member of a workspace removes what the others have installed.
    local copy=$scratch/checkout
    mkdir "$copy"
    cd "$root"
    git ls-files -z --cached --others --exclude-standard '*package*.json' .npmrc tsconfig.base.json proto packages/typescript |
        xargs -0 cp --parents --target-directory "$copy"
    cd "$copy/packages/typescript"
    npm ci --no-audit --no-fund --loglevel error > /dev/null
    [[ ! -e $copy/node_modules/jolt-physics ]] || fail "the TypeScript package's install brings the physics engines"
    npm pack --loglevel error --pack-destination "$scratch/typescript" > /dev/null

    cd "$scratch/typescript"
    echo '{"type": "module"}' > package.json
    npm install --no-audit --no-fund --prefer-offline --loglevel error ./leadshot-*.tgz @types/node@20 > /dev/null
    cp "$packages"/typescript/test/* .
    game typescript > game.ts
    "$copy/node_modules/.bin/tsc"
}

install_csharp() {
    cd "$scratch/csharp"
    npm pack --loglevel error "$packages/csharp" > /dev/null
    tar --extract --file com.leadshot.client-*.tgz
    local file build=(dotnet msbuild -restore -nologo -verbosity:quiet -warnAsError -nodeReuse:false -p:UseSharedCompilation=false)
    # Unity ignores a package's file that has no .meta.
    for file in package/{package.json,Runtime,Runtime/*.{cs,asmdef}}; do
        [[ -f $file.meta ]] || fail "the Unity package has no $file.meta"
    done
    "${build[@]}" package/DotNet~ -p:OutDir="$PWD/lib/"

    cp -r "$packages/tests/csharp" programs
    mv programs/runtimeconfig.json .
    game csharp > programs/Game/Game.cs
    "${build[@]}" programs/Driver -p:OutDir="$PWD/bin/"
    "${build[@]}" programs/Game -p:OutDir="$PWD/bin/"
}

# The editor never opens this project, so nothing in it has been imported.
install_godot() {
    cd "$scratch/godot"
    cp -r "$packages/godot/addons" "$packages"/tests/godot/* .
    game gdscript > game.gd
    gdlint4 .
    gdformat4 --check .
}

install_luanti() {
    cp -r "$packages/tests/luanti" "$scratch"
    cp -r "$packages/luanti" "$scratch/luanti/world/game/mods/leadshot"
}

install_python &
jobs=($!)
install_typescript &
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
# The tests mostly wait, so more of them run at once than there are cores.
LEADSHOT_BINARY=$binary LEADSHOT_INSTALLED=$scratch PYTHONDONTWRITEBYTECODE=1 python/venv/bin/pytest \
    --quiet --numprocesses 4 -p no:cacheprovider --basetemp pytest "$packages/tests" "$@"
