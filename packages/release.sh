#!/usr/bin/env bash
# Usage: packages/release.sh [RUST_TARGET...]
# Builds every artefact into dist/, for those targets or else for this machine. It publishes nothing.
# docs/in-process.md lists the targets, and the tools that each needs.
#
# For this machine's target, LEADSHOT_LIBRARY names a library to use instead of building one, and the
# static library must be beside it. LEADSHOT_WASM does the same for the WebAssembly module.
# packages/tests/run.sh sources this file, so that it tests what these functions build.

# shellcheck source=checks/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../checks/lib.sh"
packages=$root/packages
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml" | head -1)
host=$(uname -m)-unknown-linux-gnu

# describe TARGET: sets what the functions below need to know of it. $platform is .NET's name for it.
describe() {
    shared=libleadshot_c.so extension=libleadshot_godot.so
    # The extension exports none of the static library, so that it cannot clash with another copy.
    link_flags=(-fPIC "-Wl,--exclude-libs,ALL" "-Wl,--no-undefined" -lm -lpthread -ldl)
    case $1 in
        x86_64-unknown-linux-gnu) prefix=x86_64-linux-gnu platform=linux-x64 godot_tags=linux.x86_64 ;;
        aarch64-unknown-linux-gnu) prefix=aarch64-linux-gnu platform=linux-arm64 godot_tags=linux.arm64 ;;
        x86_64-pc-windows-gnu)
            prefix=x86_64-w64-mingw32 platform=win-x64 godot_tags=windows.x86_64
            shared=leadshot_c.dll extension=leadshot_godot.dll
            link_flags=(-static-libgcc -lntdll -luserenv -lws2_32 -ldbghelp -lbcrypt)
            ;;
        *) fail "there is no recipe for $1: docs/in-process.md lists the targets" ;;
    esac
    libraries=$scratch/libraries/$1
}

