"""Makes OpenArena 0.8.8's source call the functions of glue/hooks.h.

Usage: add_hooks.py GAME_FOLDER, which is code/game in the source.
"""

import re
import sys
from pathlib import Path
from typing import Literal, NamedTuple


class Hook(NamedTuple):
    """An edit at the last line of a function that has the anchor.

    It is not a patch, whose context would be a copy of the game's code.
    """

    file: str
    function: str
    anchor: str
    place: Literal["before", "after", "instead"]
    text: str


HOOKS = [
    Hook("ai_dmq3.c", "BotChooseWeapon", "BestFightWeapon", "after", "newweaponnum = ls_weapon;"),
    Hook("ai_dmq3.c", "BotAimAtEnemy", "aim_accuracy <=", "after", "aim_accuracy = aim_skill = 1;"),
    Hook(
        "ai_dmq3.c",
        "BotAimAtEnemy",
        "bot_challenge",
        "before",
        "if (enemyvisible) LS_EnemySeen(bs);",
    ),
    Hook("ai_main.c", "BotChangeViewAngles", "trap_EA_View", "before", "LS_SnapView(bs);"),
    Hook("ai_main.c", "BotAIStartFrame", "user commands", "before", "LS_Frame(botstates);"),
    Hook(
        "g_combat.c", "G_Damage", "knockback = damage", "before", "LS_Damage(targ, damage, dflags);"
    ),
    Hook("g_main.c", "G_RunFrame", "G_RunThink", "instead", "LS_RunThink"),
    Hook("g_main.c", "G_RunFrame", "G_RunMissile", "instead", "LS_RunMissile"),
]


def find_anchor(lines: list[str], hook: Hook) -> int:
    header = re.compile(rf"(void|int) {hook.function} ?\(")
    # The last, since a prototype may come before the definition.
    start = max((i for i, line in enumerate(lines) if header.match(line)), default=None)
    body = range(0) if start is None else range(start, lines.index("}", start))
    found = [i for i in body if hook.anchor in lines[i]]
    if not found:
        sys.exit(f"{hook.file}: no '{hook.anchor}' in {hook.function}. Is this OpenArena 0.8.8?")
    return found[-1]


def add(hook: Hook, folder: Path) -> None:
    path = folder / hook.file
    lines = path.read_text("latin-1").split("\n")
    at = find_anchor(lines, hook)
    if hook.place == "instead":
        lines[at] = lines[at].replace(hook.anchor, hook.text)
    else:
        lines.insert(at + 1 if hook.place == "after" else at, hook.text)
    path.write_text("\n".join(lines), "latin-1")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for hook in HOOKS:
        add(hook, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
