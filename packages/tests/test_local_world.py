"""A World in process answers in the same tick, and otherwise as one on a server does."""

import socket
import subprocess
import time
from base64 import b64encode
from pathlib import Path

import pytest

from conftest import OpenWorld
from remote import IN_PROCESS, LANGUAGES, RUNTIMES, Json, RemoteWorld, command
from scene import (
    AT_POST,
    AT_RUNNER,
    BLOCKED,
    HIT,
    INVALID_ARGUMENT,
    RESOURCE_EXHAUSTED,
    WALL,
    ball,
    rounded,
    run,
)
from server import PATIENCE, Server
from test_memories import NAME, weave

in_each_language = pytest.mark.parametrize("runtime", LANGUAGES)


def answer_at_once(world: RemoteWorld, request: Json) -> Json:
    world.call("ask", "gun", request)
    (answer,) = world.tick()
    return answer


def open_on_engine(open_world: OpenWorld, **ceilings: int) -> RemoteWorld:
    world = open_world(IN_PROCESS)
    world.call_all([["openEngine", IN_PROCESS, {"ceilings": ceilings}], ["openWorld", {}]])
    return world


@pytest.mark.parametrize("runtime", [*RUNTIMES, "chromium"])
def test_the_first_tick_answers_however_much_it_has_to_take_in(open_world: OpenWorld) -> None:
    world = open_world(IN_PROCESS, timeout=0.001)
    # More than one call carries.
    far = [["putObstacle", ball(str(number), 3 * number, -50)] for number in range(5100)]
    world.call_all([*far, ["putObstacle", ball("wall", 20)], *run(-1, 11)])
    world.call_all([["ask", "post", AT_POST], ["ask", "runner", AT_RUNNER], ["ask", "bad", {}]])
    time.sleep(0.01)
    post, runner, bad = world.tick(0)
    assert post["response"]["blockedBy"] == "wall"
    assert runner["response"]["outcome"] == HIT
    assert bad["error"]["code"] == INVALID_ARGUMENT

    world.call("removeObstacle", "wall")
    answer = answer_at_once(world, AT_POST)
    assert answer["time"] == world.now
    assert answer["response"]["shot"].get("launchTime", 0) == world.delay == 0
    assert world.tick() == world.errors == []
    world.call("close")
    with pytest.raises(ValueError, match=r"closed|disposed"):
        world.tick()


@in_each_language
def test_a_server_gives_the_same_answers_and_errors(
    runtime: str, server: Server, open_world: OpenWorld
) -> None:
    def play(world: RemoteWorld) -> list[Json]:
        # With the clock stopped, a server's round trip adds no delay.
        answers = []
        bad_wall = {"id": "wall", "sphere": {"radius": -1}}
        for changes in run(-1, 11), [["putObstacle", bad_wall]]:
            world.call_all([*changes, ["ask", "a", AT_RUNNER], ["ask", "b", {}]])
            answers += world.collect(2, step=0)
        return [*answers, *world.errors]

    server.start()
    local = play(open_world(IN_PROCESS))
    assert local[0]["response"]["outcome"] == HIT
    assert local[-1]["field"] == "put_obstacles[0].sphere.radius"
    assert rounded(play(open_world()), runtime) == rounded(local, runtime)


@in_each_language
def test_worlds_share_an_engines_levels_and_nothing_else(open_world: OpenWorld) -> None:
    world = open_on_engine(open_world, max_worlds=2)
    world.call_all([["load", "yard.obj", b64encode(WALL).decode()], ["putObstacle", ball("a", 5)]])
    assert answer_at_once(world, AT_POST)["response"]["blockedBy"] == "a"
    world.call("openWorld", {"level": "yard"})
    assert answer_at_once(world, AT_POST)["response"]["blockedBy"] == "yard"
    # Closing makes room for one more, and no more.
    world.call_all([["close"], ["openWorld", {"level": "yard"}]])
    assert answer_at_once(world, AT_POST)["response"]["outcome"] == BLOCKED
    world.call("openWorld", {})
    assert answer_at_once(world, AT_POST)["error"]["code"] == RESOURCE_EXHAUSTED


