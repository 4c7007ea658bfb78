"""Reads the logs that glue/log.c writes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

BLOCK_MS = 20_000
# The words of an S line, after the outcome.
SHOT_FIELDS = (
    *("time", "owner", "enemy", "uses_aim", "airborne", "range", "direct", "damage"),
    *("self_damage", "claimed_chance", "claimed_damage", "bounces", "flight", "life"),
)


@dataclass(frozen=True)
class Shot:
    block: tuple[Path, int]  # Its match, and which 20 s of it.
    outcome: str
    uses_aim: bool
    airborne: bool
    range: float
    direct: bool
    damage: float
    self_damage: float
    claimed_chance: float
    claimed_damage: float


@dataclass
class Log:
    shots: list[Shot] = field(default_factory=list)
    request_ms: list[float] = field(default_factory=list)  # A call's time, shared by its requests.
    turns: list[float] = field(default_factory=list)  # In degrees a frame.
    stock_turns: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)


def read_shot(path: Path, outcome: str, numbers: list[str]) -> Shot:
    value = dict(zip(SHOT_FIELDS, map(float, numbers), strict=True))
    return Shot(
        block=(path, int(value["time"]) // BLOCK_MS),
        outcome=outcome,
        uses_aim=bool(value["uses_aim"]),
        airborne=bool(value["airborne"]),
        range=value["range"],
        direct=bool(value["direct"]),
        damage=value["damage"],
        self_damage=value["self_damage"],
        claimed_chance=value["claimed_chance"],
        claimed_damage=value["claimed_damage"],
    )


def read_logs(paths: Iterable[Path]) -> Log:
    log = Log()
    for path in paths:
        for line in path.read_text(errors="replace").splitlines():
            match line.split():
                case ["S", outcome, *numbers]:
                    log.shots.append(read_shot(path, outcome, numbers))
                case ["T", requests, milliseconds]:
                    log.request_ms += [float(milliseconds) / int(requests)] * int(requests)
                case ["J", uses_aim, degrees]:
                    (log.turns if uses_aim == "1" else log.stock_turns).append(float(degrees))
                case ["E", *_]:
                    log.errors[line[2:200]] += 1
                case ["END"]:
                    pass
                case _:
                    raise ValueError(f"{path}: not a line of a match's log: {line}")
    return log
