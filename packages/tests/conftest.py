"""Fixtures. A test that takes `runtime` or `open_world` runs once for each runtime."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import pytest

from remote import RUNTIMES, Command, RemoteWorld, command, luanti_command
from server import Server
from tap import Tap


class OpenWorld(Protocol):
    def __call__(
        self, address: str | None = None, *, within: Command = (), **options: object
    ) -> RemoteWorld:
        """`within` is a command that runs the driver's."""


@pytest.fixture(params=RUNTIMES)
def runtime(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    """Not yet started, so that the test can choose its flags."""
    server = Server(tmp_path / "server.log")
    yield server
    server.stop()


@pytest.fixture
def tap(runtime: str, server: Server) -> Iterator[Tap]:
    """In front of a server with the defaults."""
    server.start()
    tap = Tap(server.address)
    with tap.serving_grpc() if runtime in ("python", "node") else tap.serving_json():
        yield tap


@pytest.fixture
def open_world(runtime: str, server: Server, tmp_path: Path) -> Iterator[OpenWorld]:
    worlds: list[RemoteWorld] = []

    def open_one(
        address: str | None = None, *, within: Command = (), **options: object
    ) -> RemoteWorld:
        address = server.address if address is None else address
        if runtime == "luanti":
            # The game listens on UDP, so it takes the number of a TCP port that is this test's.
            settings = {"port": server.port, "secure.leadshot.url": f"http://{address}"}
            driver = luanti_command(tmp_path / f"game-{len(worlds)}", settings | options)
        else:
            driver = command(runtime, "driver")
        worlds.append(RemoteWorld([*within, *driver], address, options))
        return worlds[-1]

    yield open_one
    for world in worlds:
        world.stop()


@pytest.fixture
def world(server: Server, open_world: OpenWorld) -> RemoteWorld:
    """With the defaults, on a server with the defaults."""
    server.start()
    return open_world()
