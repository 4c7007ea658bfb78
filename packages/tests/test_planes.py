"""2D games, in the packages that have a 2D vector."""

import pytest

from remote import Json, RemoteWorld
from scene import AT_POST, AT_RUNNER, BLOCKED, HIT, PROJECTILE, cube

pytestmark = pytest.mark.parametrize("runtime", ["dotnet", "mono", "godot"])

# A cuboid has no end along the plane's normal, so this blocks only a shot in the xy plane.
BESIDE = cube("wall", 20, z=10, reach=3)
ORIGIN, POST = {"vec2": [0, 0]}, {"vec2": [40, 0]}
AT_2D_POST: Json = {"target": {"position": POST}, "projectile": PROJECTILE}


def test_2d_positions_set_the_plane(world: RemoteWorld) -> None:
    world.call("putObstacle", BESIDE)
    world.call("observe", {"track": "runner", "time": 0, "position": POST})
    for request in (AT_2D_POST, AT_RUNNER, {**AT_2D_POST, "shooter": {"position": ORIGIN}}):
        assert world.answer(request)["response"]["outcome"] == BLOCKED
    flown = world.answer({"aim": {"vec2": [1, 0]}, "projectile": PROJECTILE})["response"]
    assert [contact["obstacle"] for contact in flown["shot"]["contacts"]] == ["wall"]


def test_a_3d_position_or_the_callers_own_plane_is_left_alone(world: RemoteWorld) -> None:
    world.call("putObstacle", BESIDE)
    world.call("observe", {"track": "runner", "time": 0, "position": {"x": 40}})
    for request in (
        {**AT_POST, "projectile": {**PROJECTILE, "gravity": {"vec2": [0, -1]}}},
        {**AT_POST, "shooter": {"position": ORIGIN}},
        {**AT_RUNNER, "shooter": {"position": ORIGIN}},
        {**AT_2D_POST, "planeNormal": {"y": 1}},
        {**AT_2D_POST, "plane_normal": {"y": 1}},
    ):
        assert world.answer(request)["response"]["outcome"] == HIT
