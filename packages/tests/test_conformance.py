"""What all five packages do under a restart, a silent connection, a moved address or a large world.

The Luanti mod knows no ids and gives no codes, so these tests look only at outcomes and times.
"""

import contextlib
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from conftest import OpenWorld
from network import Name, Relay
from remote import ALL_RUNTIMES, RemoteWorld
from scene import AT_POST, BLOCKED, HIT, LONGEST_TICK, cube
from server import PATIENCE, Server, patiently

pytestmark = pytest.mark.parametrize("runtime", ALL_RUNTIMES)

WALL = cube("wall", 20, reach=1)
# Seconds. A package needs its timeout of 1 and a round trip. The rest is for a loaded machine.
RECOVERY = 8
# Seconds for which Luanti's libcurl keeps a host's address. A mod cannot shorten it.
LUANTI_DNS_CACHE = 60


@pytest.fixture
def relay(server: Server) -> Iterator[Relay]:
    server.start()
    with Relay(server.port) as relay:
        yield relay


def outcome(world: RemoteWorld, patience: float = PATIENCE) -> str:
    return str(world.response(AT_POST, patience)["outcome"])


def test_a_restarted_server_gets_what_changed_while_it_was_away(
    server: Server, world: RemoteWorld
) -> None:
    assert outcome(world) == HIT
    changes = [("putObstacle", WALL, BLOCKED), ("removeObstacle", "wall", HIT)]
    for method, argument, expected in changes:
        server.stop()
        assert "error" in world.answer(AT_POST)
        world.call(method, argument)
        server.start()
        assert outcome(world, RECOVERY) == expected
        assert server.metric("leadshot_open_worlds") == 1


def test_a_silent_connection_is_left_and_the_world_is_kept(
    server: Server, relay: Relay, open_world: OpenWorld
) -> None:
    world = open_world(relay.address, timeout=1)
    assert outcome(world) == HIT
    relay.go_silent()
    started = time.monotonic()
    world.call("putObstacle", WALL)
    assert "error" in world.answer(AT_POST)
    assert outcome(world, RECOVERY) == BLOCKED
    print(f"recovered in {time.monotonic() - started:.2f} s")
    assert server.metric("leadshot_open_worlds") == 1
    for _ in patiently("the silent connection to be closed"):
        if not relay.has_silent_connections:
            break


def test_one_connection_serves_every_call(relay: Relay, open_world: OpenWorld) -> None:
    world = open_world(relay.address)
    for _ in range(10):
        assert outcome(world) == HIT
    # The mod's timeout is fixed, so a loaded machine can cost it a connection.
    assert relay.connections <= 2


@pytest.mark.parametrize("old_server", ["gone", "silent"])
def test_a_moved_address_is_followed(
    runtime: str, old_server: str, server: Server, open_world: OpenWorld, tmp_path: Path
) -> None:
    name = Name(tmp_path, "leadshot.test")
    name.point_at("127.0.0.1")
    server.start()
    world = open_world(f"leadshot.test:{server.port}", within=name.within, timeout=1)
    world.call("putObstacle", WALL)
    assert outcome(world) == BLOCKED
    with contextlib.ExitStack() as stack:
        moved = Server(tmp_path / "moved.log", f"127.0.0.2:{server.port}")
        stack.callback(moved.stop)
        moved.start()
        if old_server == "gone":
            server.stop()
        else:
            stack.enter_context(server.frozen())
        # The name changes only after the package has looked it up again in vain.
        until = time.monotonic() + 2.5
        while time.monotonic() < until:
            assert "error" in world.answer(AT_POST)
            time.sleep(0.02)
        name.point_at("127.0.0.2")
        started = time.monotonic()
        patience = RECOVERY + (LUANTI_DNS_CACHE if runtime == "luanti" else 0)
        assert outcome(world, patience) == BLOCKED
        print(f"recovered in {time.monotonic() - started:.2f} s")
        assert moved.metric("leadshot_open_worlds") == 1


def test_each_address_of_a_short_name_is_tried(
    server: Server, open_world: OpenWorld, tmp_path: Path
) -> None:
    server.address = "127.0.0.3:0"
    server.start()
    name = Name(tmp_path, "aim")
    name.point_at("127.0.0.1", "127.0.0.3")
    assert outcome(open_world(f"aim:{server.port}", within=name.within)) == HIT


def test_a_large_world_is_whole_before_any_shot_and_holds_up_no_tick(
    server: Server, world: RemoteWorld
) -> None:
    level, below = range(-75, 75, 5), range(-58, 0, 6)
    places = itertools.product(level, below, level)
    world.call_all([["putObstacle", cube(str(place), *place)] for place in places])
    world.call("putObstacle", WALL)
    longest_ticks = []
    for _ in range(3):
        world.longest_tick = 0
        assert outcome(world) == BLOCKED
        longest_ticks.append(world.longest_tick)
        server.stop()
        server.start()
    print("longest ticks:", *(f"{seconds:.3f}" for seconds in longest_ticks))
    # A pause for garbage or for compiling can spoil one upload, but slow code spoils all.
    assert min(longest_ticks) < LONGEST_TICK


def test_a_nan_fails_only_its_own_shot(world: RemoteWorld) -> None:
    assert outcome(world) == HIT
    spoilt = {**AT_POST, "target": {**AT_POST["target"], "radius": "NaN"}}
    for _ in patiently("the good shot to be answered in time"):
        world.call_all([["ask", "spoilt", spoilt], ["ask", "good", AT_POST]])
        answers = {answer["key"]: answer for answer in world.collect(2)}
        assert "error" in answers["spoilt"]
        if "response" in answers["good"]:
            break
