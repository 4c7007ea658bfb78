"""The games that docs/clients.md shows, each on its installed package."""

import subprocess
from pathlib import Path

from remote import command
from server import PATIENCE, Server, patiently


def test_the_game_hits_holds_fire_and_goes_on_through_a_restart(
    runtime: str, server: Server, tmp_path: Path
) -> None:
    log = tmp_path / "game.log"
    lines_read = 0

    def await_line(start: str) -> None:
        nonlocal lines_read
        for _ in patiently(f"the game to print '{start}'"):
            for line in log.read_text().split("\n")[lines_read:-1]:
                lines_read += 1
                if line.startswith(start):
                    return
            assert game.poll() is None, log.read_text()

    server.start()
    arguments = [*command(runtime, "game"), server.address]
    with log.open("w") as output, subprocess.Popen(arguments, stdout=output) as game:
        try:
            await_line("hit")
            await_line("hold fire")
            server.stop()
            await_line("fall back")
            server.start()
            await_line("hit")
        finally:
            game.kill()
    assert "miss" not in log.read_text().splitlines()


def test_each_match_adds_to_the_stored_memory(server: Server, tmp_path: Path) -> None:
    server.start()
    sizes = []
    for _ in range(3):
        match = [*command("python", "match"), server.address]
        subprocess.run(match, cwd=tmp_path, check=True, timeout=PATIENCE)
        sizes.append((tmp_path / "scout.memory").stat().st_size)
    # A match that began afresh would save as much as the first.
    assert sizes[2] > 1.5 * sizes[0]
