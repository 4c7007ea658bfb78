#!/usr/bin/env bash
# Lints and type-checks the Luanti mod, its test driver and the archer game.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need luacheck lua-language-server
cd "$root"

luacheck --quiet --no-color --config evals/luanti/luacheckrc packages/luanti packages/tests/luanti evals/luanti

# The type checker takes one folder, and the game uses the mod's types.
mkdir "$scratch/lua"
cp -r packages/luanti packages/tests/luanti/world/game/mods/driver evals/luanti/{game,engine.d.lua} "$scratch/lua"
lua-language-server --check "$scratch/lua" --checklevel Warning --configpath "$root/evals/luanti/luarc.json" \
    --logpath "$scratch/log" --metapath "$scratch/meta"
