"""What is learnt outlasts a lost world, and a game can keep it from match to match."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import grpc
import pytest
from google.protobuf.json_format import ParseDict

from conftest import OpenWorld
from leadshot.v1 import aim_pb2 as pb
from leadshot.v1.aim_pb2_grpc import AimServiceStub
from remote import LANGUAGES, RUNTIMES, Json, RemoteWorld
from scene import (
    AT_POST,
    DEADLINE_EXCEEDED,
    HIT,
    INVALID_ARGUMENT,
    LONGEST_TICK,
    RESOURCE_EXHAUSTED,
)
from server import PATIENCE, Server, patiently
from tap import Tap

# A memory's size tells how much has been learnt: each moment adds this many bytes.
MOMENT_BYTES = 132
NAME = 'Jörg "7"'


def weave(name: str, start: float, seconds: float) -> list[Json]:
    """Observations of a player who never stands still, each of which becomes a moment."""
    times = (start + index / 8 for index in range(int(8 * seconds)))
    return [
        {"track": name, "learnAs": name, "time": t, "position": {"x": 3 * t, "z": math.sin(t)}}
        for t in times
    ]


def observe(world: RemoteWorld, observations: list[Json]) -> None:
    """Returns once the server has them."""
    world.call_all([["observe", observation] for observation in observations])
    world.response(AT_POST)


def moments(memory: bytes) -> float:
    return len(memory) / MOMENT_BYTES


def complaints(world: RemoteWorld, name: str) -> list[Json]:
    return [error for error in world.errors if f'the memory of "{name}"' in error["message"]]


def restored(tap: Tap) -> list[tuple[str, bytes]]:
    return [(memory.name, memory.data) for tick in tap.ticks for memory in tick.restore]


def play(world: RemoteWorld, tap: Tap, names: list[str], times: Iterable[float]) -> list[Any]:
    """Observes the names at each of the times, and returns when each save was sent, and of what."""
    saves: list[Any] = []
    for world.now in times:
        sent = len(tap.calls)
        samples = [["observe", *weave(name, world.now, 1 / 8)] for name in names]
        world.call_all([*samples, ["ask", "gun", AT_POST]])
        world.collect(step=0)
        saves += [(world.now, *tick.save) for tick in tap.ticks[sent:] if tick.save]
    return saves


@pytest.fixture(params=LANGUAGES)
def runtime(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="module")
def full_memory(tmp_path_factory: pytest.TempPathFactory) -> bytes:
    """As large as any can be."""
    server = Server(tmp_path_factory.mktemp("teacher") / "server.log")
    server.start()
    call = pb.TickWorldRequest(world="a-world-for-this-test", open=True)
    ParseDict({"observations": weave(NAME, 0, 1000), "save": [NAME]}, call.tick)
    try:
        with grpc.insecure_channel(server.address) as channel:
            [memory] = AimServiceStub(channel).TickWorld(call, PATIENCE).tick.saved
    finally:
        server.stop()
    assert len(memory.data) > 1_000_000
    return bytes(memory.data)


def test_a_name_is_saved_often_at_first_and_only_after_it_is_observed(
    tap: Tap, open_world: OpenWorld
) -> None:
    world = open_world(tap.address)
    times = [0, 4, 5, 9, 10, 19, 20, 39, 40, 99, 100, 159, 160, 161]
    assert play(world, tap, [NAME], times) == [(t, NAME) for t in (5, 10, 20, 40, 100, 160)]
    assert play(world, tap, [], [220, 300, 400]) == [(220, NAME)]
    # A new round may set the clock back.
    world.call("forget", NAME)
    assert play(world, tap, [NAME], [0, 59, 60]) == [(0, NAME), (60, NAME)]
    assert list(world.memories()) == [NAME]
    assert world.errors == []


def test_names_are_saved_one_at_a_time(tap: Tap, open_world: OpenWorld) -> None:
    world = open_world(tap.address)
    saves = play(world, tap, ["a", "b", "c"], [0, 5, 5.125, 5.25, 5.375, 5.5, 6])
    assert sorted(name for _, name in saves) == ["a", "b", "c"]
    assert [time for time, _ in saves] == [5, 5.25, 5.5]


def test_a_restart_neither_loses_what_was_saved_nor_learns_it_twice(
    server: Server, world: RemoteWorld
) -> None:
    for start in range(0, 40, 10):
        observe(world, weave(NAME, start, 10))
    world.now += 5
    world.response(AT_POST)
    before = world.memories()[NAME]
    assert moments(before) == pytest.approx(40 * 8, abs=20)

    server.stop()
    server.start()
    assert moments(world.save()[NAME]) == pytest.approx(moments(before), abs=1)
    observe(world, weave(NAME, 40, 5))
    assert moments(world.save()[NAME]) == pytest.approx(moments(before) + 5 * 8, abs=1)


def test_a_match_goes_on_from_the_last_ones_memories(server: Server, open_world: OpenWorld) -> None:
    server.start()
    first, second = open_world(), open_world()
    observe(first, weave(NAME, 0, 10) + weave("bot", 0, 5))
    stored = first.save()
    assert stored.keys() == {NAME, "bot"}
    for name, data in stored.items():
        second.restore(name, data)
    assert second.memories() == stored
    for _ in stored:
        second.response(AT_POST)
    observe(second, weave(NAME, 0, 5) + weave("bot", 0, 5))
    for name, data in second.save().items():
        assert moments(data) == pytest.approx(moments(stored[name]) + 5 * 8, abs=2)
    assert first.errors == second.errors == []


def test_a_memory_given_during_a_save_is_not_overwritten(
    server: Server, world: RemoteWorld, full_memory: bytes
) -> None:
    observe(world, weave(NAME, 0, 1))
    with server.frozen():
        world.call("save")
        world.tick()
        world.restore(NAME, full_memory)
    world.response(AT_POST)
    assert world.memories() == {NAME: full_memory}


def test_a_save_or_a_restore_that_times_out_is_tried_again_in_the_same_world(
    server: Server, open_world: OpenWorld
) -> None:
    server.start()
    world = open_world(timeout=1)

    def time_out() -> None:
        with server.frozen():
            world.tick()
            assert world.answer(AT_POST)["error"]["code"] == DEADLINE_EXCEEDED
        world.response(AT_POST)

    observe(world, weave(NAME, 0, 10))
    world.call("save")
    time_out()
    memory = world.memories()[NAME]
    world.restore("twin", memory)
    time_out()
    world.response(AT_POST)
    observe(world, weave("twin", 0, 1))
    assert moments(world.save()["twin"]) == pytest.approx(moments(memory) + 8, abs=2)
    assert world.codes() == {DEADLINE_EXCEEDED}


def test_a_refused_memory_is_named_and_dropped(
    server: Server, tap: Tap, open_world: OpenWorld
) -> None:
    world = open_world(tap.address)
    observe(world, weave("good", 0, 5))
    good = world.save()["good"]
    version_at = good.index(b"\r\n") + 2
    newer = good[:version_at] + b"\xff" + good[version_at + 1 :]
    bad = {"damaged": good[:-1] + bytes([good[-1] ^ 1]), "newer": newer, "empty": b""}
    for name, data in bad.items():
        world.restore(name, data)
    for _ in range(len(bad) + 2):
        assert world.answer(AT_POST)["response"]["outcome"] == HIT
    for name in bad:
        assert [error["code"] for error in complaints(world, name)] == [INVALID_ARGUMENT]
    assert len(world.errors) == len(bad)
    assert not any(a.restore and b.restore for a, b in itertools.pairwise(tap.ticks))
    assert world.memories() == {"good": good}

    server.stop()
    server.start()
    assert len(world.save()["good"]) == len(good)
    assert sorted(restored(tap)) == sorted([*bad.items(), ("good", good)])


def test_a_memory_that_finds_no_room_waits_for_another_world(
    server: Server, open_world: OpenWorld, full_memory: bytes
) -> None:
    server.start("--max-learnt-names", 1)
    world = open_world()
    observe(world, weave("bot", 0, 1))
    world.restore(NAME, full_memory)
    for _ in range(4):
        world.response(AT_POST)
    assert len(complaints(world, NAME)) == 1

    server.stop()
    server.start()
    observe(world, weave(NAME, 0, 1))
    assert len(world.save()[NAME]) > 1_000_000


def test_a_memory_that_fails_its_calls_is_set_aside(
    server: Server, open_world: OpenWorld, full_memory: bytes
) -> None:
    server.start("--max-message-bytes", 100_000)
    world = open_world()
    world.restore(NAME, full_memory)
    world.call_all([["observe", observation] for observation in weave(NAME, 0, 1)])
    for _ in patiently("the memory to be set aside"):
        world.tick()
        if complaints(world, NAME):
            break
    world.response(AT_POST)
    world.errors.clear()
    for _ in range(4):
        world.now += 60
        assert world.answer(AT_POST)["response"]["outcome"] == HIT
    assert world.errors == []
    assert world.memories() == {NAME: full_memory}


def test_a_save_that_does_not_fit_is_named(server: Server, open_world: OpenWorld) -> None:
    server.start("--max-response-bytes", 8192)
    world = open_world()
    observe(world, weave(NAME, 0, 10))
    assert world.save() == {}
    assert [error["code"] for error in complaints(world, NAME)] == [RESOURCE_EXHAUSTED]


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_full_memory_holds_up_no_tick(world: RemoteWorld, full_memory: bytes) -> None:
    longest_ticks = []
    for second in range(3):
        world.restore(NAME, full_memory)
        world.longest_tick = 0
        observe(world, weave(NAME, second, 1))
        world.call("save")
        assert world.answer(AT_POST)["response"]["outcome"] == HIT
        assert not world.is_saving
        saved = world.memories()[NAME]
        longest_ticks.append(world.longest_tick)
        assert saved != full_memory
        assert len(saved) > 1_000_000
    print("longest ticks:", *(f"{seconds:.3f}" for seconds in longest_ticks))
    assert min(longest_ticks) < LONGEST_TICK
    assert world.errors == []


def test_only_a_name_out_of_use_makes_way(tap: Tap, open_world: OpenWorld) -> None:
    world = open_world(tap.address, maxMemories=2)
    play(world, tap, ["a", "b", "c"], [0, 1])
    assert world.save().keys() == {"a", "b"}
    with pytest.raises(ValueError, match="are in use"):
        world.restore("d", b"data")
    play(world, tap, ["a", "c"], [8, 12, 13])
    assert world.save().keys() == {"a", "c"}
    for name, size in [("", 1), ("a", 2**20 + 1)]:
        with pytest.raises(ValueError, match="needs a name, and has at most 1 MiB"):
            world.restore(name, bytes(size))


def test_saving_can_be_turned_off(tap: Tap, open_world: OpenWorld) -> None:
    world = open_world(tap.address, maxMemories=0)
    assert play(world, tap, [NAME], [0, 5, 60]) == []
    assert world.save() == {}
