"""Asks and changes on a server that stays up."""

from pathlib import Path

import grpc
import pytest
from google.protobuf.json_format import ParseDict

from conftest import OpenWorld
from leadshot.v1 import aim_pb2 as pb
from leadshot.v1.aim_pb2_grpc import AimServiceStub
from remote import TICK, RemoteWorld
from scene import AT_POST, AT_RUNNER, HIT, NOT_FOUND, PROJECTILE, RUNNER_SPEED, ball, lead, run
from server import PATIENCE, Server, patiently


def test_obstacles_are_put_moved_and_removed(world: RemoteWorld) -> None:
    door = 'Tür "7"\\\n\x01\v\\v🚪'
    world.call_all([["putObstacle", ball(door, 10)], ["putObstacle", ball("wall", 20)]])
    assert world.response(AT_POST)["blockedBy"] == door
    world.call("putObstacle", ball(door, 10, y=5))
    assert world.response(AT_POST)["blockedBy"] == "wall"
    world.call_all([["removeObstacle", "wall"], ["putObstacle", ball("wall", 25)]])
    assert world.response(AT_POST)["blockedBy"] == "wall"
    world.call_all([["putObstacle", ball("wall", 30)], ["removeObstacle", "wall"]])
    assert world.response(AT_POST)["outcome"] == HIT
    assert world.errors == []


def test_an_aim_with_no_target_is_flown_until_it_meets_something(world: RemoteWorld) -> None:
    world.call("putObstacle", ball("wall", 20))
    response = world.response({"aim": {"x": 1}, "projectile": PROJECTILE})
    assert response["outcome"] == "OUTCOME_MISS"
    [contact] = response["shot"]["contacts"]
    assert contact["obstacle"] == "wall"
    assert contact["position"]["x"] == pytest.approx(19, abs=0.01)


def test_a_track_is_led_from_its_newest_sample_until_it_is_forgotten(world: RemoteWorld) -> None:
    world.call_all(run(start=-2, samples=21))
    world.now = 0.25
    answer = world.answer(AT_RUNNER)
    assert answer["time"] == 0
    assert answer["response"]["shot"]["launchTime"] > 0.25
    assert lead(answer["response"]) == pytest.approx(RUNNER_SPEED, rel=0.1)
    world.call("forget", "runner")
    assert world.answer(AT_RUNNER)["error"]["code"] == NOT_FOUND
    assert world.errors == []


def test_the_measured_delay_is_added_to_the_shooters(server: Server, world: RemoteWorld) -> None:
    world.response(AT_POST)
    # One round trip of exactly 100 seconds on the game's clock.
    with server.frozen():
        world.call("ask", "gun", AT_POST)
        assert world.tick() == []
        world.now += 100
    world.collect(step=0)
    assert world.delay == pytest.approx(100, abs=TICK)

    asked_at, delay = world.now, world.delay
    world.call("ask", "gun", {**AT_POST, "shooter": {"delay": 0.5}})
    [answer] = world.collect(step=0)
    assert answer["time"] == asked_at
    assert answer["response"]["shot"]["launchTime"] == delay + 0.5

    for _ in range(8):
        world.response(AT_POST)
    assert world.delay < 100


def test_a_newer_ask_replaces_one_that_waits(server: Server, world: RemoteWorld) -> None:
    world.response(AT_POST)
    with server.frozen():
        world.call("ask", "first", AT_POST)
        world.tick()
        for x in (50, 60, 70):
            world.call("ask", "second", {**AT_POST, "target": {"position": {"x": x}}})
            assert world.tick() == []
        asked_at = world.now
        world.now += 2
    first, second = world.collect(2)
    assert (first["key"], second["key"], second["time"]) == ("first", "second", asked_at)
    assert second["response"]["shot"]["impactPoint"]["x"] == 70
    assert second["response"]["shot"]["launchTime"] >= 2


def test_a_fired_shot_is_counted(server: Server, world: RemoteWorld) -> None:
    sample = {"track": "runner", "time": 0, "position": {"x": 40}, "learnAs": "scout"}
    world.call("observe", sample)
    claim = world.response(AT_RUNNER)["shot"]
    shot = {name: claim[name] for name in ("launchPosition", "launchVelocity", "hitProbability")}
    world.call("reportFired", {"track": "runner", "time": 0, "hit": True, **shot})
    world.response(AT_POST)
    assert server.metric("leadshot_fired_shots_total") == 1


def test_the_level_is_in_every_opening(
    server: Server, open_world: OpenWorld, tmp_path: Path
) -> None:
    (tmp_path / "yard.obj").write_text("v 20 -9 -9\nv 20 -9 9\nv 20 9 0\nf 1 2 3\n")
    server.start("--levels", tmp_path)
    world = open_world(level="yard")
    assert world.response(AT_POST)["blockedBy"] == "yard"
    server.stop()
    server.start("--levels", tmp_path)
    assert world.response(AT_POST)["blockedBy"] == "yard"


def test_an_idle_world_lasts_until_it_is_closed(server: Server, world: RemoteWorld) -> None:
    for _ in patiently("two calls after the opening one"):
        world.tick()
        if server.metric('leadshot_calls_total{method="TickWorld"') >= 3:
            break
    assert server.metric("leadshot_open_worlds") == 1
    world.call_all([["close"], ["close"]])
    for _ in patiently("the world to close"):
        world.call("idle")
        if server.metric("leadshot_open_worlds") == 0:
            break
    with pytest.raises(ValueError, match=r"closed|disposed"):
        world.tick()
    calls = 'leadshot_calls_total{method="TickWorld"'
    assert server.metric(calls) == server.metric(calls + ',code="OK"')


@pytest.mark.parametrize("reopens", [True, False])
def test_a_closing_call_can_be_repeated(server: Server, reopens: bool) -> None:
    """As a proxy may repeat it. The packages close with `open`, and a game's own client may not."""
    server.start()
    name = "a-world-for-this-test"
    closing = pb.TickWorldRequest(world=name, open=reopens, sequence=int(not reopens), close=True)
    ParseDict(AT_POST, closing.tick.requests.add())
    with grpc.insecure_channel(server.address) as channel:
        stub = AimServiceStub(channel)
        stub.TickWorld(pb.TickWorldRequest(world=name, open=True), PATIENCE)
        for _ in range(2):
            [result] = stub.TickWorld(closing, PATIENCE).tick.results
            assert result.response.outcome == pb.OUTCOME_HIT
    assert server.metric("leadshot_open_worlds") == 0
