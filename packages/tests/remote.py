"""A package's World in a process of its own, so that one set of tests serves every language.

A driver's first line of input is `[address, options]`. Each later line is a list of calls, such as
`[["forget", "runner"], ["tick", 0.5]]`, and gets one line back: `{"raised": message}` if a call
raised, the `answers`, `errors` and `delay` if the last was a tick, and otherwise `{}`.
"""

import contextlib
import json
import os
import select
import subprocess
import sys
from pathlib import Path
from typing import Any

from server import PATIENCE, patiently

Json = dict[str, Any]

RUNTIMES = ["python", "node", "dotnet", "mono"]
# A power of two, so that sums of ticks are exact.
TICK = 1 / 64


def command(runtime: str, program: str) -> list[str | Path]:
    """How to run the "driver" or the "game" that packages/tests/run.sh has installed."""
    home = Path(os.environ["LEADSHOT_INSTALLED"])
    assembly = home / "csharp/bin" / f"{program.title()}.dll"
    commands: dict[str, list[str | Path]] = {
        "python": [sys.executable, "-u", home / "python" / f"{program}.py"],
        "node": ["node", home / "typescript" / f"{program}.js"],
        "dotnet": [
            "dotnet",
            "exec",
            "--runtimeconfig",
            home / "csharp/runtimeconfig.json",
            assembly,
        ],
        "mono": ["mono", assembly],
    }
    return commands[runtime]


class RemoteWorld:
    def __init__(self, runtime: str, address: str, options: Json) -> None:
        self.now = 0.0
        self.delay = 0.0
        self.errors: list[Json] = []
        self._process = subprocess.Popen(
            command(runtime, "driver"), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._write([address, {"timeout": PATIENCE / 2, **options}])

    def call(self, method: str, *arguments: object) -> Json:
        return self.call_all([[method, *arguments]])

    def call_all(self, calls: list[list[Any]]) -> Json:
        """Raises ValueError if the package raised."""
        self._write(calls)
        output = self._process.stdout
        assert output and select.select([output], [], [], PATIENCE)[0], "the driver is blocked"
        reply: Json = json.loads(output.readline())
        if "raised" in reply:
            raise ValueError(reply["raised"])
        return reply

    def tick(self, step: float = TICK) -> list[Json]:
        """Advances the game's clock, ticks, and returns the answers."""
        self.now += step
        reply = self.call("tick", self.now)
        self.delay = reply["delay"]
        self.errors += reply["errors"]
        answers: list[Json] = reply["answers"]
        return answers

    def collect(self, count: int = 1, step: float = TICK) -> list[Json]:
        answers = []
        for _ in patiently(f"{count} answers"):
            answers += self.tick(step)
            if len(answers) >= count:
                break
        assert len(answers) == count
        return answers

    def answer(self, request: Json) -> Json:
        self.call("ask", "gun", request)
        return self.collect()[0]

    def response(self, request: Json) -> Json:
        """Asks until there is a response, as a game does through an outage."""
        answer: Json = {}
        with contextlib.suppress(TimeoutError):
            for _ in patiently("a response"):
                if "response" in (answer := self.answer(request)):
                    break
        assert "response" in answer, answer
        response: Json = answer["response"]
        return response

    def codes(self) -> set[int]:
        return {error["code"] for error in self.errors}

    def stop(self) -> None:
        with self._process:
            self._process.kill()

    def _write(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()
