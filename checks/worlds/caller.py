"""Keeps a game's world on the service through TickWorld, in JSON on HTTP/1.1."""

import base64
import json
import secrets
from collections import Counter
from http.client import HTTPConnection

from game import CheckError, Game, Json

# The HTTP status and code that each way of losing a world comes with.
LOSSES = {"UNKNOWN_WORLD": (404, "not_found"), "LOST_TICK": (400, "failed_precondition")}


class WorldLostError(Exception):
    """Its argument is a key of LOSSES."""


def connect(address: str) -> HTTPConnection:
    return HTTPConnection(address, timeout=10)


def error_reason(error: Json) -> str | None:
    for detail in error["details"]:
        if detail["type"] == "google.rpc.ErrorInfo":
            # Unpadded base64 of a protobuf message: a tag byte, a length byte, then the reason.
            info = base64.b64decode(detail["value"] + "==")
            return info[2 : 2 + info[1]].decode()
    return None


class Caller:
    def __init__(self, label: str, connection: HTTPConnection) -> None:
        self.game = Game(label)
        self.connection = connection
        self.outcomes: Counter[str] = Counter()
        self.losses: list[str] = []
        self._call: Json = {}

    def tick(self) -> None:
        """Plays a tick and checks its answer, reopening the world if it was lost."""
        changes = self.game.step()
        if not self._call:
            self._open()
            return
        self._prepare(self._call["world"], self._call["sequence"] + 1, changes)
        self.send()

    def send(self) -> None:
        """Sends the current call. Sending it again is a retry, as if its answer had been lost."""
        try:
            self._post()
        except WorldLostError as loss:
            self.losses.append(str(loss))
            self._open()

    def _open(self) -> None:
        self._prepare(secrets.token_hex(16), 0, self.game.snapshot())
        self._post()

    def _prepare(self, world: str, sequence: int, changes: Json) -> None:
        tick = {"tick": self.game.tick, "requests": self.game.requests(), **changes}
        self._call = {"world": world, "open": sequence == 0, "sequence": sequence, "tick": tick}

    def _post(self) -> None:
        headers = {"content-type": "application/json", "leadshot-world": self._call["world"]}
        path = "/leadshot.v1.AimService/TickWorld"
        self.connection.request("POST", path, json.dumps(self._call).encode(), headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status == 200:
            self.outcomes.update(self.game.check(json.loads(text)["tick"]))
            return
        if response.headers.get_content_type() == "application/json":
            error = json.loads(text)
            reason = error_reason(error)
            if reason in LOSSES and LOSSES[reason] == (response.status, error["code"]):
                raise WorldLostError(reason)
        raise CheckError(f"{self.game.label}: HTTP {response.status}: {text}")
