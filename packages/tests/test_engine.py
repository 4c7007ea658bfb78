"""An Engine gives the same answers and errors in process as from a server."""

from base64 import b64encode
from pathlib import Path

import pytest

from conftest import OpenWorld
from remote import IN_PROCESS, RUNTIMES, Json, RemoteWorld
from scene import (
    AT_POST,
    BLOCKED,
    HIT,
    INVALID_ARGUMENT,
    MODEL,
    NOT_FOUND,
    PROJECTILE,
    RESOURCE_EXHAUSTED,
    UNAUTHENTICATED,
    UNAVAILABLE,
    WALL,
    rounded,
)
from server import PATIENCE, Server

IN_YARD = {**AT_POST, "surroundings": {"level": "yard"}}
HISTORY = {"up": {"z": 1}, "times": [0, 1, 2], "positions": [40, 0, 0, 40, 3, 0, 40, 6, 0]}
AT_PATROL = {
    "target": {"radius": 0.5, "history": {**HISTORY, "model": MODEL.stem}},
    "projectile": PROJECTILE,
}
LOB = {
    "target": {"position": {"x": 90, "z": 7}, "velocity": {"z": 3.3}},
    "projectile": {"speed": 50, "gravity": {"y": -9.8}},
}
POSTS = [{"position": {"x": 90}}, {"position": {"y": 20}}]
GUN = {"projectile": PROJECTILE}
VOLLEY = {**GUN, "shooterPositions": [0, 0, 0], "targetPositions": [40, 0, 0, 0, 7, 1]}

ANSWERED: list[tuple[str, Json]] = [
    ("Intercept", LOB),
    ("Intercept", IN_YARD),
    ("Intercept", AT_PATROL),
    ("InterceptBatch", {"requests": [LOB, {}]}),
    ("InterceptBatch", {}),
    ("InterceptVolley", VOLLEY),
    ("SelectTarget", {"request": GUN, "candidates": POSTS}),
    (
        "AssignTargets",
        {"gunners": [{"request": GUN}], "candidates": [{"target": post} for post in POSTS]},
    ),
]
# With the code and the field of each one's error.
REFUSED: list[tuple[str, Json, int, str]] = [
    ("Intercept", {**AT_POST, "projectile": {"speed": -1}}, INVALID_ARGUMENT, "projectile.speed"),
    ("Intercept", {**AT_POST, "pathPoints": 51}, INVALID_ARGUMENT, "path_points"),
    ("Intercept", {**AT_POST, "surroundings": {"level": "é"}}, NOT_FOUND, "surroundings.level"),
    ("InterceptVolley", {**VOLLEY, "delay": "NaN"}, INVALID_ARGUMENT, "delay"),
    ("InterceptVolley", {**VOLLEY, "targetPositions": [0.5] * 3000}, RESOURCE_EXHAUSTED, ""),
]


@pytest.fixture(params=[*RUNTIMES, "chromium"])
def runtime(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def game(open_world: OpenWorld) -> RemoteWorld:
    return open_world(IN_PROCESS)


def load(game: RemoteWorld, name: str, data: bytes) -> None:
    game.call("load", name, b64encode(data).decode())


def test_a_server_gives_the_same_answers_and_errors(
    runtime: str, game: RemoteWorld, server: Server, tmp_path: Path
) -> None:
    def call_all() -> list[Json]:
        return [game.call("call", method, request) for method, request, *_ in ANSWERED + REFUSED]

    ceilings = {"max_path_points": 50, "max_message_bytes": 10_000}
    game.call("openEngine", IN_PROCESS, {"ceilings": ceilings})
    load(game, "yard.obj", WALL)
    load(game, MODEL.name, MODEL.read_bytes())
    local = call_all()
    responses = [reply["response"] for reply in local[: len(ANSWERED)]]
    assert [response["outcome"] for response in responses[:3]] == [HIT, BLOCKED, HIT]
    errors = [reply["error"] for reply in local[len(ANSWERED) :]]
    assert [(e["code"], e.get("field", "")) for e in errors] == [case[2:] for case in REFUSED]

    for folder, name, data in ("levels", "yard.obj", WALL), ("models", MODEL.name, None):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_bytes(data or MODEL.read_bytes())
    (tmp_path / "tokens").write_text(token := "0123456789abcdef" * 2)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in ceilings.items()]
    flags += [f"--{folder}={tmp_path / folder}" for folder in ("levels", "models")]
    if runtime == "chromium":
        flags += ["--allow-origin", game.call("origin")["origin"]]
    server.start(*flags, "--token-file", tmp_path / "tokens")
    game.call("openEngine", server.address, {"timeout": PATIENCE / 2})
    assert game.call("call", "Intercept", LOB)["error"]["code"] == UNAUTHENTICATED
    game.call("openEngine", server.address, {"timeout": PATIENCE / 2, "token": token})
    assert rounded(call_all(), runtime) == rounded(local, runtime)

    game.call("openWorld", {"level": "yard"})
    assert game.response(AT_POST)["outcome"] == BLOCKED
    with pytest.raises(ValueError, match="--levels"):
        load(game, "yard.obj", WALL)
    server.stop()
    assert game.call("call", "Intercept", LOB)["error"]["code"] == UNAVAILABLE
    with pytest.raises(ValueError, match="its own flags"):
        game.call("openEngine", server.address, {"ceilings": ceilings})


def test_bad_files_ceilings_and_late_calls_are_refused(
    runtime: str, game: RemoteWorld, tmp_path: Path
) -> None:
    for ceilings, named in ({"max_wrok": 1}, "max_wrok"), ({"max_time": -1}, "max_time"):
        with pytest.raises(ValueError, match=named):
            game.call("openEngine", IN_PROCESS, {"ceilings": ceilings})

    game.call("openEngine", IN_PROCESS, {})
    (path := tmp_path / "yard.obj").write_bytes(WALL)
    if runtime == "chromium":
        with pytest.raises(ValueError, match="give load its bytes"):
            game.call("load", str(path))
        load(game, path.name, WALL)
    else:
        game.call("load", str(path))
    with pytest.raises(ValueError, match=r"gone\.obj"):
        game.call("load", str(tmp_path / "gone.obj"))
    for name in "yard.obj", "yard.glb", "yard.txt", "jörg.model":
        with pytest.raises(ValueError, match=name):
            load(game, name, b"f 1 2 3\n\xff")
    game.call("openWorld", {"level": "yard"})
    assert game.answer(AT_POST)["response"]["outcome"] == BLOCKED

    game.call("closeEngine")
    with pytest.raises(ValueError, match="engine is closed"):
        load(game, "yard.obj", WALL)
    if runtime == "godot":
        assert "closed" in game.call("call", "Intercept", LOB)["error"]["message"]
        assert "closed" in game.answer(AT_POST)["error"]["message"]
    else:
        for call in ["call", "Intercept", LOB], ["tick", 1]:
            with pytest.raises(ValueError, match="engine is closed"):
                game.call_all([call])
    game.call_all([["close"], ["closeEngine"]])


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
def test_threads_get_their_own_answers_until_the_engine_closes(game: RemoteWorld) -> None:
    requests = [{**LOB, "shooter": {"position": {"y": height}}} for height in range(8)]
    game.call("openEngine", IN_PROCESS, {})
    alone = [[game.call("call", "Intercept", request)["response"]] for request in requests]
    assert game.call("callInThreadsAndClose", requests)["responses"] == alone