# build_libraries TARGET: puts its C libraries in $libraries.
build_libraries() {
    describe "$1"
    need "$prefix-gcc" "$prefix-strip"
    local built linker=CARGO_TARGET_${1//-/_}_LINKER
    if [[ $1 == "$host" ]]; then
        find_library
        built=$LEADSHOT_LIBRARY
    else
        built=$(export "${linker^^}=$prefix-gcc" && build_library --release --target "$1")
    fi
    built=$(dirname "$built")
    mkdir -p "$libraries"
    "$prefix-strip" --strip-unneeded -o "$libraries/$shared" "$built/$shared"
    if [[ $shared == *.dll ]]; then
        # MinGW's strip fails on some members of Rust's archive.
        cp "$built"/libleadshot_c.{a,dll.a} "$libraries"
    else
        # Rust's own library comes with bitcode, which the linker has no use for.
        "$prefix-strip" --strip-debug --remove-section .llvmbc --remove-section .llvmcmd \
            -o "$libraries/libleadshot_c.a" "$built/libleadshot_c.a"
    fi
}

# Each of these takes a folder to put its artefact in, and targets whose libraries have been built.

# pack_c FOLDER TARGET
pack_c() {
    describe "$2"
    local name=leadshot-c-$version-$2
    mkdir "$scratch/$name"
    cp -r "$root/crates/c/include" "$scratch/$name"
    cp -r "$libraries" "$scratch/$name/lib"
    tar --create --gzip --owner 0 --group 0 --file "$1/$name.tar.gz" --directory "$scratch" "$name"
}

# pack_python FOLDER TARGET PYTHON: that Python needs the module `build`.
pack_python() {
    describe "$2"
    # It builds the wheel from the sdist, which shows that the sdist is whole.
    LEADSHOT_LIBRARY=$libraries/$shared "$3" -m build --outdir "$1" "$packages/python" &> "$scratch/wheel.log" ||
        fail "$(< "$scratch/wheel.log")"
}

# pack_typescript FOLDER: one tarball serves every platform. It leaves the compiler in $scratch/checkout.
pack_typescript() (
    # In a copy, since `npm ci` in one member of a workspace removes what the others have installed.
    mkdir "$scratch/checkout"
    cd "$root"
    git ls-files -z --cached --others --exclude-standard '*package*.json' .npmrc tsconfig.base.json proto packages/typescript |
        tar --create --null --files-from - --ignore-failed-read --warning no-failed-read | tar --extract --directory "$scratch/checkout"
    LEADSHOT_WASM=$(realpath "$LEADSHOT_WASM")
    cd "$scratch/checkout/packages/typescript"
    npm ci --no-audit --no-fund --loglevel error > /dev/null
    npm pack --loglevel error --pack-destination "$1" > /dev/null
)

# write_meta PATH: gives a file or a folder of the Unity package its .meta, with the rest from standard input.
write_meta() {
    # From the path, so that an upgrade keeps the project's references.
    printf 'fileFormatVersion: 2\nguid: %s\n%s\n' "$(md5sum <<< "leadshot/$1" | cut -c -32)" "$(cat)" > "$1.meta"
}

# Prints the import settings of the plug-in for $platform.
plugin_settings() {
    local player=Linux64 os=Linux cpu=x86_64 in_editor=1
    [[ $platform != win-* ]] || player=Win64 os=Windows
    # Unity has no editor for Linux on Arm.
    [[ $platform != *-arm64 ]] || cpu=ARM64 in_editor=0
    cat << END
PluginImporter:
  externalObjects: {}
  serializedVersion: 2
  iconMap: {}
  executionOrder: {}
  defineConstraints: []
  isPreloaded: 0
  isOverridable: 0
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: $in_editor
      settings:
        CPU: $cpu
        DefaultValueInitialized: true
        OS: $os
  - first:
      Standalone: $player
    second:
      enabled: 1
      settings:
        CPU: $cpu
END
}

# pack_csharp FOLDER TARGET...
pack_csharp() (
    cp -r "$packages/csharp" "$scratch/unity"
    cd "$scratch/unity"
    for target in "${@:2}"; do
        describe "$target"
        install -D "$libraries/$shared" "Runtime/Plugins/$platform/$shared"
        plugin_settings | write_meta "Runtime/Plugins/$platform/$shared"
        write_meta "Runtime/Plugins/$platform" <<< "folderAsset: yes"
    done
    write_meta Runtime/Plugins <<< "folderAsset: yes"
    npm pack --loglevel error --pack-destination "$1" > /dev/null
)

# pack_godot FOLDER TARGET...
pack_godot() (
    mkdir "$scratch/addon"
    cd "$scratch/addon"
    cp -r "$packages/godot/addons" .
    mkdir addons/leadshot/bin
    godot4 --headless --dump-gdextension-interface > /dev/null
    # Godot complains of this file if it has no binary, so the checkout's addon goes without it.
    manifest=addons/leadshot/leadshot.gdextension
    printf '[configuration]\nentry_symbol = "leadshot_godot_init"\ncompatibility_minimum = "4.2"\n\n[libraries]\n' > $manifest
    for target in "${@:2}"; do
        describe "$target"
        file=bin/${extension/./.$godot_tags.}
        "$prefix-gcc" -std=c11 -O2 -Wall -Wextra -Werror -shared -s -Wl,--gc-sections -isystem . -I "$root/crates/c/include" \
            "$packages/godot/extension/leadshot_godot.c" "$libraries/libleadshot_c.a" "${link_flags[@]}" -o "addons/leadshot/$file"
        echo "$godot_tags = \"$file\"" >> $manifest
    done
    python3 -m zipfile --create "$1/leadshot-godot-$version.zip" addons
)

# pack_playground FOLDER
pack_playground() {
    local name=leadshot-playground-$version
    [[ -d $root/node_modules ]] || (cd "$root" && npm ci --no-audit --no-fund --loglevel error > /dev/null)
    "$root/playground/build.sh" "$scratch/$name"
    tar --create --gzip --owner 0 --group 0 --file "$1/$name.tar.gz" --directory "$scratch" "$name"
}

release() {
    local target output=$scratch/dist
    (($# > 0)) || set -- "$host"
    need git godot4 node npm python3
    # Before any build, so that a wrong name or a missing tool costs no time.
    for target; do
        describe "$target"
        need "$prefix-gcc" "$prefix-strip"
    done
    mkdir "$output"
    python3 -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install --quiet --disable-pip-version-check --constraint "$packages/tests/requirements.txt" build
    for target; do
        build_libraries "$target"
        pack_c "$output" "$target"
        pack_python "$output" "$target" "$scratch/venv/bin/python"
    done
    find_wasm
    pack_typescript "$output"
    pack_csharp "$output" "$@"
    pack_godot "$output" "$@"
    pack_playground "$output"
    # Only a whole release takes the last one's place.
    rm -rf "$root/dist"
    mv "$output" "$root/dist"
    ls -lh "$root/dist"
}

[[ ${BASH_SOURCE[0]} != "$0" ]] || release "$@"
