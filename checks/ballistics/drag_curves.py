"""Drag curves, against openballistics' point mass in air that is the same everywhere."""

import math

import openballistics
from py_ballisticcalc.drag_tables import TableG1, TableG7

from shots import GRAVITY, Case, Shot, Vector, to_json

TEMPERATURE, PRESSURE, GAS_CONSTANT, ADIABATIC_INDEX = 288.15, 101325.0, 287.05, 1.4
DENSITY = PRESSURE / (GAS_CONSTANT * TEMPERATURE)
SPEED_OF_SOUND = math.sqrt(ADIABATIC_INDEX * GAS_CONSTANT * TEMPERATURE)

# Mach numbers and drag coefficients. Both programs join them with straight lines.
Table = list[tuple[float, float]]
G1: Table = [(row["Mach"], row["CD"]) for row in TableG1]
G7: Table = [(row["Mach"], row["CD"]) for row in TableG7]
DRAG_CRISIS: Table = [(0.0, 0.5), (0.035, 0.5), (0.055, 0.2), (0.2, 0.25)]


def case(
    name: str,
    table: Table,
    *,
    mass: float,
    diameter: float,
    speed: float,
    target: Vector,
    wind: Vector = (0.0, 0.0, 0.0),
    lob: bool = False,
) -> Case:
    peer = openballistics.Ballistics(
        model="pm",
        integrator=openballistics.RK4(step=1e-4),
        environment=openballistics.Environment(
            adiabatic_index=ADIABATIC_INDEX,
            specific_gas_constant=GAS_CONSTANT,
            temperature=TEMPERATURE,
            pressure=PRESSURE,
            gravity=(0.0, 0.0, -GRAVITY),
            wind_velocity=wind,
        ),
        projectile=openballistics.Projectile(
            mass=mass,
            diameter=diameter,
            drag_force_coefficient=openballistics.Table.from_pairs(table),
        ),
    )

    def fly(shot: Shot) -> Vector:
        launch_speed = math.hypot(*shot.velocity)
        x, y, z = peer.compute_final_position(
            launch_position=(0.0, 0.0, 0.0),
            launch_direction=[component / launch_speed for component in shot.velocity],
            muzzle_velocity=launch_speed,
            time_of_flight=shot.flight_time,
        )
        return x, y, z

    # With the curve left out, the lowest coefficient then holds at every speed.
    lowest = min(drag for _, drag in table)
    projectile = {
        "speed": speed,
        "wind": to_json(wind),
        "quadratic_drag": lowest * DENSITY * math.pi * diameter**2 / (8 * mass),
        "drag_curve": [
            {"speed": mach * SPEED_OF_SOUND, "factor": drag / lowest} for mach, drag in table
        ],
    }
    return Case(name, "openballistics", target, projectile, "drag_curve", fly, lob)


CASES = [
    case("G7 bullet", G7, mass=0.0113, diameter=0.00782, speed=800, target=(600, 0, 10)),
    case(
        "G1 bullet, to below Mach 1, in wind",
        G1,
        mass=0.0097,
        diameter=0.00782,
        speed=850,
        target=(900, 500, -30),
        wind=(3, -8, 0),
    ),
    case("G1 shell, lobbed", G1, mass=15, diameter=0.105, speed=470, target=(6000, 0, 0), lob=True),
    case(
        "Football's drag crisis, in wind",
        DRAG_CRISIS,
        mass=0.43,
        diameter=0.22,
        speed=30,
        target=(35, 5, 1),
        wind=(-2, 3, 0),
    ),
]
