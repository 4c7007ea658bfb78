"""A real server on loopback, which a test can stop, freeze and start again."""

import contextlib
import itertools
import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path

# Seconds that anything may take on a loaded machine before a test gives up on it.
PATIENCE = 30
# Each pytest worker has its own ports, below those that the kernel hands out, so that nothing takes
# one while its server is stopped.
FIRST_PORT = 20_000 + 1000 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
PORTS = itertools.cycle(range(FIRST_PORT, FIRST_PORT + 1000))


def patiently(awaited: str, patience: float = PATIENCE) -> Iterator[None]:
    """Yields every few milliseconds, and fails the test once its patience has run out."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        yield
        time.sleep(0.005)
    raise TimeoutError(f"waited in vain for {awaited}")


def free_address() -> str:
    for port in itertools.islice(PORTS, 1000):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return f"127.0.0.1:{port}"
    raise OSError(f"no port from {FIRST_PORT} on is free")


class Server:
    def __init__(self, log: Path, address: str | None = None) -> None:
        self.address = address or free_address()
        self._log = log
        self._process: subprocess.Popen[bytes] | None = None

    def start(self, *flags: object) -> None:
        """Starts on the same port each time."""
        listen = ["--listen", self.address, "--admin-listen", "127.0.0.1:0", "--workers", "1"]
        command = [os.environ["LEADSHOT_BINARY"], "serve", *listen, *map(str, flags)]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        self.address = self._logged("listening")

    @property
    def port(self) -> int:
        return int(self.address.rpartition(":")[2])

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """A stopped process still accepts connections, so only a deadline ends a call to it."""
        assert self._process
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self._process.pid, os.WUNTRACED)
        yield
        self._process.send_signal(signal.SIGCONT)

    def begin_call(self) -> HTTPConnection:
        """Begins a call whose body never comes, so that it counts in --max-calls until closed."""
        connection = HTTPConnection(self.address, timeout=PATIENCE)
        headers = {"content-type": "application/json", "content-length": "2"}
        connection.request("POST", "/leadshot.v1.AimService/Intercept", headers=headers)
        return connection

    def metric(self, prefix: str) -> float:
        """Returns the sum of the series that begin with `prefix`."""
        with contextlib.closing(HTTPConnection(self._logged("probes"), timeout=PATIENCE)) as admin:
            admin.request("GET", "/metrics")
            lines = admin.getresponse().read().decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(prefix))

    def _logged(self, word: str) -> str:
        for _ in patiently(f"the server to log '{word}'"):
            if match := re.search(rf"{word} address=(\S+)\s", self._log.read_text()):
                return match[1]
            assert self._process and self._process.poll() is None, self._log.read_text()
        raise AssertionError
