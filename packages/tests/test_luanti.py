"""How the Luanti mod keeps its token. evals/luanti tests its aim."""

import subprocess
from pathlib import Path
from typing import Any

import pytest

from conftest import OpenWorld
from remote import luanti_command
from scene import AT_POST, HIT
from server import PATIENCE, Server

TOKEN = "a-token-for-these-tests"


@pytest.fixture
def runtime() -> str:
    return "luanti"


@pytest.fixture
def settings(server: Server, tmp_path: Path) -> dict[str, Any]:
    """As the manual gives them, for a server that needs a token."""
    (tmp_path / "tokens").write_text(TOKEN + "\n")
    server.start("--token-file", tmp_path / "tokens")
    credentials = tmp_path / "credentials"
    credentials.write_text(f"url = http://{server.address}/\r\ntoken = {TOKEN}\r\n")
    return {"secure.trusted_mods": "leadshot", "secure.leadshot.credentials": str(credentials)}


def test_no_other_mod_can_read_the_token(settings: dict[str, Any], open_world: OpenWorld) -> None:
    world = open_world(**settings)
    assert world.response(AT_POST)["outcome"] == HIT
    assert world.call("snoop") == {"found": ""}


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ("untrusted", "add leadshot to secure.trusted_mods"),
        ("in the world", "every mod can read"),
        ("token setting", "every mod can read secure.leadshot.token"),
        ("no url", "needs the lines"),
        ("wrapped", "has replaced core.request_http_api"),
    ],
)
def test_a_mistake_stops_the_game_and_is_named(
    mistake: str, complaint: str, settings: dict[str, Any], server: Server, tmp_path: Path
) -> None:
    folder, credentials = tmp_path / "game", tmp_path / "credentials"
    if mistake == "untrusted":
        del settings["secure.trusted_mods"]
    if mistake == "in the world":
        settings["secure.leadshot.credentials"] = folder / "world/world.mt"
    if mistake == "token setting":
        settings["secure.leadshot.token"] = TOKEN
    if mistake == "no url":
        credentials.write_text(f"token = {TOKEN}\n")
    game = luanti_command(folder, {**settings, "port": server.port})
    if mistake == "wrapped":
        mods = folder / "world/game/mods"
        (mods / "early").mkdir()
        (mods / "early/init.lua").write_text("core.request_http_api = function() return {} end")
        with (mods / "leadshot/mod.conf").open("a") as file:
            file.write("depends = early\n")
    ended = subprocess.run(game, input="", capture_output=True, text=True, timeout=PATIENCE)
    assert complaint in ended.stderr
    assert TOKEN not in ended.stderr
    assert ended.returncode != 0
