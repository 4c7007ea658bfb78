"""The examples of docs/in-process.md, and each package without its engine."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from remote import IN_PROCESS, RUNTIMES, RemoteWorld, command, installed
from scene import AT_POST, BLOCKED, HIT, WALL
from server import PATIENCE, Server


def run_example(runtime: str, program: str, folder: Path) -> str:
    """Returns all that it prints."""
    arguments = command(runtime, program)
    return subprocess.run(
        arguments,
        cwd=folder,
        input="",
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=PATIENCE,
    ).stdout


@pytest.mark.parametrize("runtime", [*RUNTIMES, "chromium"])
def test_the_first_shot_hits(runtime: str, tmp_path: Path) -> None:
    output = run_example(runtime, "shot", tmp_path)
    assert output.startswith(HIT), output
    numbers = [float(number) for number in re.findall(r"\d[\d.]*", output)]
    assert numbers in (pytest.approx([40, 30]), pytest.approx([40, 30, 0])), output


def test_the_volley_hits_and_the_level_blocks(tmp_path: Path) -> None:
    assert run_example("python", "volley", tmp_path) == "10000 hits (10000, 3)\n"
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/yard.obj").write_bytes(WALL)
    assert BLOCKED in run_example("python", "level", tmp_path)


def test_the_first_game_runs_in_process(runtime: str) -> None:
    arguments = [*command(runtime, "game"), IN_PROCESS]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as game:
        try:
            assert game.stdout and game.stdout.readline() == b"hit\n"
        finally:
            game.kill()


@pytest.mark.parametrize("runtime", ["node", "dotnet", "mono", "godot"])
def test_without_its_engine_a_package_says_so_and_still_asks_a_server(
    runtime: str, server: Server, tmp_path: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    folder = {"node": "typescript", "godot": "godot"}.get(runtime, "csharp")
    left_out = ["*.wasm", "*.so", "*.gdextension", "*.tgz", "@types", "programs"]
    ignore = shutil.ignore_patterns(*left_out)
    shutil.copytree(installed() / folder, tmp_path / folder, symlinks=True, ignore=ignore)
    server.start()
    world = RemoteWorld(command(runtime, "driver", tmp_path), server.address, {})
    try:
        assert world.response(AT_POST)["outcome"] == HIT
        assert capfd.readouterr().err == ""
        with pytest.raises(ValueError, match=r"run in process.*release\.sh"):
            world.call("openEngine", IN_PROCESS, {})
    finally:
        world.stop()
