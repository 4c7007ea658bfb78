"""Messages that the tests share. A gun at the origin shoots along x."""

import json
from pathlib import Path
from typing import Any

from remote import Json

HIT, BLOCKED = "OUTCOME_HIT", "OUTCOME_BLOCKED"
INVALID_ARGUMENT, DEADLINE_EXCEEDED, NOT_FOUND, RESOURCE_EXHAUSTED = 3, 4, 5, 8
UNAVAILABLE, UNAUTHENTICATED = 14, 16

# Seconds for which a World may hold up the game, on a loaded machine.
LONGEST_TICK = 0.07

RUNNER_SPEED = 5
PROJECTILE = {"speed": 100}
AT_POST: Json = {"target": {"position": {"x": 40}}, "projectile": PROJECTILE}
AT_RUNNER: Json = {
    "target": {"radius": 0.5, "history": {"up": {"y": 1}, "track": "runner"}},
    "projectile": PROJECTILE,
}
# A level that stands between the gun and the post.
WALL = b"v 20 -9 -9\nv 20 9 -9\nv 20 0 9\nf 1 2 3\n"
MODEL = Path(__file__).parents[2] / "tests/data/patrol-v1.model"


def ball(name: str, x: float, y: float = 0) -> Json:
    return {"id": name, "sphere": {"center": {"x": x, "y": y}, "radius": 1}}


def cube(name: str, x: int, y: int = 0, z: int = 0, reach: int = 0) -> Json:
    """One of Luanti's nodes, and `reach` more on every side."""
    half_extents = dict.fromkeys("xyz", reach + 0.5)
    return {"id": name, "cuboid": {"center": {"x": x, "y": y, "z": z}, "halfExtents": half_extents}}


def run(start: float, samples: int, track: str = "runner") -> list[list[Any]]:
    """Calls that observe a runner, high above the balls, ten times a second."""
    times = (start + index / 10 for index in range(samples))
    return [
        [
            "observe",
            {"track": track, "time": t, "position": {"x": 40, "y": 30, "z": RUNNER_SPEED * t}},
        ]
        for t in times
    ]


def lead(response: Json) -> float:
    """Returns the speed that a shot takes the runner to have, given its z at time zero is 0."""
    shot = response["shot"]
    speed: float = shot["impactPoint"].get("z", 0) / (
        shot.get("launchTime", 0) + shot["flightTime"]
    )
    return speed


def rounded(replies: list[Json], runtime: str) -> object:
    """Rounds only for WebAssembly, whose sines and logarithms are not the system's."""
    if runtime not in ("node", "chromium"):
        return replies
    return json.loads(json.dumps(replies), parse_float=lambda text: round(float(text), 6))
