"""Aims a thousand shots in one call, from numpy arrays. It fails if one of them misses."""

import sys
from dataclasses import asdict, astuple

import numpy as np

import game
from leadshot.v1 import aim_pb2 as pb
from leadshot.volley import VolleySolver
from settings import ADDRESS, DEADLINE

SHOTS = 1000


def main() -> int:
    random = np.random.default_rng(seed=1)
    positions = random.uniform((-300, 0, -300), (300, 30, 300), (SHOTS, 3))
    velocities = random.uniform((-8, 0, -8), (8, 0, 8), (SHOTS, 3))
    tower = np.array([0.0, 10.0, 0.0])

    request = pb.InterceptVolleyRequest(
        projectile=pb.ProjectileSpec(speed=game.MUZZLE_SPEED, gravity=asdict(game.GRAVITY))
    )
    with VolleySolver(ADDRESS, timeout=DEADLINE) as solver:
        volley = solver.solve(request, tower, positions, velocities)

    fired = volley.outcomes == pb.OUTCOME_HIT
    launches, times = volley.launch_velocities, volley.flight_times[:, np.newaxis]

    projectiles = tower + launches * times + np.array(astuple(game.GRAVITY)) * times**2 / 2
    gaps = np.linalg.norm(projectiles - (positions + velocities * times), axis=1)
    hit = fired & (gaps < game.TARGET_RADIUS)
    print(f"hit: {hit.sum()}\nmiss: {(fired & ~hit).sum()}\nheld fire: {(~fired).sum()}")
    return 0 if fired.any() and np.array_equal(hit, fired) else 1


if __name__ == "__main__":
    sys.exit(main())
