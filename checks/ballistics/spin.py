"""Spin, against py-ballisticcalc's Coriolis force.

Neither peer has a spinning ball: their spin is a rifled bullet's. But in still air leadshot's
cross(w, v) is the Coriolis acceleration on a planet that turns at -w / 2. A shot fired east is
lifted by the part of that turning which is level, and curved by the part which is upright.
"""

import math
from unittest.mock import patch

import py_ballisticcalc as peer
from py_ballisticcalc import Angular, Distance, Velocity

from shots import GRAVITY, Case, Shot, Vector

FOOT = 0.3048
EAST = 90.0
EARTH_RATE = 7.2921159e-5
# The peer's drag for each foot flown, at standard density, with its two coefficients equal.
UNIT_DRAG = 2.08551e-4


def case(
    name: str, *, lift: float, curve: float, speed: float, drag: float, target: Vector
) -> Case:
    """The shot must stay within 30 feet of its launch height, where the air is uniform."""

    def fly(shot: Shot) -> Vector:
        x, y, z = shot.velocity
        air = peer.Atmo.icao()
        coefficient = air.density_ratio * UNIT_DRAG / (drag * FOOT)
        level = [peer.DragDataPoint(mach, 1.0) for mach in (0.0, 1.0, 2.0, 5.0)]
        fired = peer.Shot(
            ammo=peer.Ammo(peer.DragModel(coefficient, level), Velocity.MPS(math.hypot(x, y, z))),
            atmo=air,
            relative_angle=Angular.Radian(math.atan2(z, math.hypot(x, y))),
            azimuth=EAST,
            latitude=math.degrees(math.atan2(-curve, lift)),
        )
        config = peer.BaseEngineConfigDict(cGravityConstant=-GRAVITY / FOOT, cMinimumVelocity=0.0)
        calculator = peer.Calculator(config=config, engine="python+rk4")
        beyond: Distance = Distance.Meter(1.02 * math.hypot(*target))
        rate = math.hypot(lift, curve) / 2
        with patch("py_ballisticcalc.conditions.cEarthAngularVelocityRadS", rate):
            flight = calculator.fire(fired, beyond, dense_output=True, raise_range_error=False)
        end = flight.get_at("time", shot.flight_time)
        ahead, up, right = (
            length >> Distance.Meter for length in (end.distance, end.height, end.windage)
        )
        heading = math.atan2(y, x)
        cos, sin = math.cos(heading), math.sin(heading)
        return ahead * cos + right * sin, ahead * sin - right * cos, up

    projectile = {"speed": speed, "quadratic_drag": drag, "spin": {"lift": lift, "curve": curve}}
    return Case(name, "py-ballisticcalc", target, projectile, "spin", fly)


CASES = [
    case("Backspin", lift=0.1, curve=0, speed=70, drag=0.004, target=(100, 40, 0)),
    case("Curling kick", lift=0, curve=0.35, speed=28, drag=0.012, target=(25, 3, 2)),
    case("Topspin and slice", lift=-0.3, curve=-0.15, speed=40, drag=0.02, target=(20, -4, -1)),
    case(
        "Earth's own turning, at 45 degrees north",
        lift=math.sqrt(2) * EARTH_RATE,
        curve=-math.sqrt(2) * EARTH_RATE,
        speed=800,
        drag=0.0007,
        target=(1000, 0, 0),
    ),
]
