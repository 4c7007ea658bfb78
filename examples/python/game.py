"""The game: a gun at the origin, four targets and a boulder. It knows nothing of leadshot."""

import math
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Vec:
    x: float = 0
    y: float = 0
    z: float = 0

    def __add__(self, other: Self) -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Self) -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def length(self) -> float:
        return math.hypot(self.x, self.y, self.z)


@dataclass(frozen=True)
class Target:
    position: Vec
    velocity: Vec

    def after(self, seconds: float) -> "Target":
        return Target(self.position + self.velocity * seconds, self.velocity)


@dataclass(frozen=True)
class Launch:
    delay: float
    position: Vec
    velocity: Vec


MUZZLE_SPEED = 60.0
GRAVITY = Vec(y=-9.81)
LIFETIME = 3.0
TARGET_RADIUS = 0.5
BOULDER_CENTER = Vec(x=-20)
BOULDER_RADIUS = 4.0
# Short enough that a projectile cannot skip over a target.
FLIGHT_STEP = 1 / 240

TARGETS = {
    "runner": Target(Vec(40, 0, 0), Vec(0, 0, 5)),
    "drone": Target(Vec(30, 20, -10), Vec(-4, 0, -8)),
    "sentry": Target(Vec(-30, 0, 0), Vec()),  # Behind the boulder.
    "jet": Target(Vec(100, 50, 0), Vec(90, 0, 0)),  # It outruns the shot.
}


def hits(launch: Launch, target: Target) -> bool:
    """Flies a projectile until it meets the target or the boulder, or expires."""
    for step in range(round(LIFETIME / FLIGHT_STEP)):
        age = step * FLIGHT_STEP
        position = launch.position + launch.velocity * age + GRAVITY * (age * age / 2)
        if (position - BOULDER_CENTER).length() < BOULDER_RADIUS:
            return False
        if (position - target.after(launch.delay + age).position).length() < TARGET_RADIUS:
            return True
    return False


def linear_lead(target: Target) -> Launch:
    """The fallback: leads the target and allows for drop, blind to cover and range."""
    aim = target.position
    for _ in range(3):
        time = aim.length() / MUZZLE_SPEED
        aim = target.after(time).position - GRAVITY * (time * time / 2)
    return Launch(0, Vec(), aim * (MUZZLE_SPEED / aim.length()))
