"""What a game knows of a target's motion reaches the server as it was given."""

import pytest
from google.protobuf.json_format import MessageToDict

from conftest import OpenWorld
from remote import LANGUAGES, Json
from scene import HIT, PROJECTILE
from server import Server
from tap import Tap

NATIVE = [(runtime, kind) for runtime in ("dotnet", "godot") for kind in ("vec2", "vec3")]


@pytest.mark.parametrize(("runtime", "kind"), [*((each, "plain") for each in LANGUAGES), *NATIVE])
def test_a_velocity_and_a_walker_are_sent_unchanged_to_every_world(
    kind: str, server: Server, tap: Tap, open_world: OpenWorld
) -> None:
    def vector(kind: str, x: float, y: float) -> Json:
        if kind == "plain":
            return {axis: value for axis, value in zip("xy", (x, y), strict=True) if value}
        return {kind: [x, y] if kind == "vec2" else [x, y, 0]}

    def samples(kind: str) -> list[Json]:
        # At rest, unknown, and moving: the first two must stay different.
        velocities = [{"velocity": vector(kind, 0, 0)}, {}, {"velocity": vector(kind, 2.5, -0.25)}]
        return [
            {"track": "runner", "time": time, "position": vector(kind, 40, 30), **velocity}
            for time, velocity in enumerate(velocities, start=-3)
        ]

    def history(kind: str) -> Json:
        up, gravity = vector(kind, 0, 1), vector(kind, 0, -0.5)
        walker = {"up": up, "gravity": gravity, "stepHeight": 0.5, "maxSidestep": 0}
        return {"up": up, "track": "runner", "walker": walker}

    world = open_world(tap.address)
    world.call_all([["observe", sample] for sample in samples(kind)])
    request = {"target": {"radius": 0.5, "history": history(kind)}, "projectile": PROJECTILE}
    for _ in range(2):
        assert world.response(request)["outcome"] == HIT
        opening = [call.tick for call in tap.calls if call.open][-1]
        assert [MessageToDict(seen) for seen in opening.observations] == samples("plain")
        assert MessageToDict(tap.last_request.target.history) == history("plain")
        assert tap.last_request.HasField("plane_normal") == (kind == "vec2")
        server.stop()
        server.start()
        tap.calls.clear()
