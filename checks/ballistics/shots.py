"""Asks a leadshot server for a shot, in JSON. Axes are right-handed, with +Z up, in metres."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

Json = dict[str, Any]
Vector = tuple[float, float, float]

GRAVITY = 9.80665


@dataclass(frozen=True)
class Shot:
    velocity: Vector
    flight_time: float


@dataclass(frozen=True)
class Case:
    name: str
    peer: str
    target: Vector
    # The fields of a ProjectileSpec, other than gravity.
    projectile: Json
    # The one of them that is under test.
    field: str
    # Where the peer has a shot at its flight time.
    fly: Callable[[Shot], Vector]
    lob: bool = False


def to_json(vector: Vector) -> Json:
    return dict(zip("xyz", vector, strict=True))


def solve(address: str, case: Case, projectile: Json) -> Shot:
    """Raises unless it is a hit."""
    request = {
        "target": {"position": to_json(case.target)},
        "projectile": {"gravity": {"z": -GRAVITY}, **projectile},
        "arc": "ARC_CHOICE_HIGH" if case.lob else "ARC_CHOICE_LOW",
        "limits": {"tolerance": 1e-5, "max_time": 120},
    }
    connection = HTTPConnection(address, timeout=10)
    headers = {"content-type": "application/json"}
    connection.request("POST", "/leadshot.v1.AimService/Intercept", json.dumps(request), headers)
    answer = json.load(connection.getresponse())
    connection.close()
    if answer.get("outcome") != "OUTCOME_HIT":
        raise RuntimeError(f"{case.name}: {answer}")
    x, y, z = (answer["shot"]["launchVelocity"].get(axis, 0.0) for axis in "xyz")
    return Shot((x, y, z), answer["shot"]["flightTime"])
