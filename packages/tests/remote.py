"""A package's World in a process of its own, so that one set of tests serves every language.

A driver's first line of input is `[address, options]`. Each later line is a list of calls, such as
`[["forget", "runner"], ["tick", 0.5]]`, and gets one line back: `{"raised": message}` if a call
raised, the `answers`, `errors`, `delay` and `isSaving` if the last was a tick, and otherwise `{}`.
"memories" gets pairs of a name and base64, and "lastRequest" the game's own copy of its last ask.
In a message, `{"vec2": [x, y]}` and `{"vec3": [x, y, z]}` stand for the language's vectors, and
"NaN" for its NaN.

"openEngine" takes an address and options, and "openWorld" then puts a World on that engine in the
place of the last, which stays open. "call" takes a method and a request, and gets a `response` or
an `error`. "load" takes a file's name, and perhaps its base64.

An empty address means in process, so the first line's World is then on an Engine that nothing else
holds. With null there, the World is given no address. "dropWorldOnEngine" makes and drops such a
World, and gets whether its engine was `held` until then, and `freed` after.
"""

import contextlib
import json
import os
import select
import shutil
import subprocess
import sys
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from server import PATIENCE, patiently

Json = dict[str, Any]
Command = Sequence[str | Path]

# Those whose package has a World. The Luanti mod has turrets, which its driver makes look like one.
RUNTIMES = ["python", "node", "dotnet", "mono", "godot"]
# One for each language, for rules in which the runtime has no part.
LANGUAGES = ["python", "node", "dotnet", "godot"]
ALL_RUNTIMES = [*RUNTIMES, "luanti"]
IN_PROCESS = ""
# A power of two, so that sums of ticks are exact.
TICK = 1 / 64


def installed() -> Path:
    """Where packages/tests/run.sh has installed the packages."""
    return Path(os.environ["LEADSHOT_INSTALLED"])


def command(runtime: str, program: str, home: Path | None = None) -> Command:
    """How to run the "driver", or one of the manual's examples, such as the "game"."""
    home = home or installed()
    assembly = home / "csharp/bin" / f"{program.title()}.dll"
    scene = ["--script", "driver.gd"] if program == "driver" else [f"{program}.tscn", "--"]
    bundle = "exchange.js" if program == "driver" else f"{program}.js"
    browser: Command = [home / "typescript/browser.js", shutil.which("chromium") or "chromium"]
    commands: dict[str, Command] = {
        "python": [sys.executable, "-u", home / "python" / f"{program}.py"],
        "node": ["node", home / "typescript" / f"{program}.js"],
        "chromium": ["node", *browser, home / "typescript/site", bundle],
        "dotnet": [
            "dotnet",
            "exec",
            "--runtimeconfig",
            home / "csharp/runtimeconfig.json",
            assembly,
        ],
        "mono": ["mono", assembly],
        "godot": ["godot4", "--headless", "--no-header", "--path", home / "godot", *scene],
    }
    return commands[runtime]


def luanti_command(folder: Path, settings: Json) -> Command:
    """Makes a world in the folder, and returns how to run the driver there."""
    shutil.copytree(installed() / "luanti", folder)
    with (folder / "minetest.conf").open("a") as file:
        file.writelines(f"{name} = {value}\n" for name, value in settings.items())
    world = ["--world", folder / "world", "--config", folder / "minetest.conf", "--logfile", ""]
    return ["env", f"HOME={folder}", "no_proxy=*", "luantiserver", *map(str, world)]


class RemoteWorld:
    def __init__(self, driver: Command, address: str | None, options: Json) -> None:
        self.now = 0.0
        self.delay = 0.0
        self.is_saving = False
        self.errors: list[Json] = []
        # Seconds for which a tick has held up the game, at most.
        self.longest_tick = 0.0
        self._process = subprocess.Popen(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._write([address, {"timeout": PATIENCE / 2, **options}])

    def call(self, method: str, *arguments: object) -> Json:
        return self.call_all([[method, *arguments]])

    def call_all(self, calls: list[list[Any]]) -> Json:
        """Raises ValueError if the package raised."""
        self._write(calls)
        output = self._process.stdout
        assert output and select.select([output], [], [], PATIENCE)[0], "the driver is blocked"
        # Godot prints a failed handshake there too.
        reply: Json = json.loads(next(line for line in output if line.startswith(b"{")))
        if "raised" in reply:
            raise ValueError(reply["raised"])
        return reply

    def tick(self, step: float = TICK) -> list[Json]:
        """Advances the game's clock, ticks, and returns the answers."""
        self.now += step
        started, worked = time.monotonic(), self._processor_time()
        reply = self.call("tick", self.now)
        # A loaded machine adds to the first, and the driver's other threads to the second.
        held_up = min(time.monotonic() - started, self._processor_time() - worked)
        self.longest_tick = max(self.longest_tick, held_up)
        self.delay, self.is_saving = reply["delay"], reply.get("isSaving", False)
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

    def response(self, request: Json, patience: float = PATIENCE) -> Json:
        """Asks until there is a response, as a game does through an outage."""
        answer: Json = {}
        with contextlib.suppress(TimeoutError):
            for _ in patiently("a response", patience):
                if "response" in (answer := self.answer(request)):
                    break
        assert "response" in answer, answer
        response: Json = answer["response"]
        return response

    def memories(self) -> dict[str, bytes]:
        return {name: b64decode(data) for name, data in self.call("memories")["memories"]}

    def restore(self, name: str, data: bytes) -> None:
        self.call("restore", name, b64encode(data).decode())

    def save(self) -> dict[str, bytes]:
        """Returns fresh memories, as a game gets them at the end of a match."""
        self.call("save")
        for _ in patiently("the memories"):
            self.tick()
            if not self.is_saving:
                break
        return self.memories()

    def codes(self) -> set[int]:
        return {error["code"] for error in self.errors}

    def stop(self) -> None:
        with self._process:
            self._process.kill()

    def _processor_time(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = map(int, fields[11:13])
        return (user + system) / os.sysconf("SC_CLK_TCK")

    def _write(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()
