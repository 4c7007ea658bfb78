"""When a World sends a key's last direction back, as shooter.previous_direction."""

import pytest
from google.protobuf.json_format import MessageToDict

from conftest import OpenWorld
from remote import LANGUAGES, Json, RemoteWorld
from scene import AT_POST, AT_RUNNER, HIT, PROJECTILE, run
from tap import Tap


class Gun:
    """The game's clock stands still while it waits for an answer."""

    def __init__(self, world: RemoteWorld, tap: Tap) -> None:
        self.world, self._tap = world, tap
        self.answer: Json = {}

    def ask(self, request: Json, key: str = "gun") -> Json | None:
        """Returns the previous direction that was sent."""
        self.world.call("ask", key, request)
        [self.answer] = self.world.collect(step=0)
        previous: Json | None = MessageToDict(self._tap.last_request.shooter).get(
            "previousDirection"
        )
        return previous

    def hit(self, request: Json = AT_RUNNER) -> Json:
        """Returns the shot's direction."""
        self.ask(request)
        assert self.answer["response"]["outcome"] == HIT
        direction: Json = self.answer["response"]["shot"]["direction"]
        return direction


def at(history: Json) -> Json:
    return {**AT_RUNNER, "target": {"radius": 0.5, "history": {"up": {"y": 1}, **history}}}


@pytest.fixture(params=LANGUAGES)
def runtime(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def gun(tap: Tap, open_world: OpenWorld) -> Gun:
    world = open_world(tap.address)
    world.call_all([*run(-2, 21), *run(-2, 21, "other")])
    return Gun(world, tap)


def test_the_last_hit_is_sent_back_while_it_is_fresh(gun: Gun) -> None:
    assert gun.ask(AT_RUNNER) is None
    request = {**AT_RUNNER, "shooter": {"position": {"x": 1}}}
    for step, is_fresh in [(0, True), (0.25, True), (0.25, True), (0.3, False), (-0.1, False)]:
        last = gun.answer["response"]["shot"]["direction"]
        gun.world.now += step
        assert gun.ask(request) == (pytest.approx(last) if is_fresh else None)
        assert gun.world.call("lastRequest")["request"] == request
    assert gun.ask(AT_RUNNER, "another gun") is None

    sampled = at({"times": [0, 1], "positions": [40, 0, 0, 40, 0, 5]})
    last = gun.hit(sampled)
    assert gun.ask(sampled) == pytest.approx(last)


def test_the_games_own_direction_or_aim_is_left_alone(gun: Gun) -> None:
    for spelling in ("previousDirection", "previous_direction"):
        gun.hit()
        assert gun.ask({**AT_RUNNER, "shooter": {spelling: {"y": 1}}}) == {"y": 1}
        assert "response" in gun.answer
    gun.hit()
    assert gun.ask({**AT_RUNNER, "aim": {"x": 1}}) is None


def test_any_other_answer_or_target_ends_it(gun: Gun) -> None:
    unreachable = {**AT_RUNNER, "projectile": {**PROJECTILE, "gravity": {"y": -1000}}}
    refused = {**AT_RUNNER, "projectile": {"speed": -1}}
    for between in (unreachable, refused):
        gun.hit()
        gun.ask(between)
        assert gun.answer.get("response", {}).get("outcome") != HIT
        assert gun.ask(AT_RUNNER) is None
    for between in (AT_POST, at({"track": "other"}), at({"times": [0], "positions": [9, 0, 0]})):
        gun.hit()
        assert gun.ask(between) is None
        assert gun.ask(AT_RUNNER) is None
    gun.hit(AT_POST)
    assert gun.ask(AT_POST) is None

    gun.hit()
    gun.world.call_all([["forget", "runner"], *run(0, 1)])
    assert gun.ask(AT_RUNNER) is None


@pytest.mark.parametrize("runtime", ["dotnet", "godot"])
def test_a_previous_direction_has_no_say_in_the_plane(gun: Gun, tap: Tap) -> None:
    gun.world.call("observe", {"track": "flat", "time": 0, "position": {"vec2": [40, 30]}})
    flat = at({"track": "flat"})
    last = gun.hit(flat)
    assert gun.ask(flat) == pytest.approx(last)
    assert tap.last_request.plane_normal.z == 1
    assert gun.answer["response"]["outcome"] == HIT

    assert gun.ask({**AT_RUNNER, "shooter": {"previousDirection": {"vec2": [1, 0]}}}) == {"x": 1}
    assert not tap.last_request.HasField("plane_normal")
