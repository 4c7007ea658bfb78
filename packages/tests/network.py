"""What lies between a game and its server, on loopback: a relay that can go silent, and a name."""

import contextlib
import select
import socket
import threading
from pathlib import Path
from typing import Self

from remote import Command


class Relay:
    """Passes connections on to a port, as a NAT does."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        # By each open socket.
        self._peers: dict[socket.socket, socket.socket] = {}
        self._silent: set[socket.socket] = set()
        self._running = True
        self._thread = threading.Thread(target=self._run)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._running = False
        self._thread.join()
        for end in [self._listener, *self._peers]:
            end.close()

    def go_silent(self) -> None:
        """Drops all that the open connections carry, and tells neither end. New ones work."""
        self._silent = set(self._peers)

    @property
    def has_silent_connections(self) -> bool:
        return not self._silent.isdisjoint(list(self._peers))

    def _run(self) -> None:
        while self._running:
            for end in select.select([self._listener, *self._peers], [], [], 0.05)[0]:
                if end is self._listener:
                    self._accept()
                elif end in self._peers:
                    self._forward(end)

    def _accept(self) -> None:
        game = self._listener.accept()[0]
        server = socket.create_connection(("127.0.0.1", self._port))
        for end in (game, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {game: server, server: game}
        self.connections += 1

    def _forward(self, end: socket.socket) -> None:
        with contextlib.suppress(ConnectionError):
            if data := end.recv(1 << 16):
                if end not in self._silent:
                    self._peers[end].sendall(data)
                return
        self._peers.pop(self._peers[end]).close()
        self._peers.pop(end).close()


class Name:
    """A host name that only a program run `within` knows, by a hosts file of its own."""

    def __init__(self, folder: Path, name: str) -> None:
        self._name, self._hosts = name, folder / "hosts"
        switch = folder / "nsswitch.conf"
        # No look-up goes on to a name server.
        switch.write_text("hosts: files\n")
        mounts = 'mount --bind "$1" /etc/hosts && mount --bind "$2" /etc/nsswitch.conf'
        shell = ["sh", "-c", f'{mounts} && shift 2 && exec "$@"', "sh"]
        self.within: Command = [
            "unshare",
            "--map-root-user",
            "--mount",
            *shell,
            self._hosts,
            switch,
        ]

    def point_at(self, *addresses: str) -> None:
        self._hosts.write_text("".join(f"{address} {self._name}\n" for address in addresses))
