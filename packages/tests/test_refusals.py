"""What the server refuses, and what the packages refuse themselves."""

import pytest

from conftest import OpenWorld
from remote import TICK, RemoteWorld
from scene import AT_POST, HIT, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, ball, run
from server import Server


def test_a_refused_request_fails_alone(world: RemoteWorld) -> None:
    speeds = {"negative": -1, "good": 50, "not a number": "NaN"}
    asks = [["ask", key, {**AT_POST, "projectile": {"speed": s}}] for key, s in speeds.items()]
    world.call_all(asks)
    answers = {answer["key"]: answer for answer in world.collect(3)}
    assert answers.pop("good")["response"]["outcome"] == HIT
    for answer in answers.values():
        assert "response" not in answer
        assert answer["error"]["code"] == INVALID_ARGUMENT
        assert answer["error"]["field"] == "projectile.speed"
    assert world.errors == []


def test_a_nan_in_a_vector_is_named_and_never_read_as_zero(world: RemoteWorld) -> None:
    spoilt = {"x": 40, "y": "NaN"}
    error = world.answer({**AT_POST, "target": {"position": spoilt}})["error"]
    assert error["field"].startswith("target.position")
    assert "finite" in error["message"]
    world.call("observe", {"track": "runner", "time": 0, "position": spoilt})
    world.call("putObstacle", {"id": "wall", "sphere": {"center": spoilt, "radius": 1}})
    assert "error" in world.answer(AT_POST)
    assert {error["field"].removesuffix(".y") for error in world.errors} == {
        "observations[0].position",
        "put_obstacles[0].sphere.center",
    }


def test_a_refused_obstacle_stops_shots_until_it_is_removed(world: RemoteWorld) -> None:
    world.call("putObstacle", {"id": "wall", "sphere": {"radius": -1}})
    assert world.answer(AT_POST)["error"]["code"] == INVALID_ARGUMENT
    assert [error["field"] for error in world.errors] == ["put_obstacles[0].sphere.radius"]
    world.call("removeObstacle", "wall")
    assert world.answer(AT_POST)["response"]["outcome"] == HIT


def test_a_change_that_fails_every_call_can_be_taken_back(
    server: Server, open_world: OpenWorld
) -> None:
    server.start("--max-message-bytes", 4096)
    world = open_world()
    world.call("putObstacle", ball("wall", 20))
    world.response(AT_POST)
    world.call("putObstacle", {"id": "huge", "mesh": {"vertices": [0.125] * 3000}})
    assert "error" in world.answer(AT_POST)
    assert world.errors[0]["code"] == RESOURCE_EXHAUSTED
    world.call("removeObstacle", "huge")
    assert world.response(AT_POST)["blockedBy"] == "wall"
    assert server.metric("leadshot_open_worlds") == 1


def test_a_tick_with_no_room_for_results_fails_each_ask(
    server: Server, open_world: OpenWorld
) -> None:
    server.start("--max-response-bytes", 2048)
    world = open_world()
    world.call_all([["ask", str(gun), AT_POST] for gun in range(200)])
    assert {answer["error"]["code"] for answer in world.collect(200)} == {RESOURCE_EXHAUSTED}
    assert world.response(AT_POST)["outcome"] == HIT


def test_what_a_world_keeps_is_limited(server: Server, open_world: OpenWorld) -> None:
    server.start()
    world = open_world(maxObstacles=1, maxTracks=1)
    world.call_all([["putObstacle", ball("wall", 10)], ["putObstacle", ball("wall", 20)]])
    with pytest.raises(ValueError, match="remove some"):
        world.call("putObstacle", ball("door", 5))
    with pytest.raises(ValueError, match="needs an id"):
        world.call("putObstacle", ball("", 5))
    world.call_all(run(0, 2))
    with pytest.raises(ValueError, match="forget some"):
        world.call_all(run(0, 1, "other"))
    world.call_all([["forget", "runner"], *run(0, 1, "other")])
    assert world.response(AT_POST)["blockedBy"] == "wall"

    world.call_all([["ask", str(gun), {}] for gun in range(10_000)])
    with pytest.raises(ValueError, match="asks are waiting"):
        world.call("ask", "one more", {})


def test_an_observation_needs_a_track_and_a_finite_time(world: RemoteWorld) -> None:
    # If it were kept, every request with no track would count its time from this sample.
    with pytest.raises(ValueError, match="needs a track"):
        world.call("observe", {"time": -5, "position": {}})
    with pytest.raises(ValueError, match="must be finite"):
        world.call("observe", {"track": "runner", "time": "NaN", "position": {}})
    assert world.answer(AT_POST)["time"] == TICK
    assert world.errors == []


@pytest.mark.parametrize("runtime", ["dotnet", "mono", "godot"])
def test_a_misspelt_request_fails_only_its_call(world: RemoteWorld) -> None:
    world.response(AT_POST)
    world.call("putObstacle", ball("wall", 20))
    assert "projectle" in world.answer({"projectle": {}})["error"]["message"]
    assert world.response(AT_POST)["blockedBy"] == "wall"
    assert world.codes() == {INVALID_ARGUMENT}