@pytest.mark.parametrize("runtime", ["python", "godot"])
def test_a_world_that_is_dropped_makes_room(open_world: OpenWorld) -> None:
    world = open_on_engine(open_world, max_worlds=1)
    for _ in range(2):
        assert answer_at_once(world, AT_POST)["response"]["outcome"] == HIT
        world.call_all([["dropWorld"], ["openWorld", {}]])


@pytest.mark.parametrize("runtime", ["python", "dotnet", "godot"])
def test_an_engine_that_only_a_world_holds_lasts_as_long_as_it(open_world: OpenWorld) -> None:
    assert open_world(IN_PROCESS).call("dropWorldOnEngine") == {"held": True, "freed": True}


def test_webassembly_survives_traps_and_is_freed_with_its_world() -> None:
    node, script = command("node", "instances")
    subprocess.run([node, "--expose-gc", script], check=True, timeout=PATIENCE)


def test_a_world_with_no_address_goes_to_the_default_server(tmp_path: Path) -> None:
    try:
        socket.create_server(("127.0.0.1", 50051)).close()
    except OSError:
        pytest.skip("something else has the default port")
    server = Server(tmp_path / "server.log", "127.0.0.1:50051")
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels/yard.obj").write_bytes(WALL)
    try:
        server.start("--levels", tmp_path / "levels")
        # They take turns, since there is only one such port.
        for runtime in LANGUAGES:
            world = RemoteWorld(command(runtime, "driver"), None, {})
            try:
                # Only the server has this level.
                response = world.response({**AT_POST, "surroundings": {"level": "yard"}})
                assert response["blockedBy"] == "yard", runtime
            finally:
                world.stop()
    finally:
        server.stop()


@in_each_language
def test_memories_are_saved_and_restored_at_once_and_only_when_asked(open_world: OpenWorld) -> None:
    world = open_on_engine(open_world)
    names = [NAME, "other"]
    world.call_all([["observe", sample] for name in names for sample in weave(name, 0, 8)])
    for _ in range(4):
        world.tick(30)
    assert world.memories() == {}
    world.call("save")
    saved = world.memories()
    assert sorted(saved) == names

    world.call("openWorld", {})
    for name, data in [*saved.items(), ("damaged", b"nonsense")]:
        world.restore(name, data)
    assert world.memories() == saved
    world.call_all([*(["observe", sample] for sample in weave(NAME, 200, 8)), ["save"]])
    assert len(world.memories()[NAME]) > 1.5 * len(saved[NAME])
    world.tick()
    assert not world.is_saving
    assert ['the memory of "damaged"' in error["message"] for error in world.errors] == [True]


@in_each_language
def test_a_change_that_fails_its_call_costs_nothing_once_it_is_taken_back(
    open_world: OpenWorld,
) -> None:
    world = open_on_engine(open_world, max_message_bytes=30_000)
    world.call_all([["observe", sample] for sample in weave(NAME, 0, 8)])
    world.tick()
    # The World forgets the samples, so now only the engine has what was learnt from them.
    world.call("forget", NAME)
    world.tick()
    huge = {"id": "huge", "mesh": {"vertices": [0.125] * 9000}}
    world.call_all([["putObstacle", ball("wall", 20)], ["putObstacle", huge]])
    for _ in range(2):
        assert answer_at_once(world, AT_POST)["error"]["code"] == RESOURCE_EXHAUSTED
    world.call("removeObstacle", "huge")
    assert answer_at_once(world, AT_POST)["response"]["blockedBy"] == "wall"

    # An ask that is too large fails alone.
    too_large = {**AT_POST, "surroundings": {"obstacles": [huge]}}
    assert answer_at_once(world, too_large)["error"]["code"] == RESOURCE_EXHAUSTED
    assert answer_at_once(world, AT_POST)["response"]["blockedBy"] == "wall"
    assert len(world.save()[NAME]) > 5000
