"""The game's asks, from when they are made until they are answered."""

import copy
import time
from dataclasses import dataclass

from ._aims import Aims
from ._errors import UNKNOWN
from ._state import State
from .v1 import aim_pb2 as pb

MAX_WAITING = 10_000


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What came of an ask. It has either a response or an error."""

    key: str
    time: float
    """The request's time zero, on the game's clock. Fire at this plus the shot's launch_time."""
    response: pb.InterceptResponse | None = None
    error: pb.RequestError | None = None


@dataclass
class Ask:
    key: str
    request: pb.InterceptRequest
    # On the wall clock: when the key began to wait.
    since: float
    # On the game's clock. The tick that follows the ask sets it.
    time: float = 0.0
    # Set when it is sent, if its target has a history.
    track_serial: int | None = None


class Asks:
    def __init__(self, state: State) -> None:
        self._state = state
        self._aims = Aims()
        self._new: dict[str, Ask] = {}
        self._waiting: dict[str, Ask] = {}
        self._sent: list[Ask] = []

    @property
    def are_waiting(self) -> bool:
        return bool(self._waiting)

    def add(self, key: str, request: pb.InterceptRequest) -> None:
        older = self._waiting.get(key)
        if older is None and len(self._waiting) >= MAX_WAITING:
            raise ValueError(f"more than {MAX_WAITING} asks are waiting")
        since = older.since if older else time.monotonic()
        self._waiting[key] = self._new[key] = Ask(key, copy.deepcopy(request), since)

    def stamp(self, now: float) -> None:
        for ask in self._new.values():
            ask.time = now
        self._new.clear()
        self._aims.advance(now)

    def take(self, fire_at: float) -> pb.InterceptStreamRequest:
        """Returns the waiting asks, each delayed so that it launches no sooner than `fire_at`."""
        self._sent, self._waiting = list(self._waiting.values()), {}
        for ask in self._sent:
            target = ask.request.target
            newest = self._state.newest_time(target.history.track)
            ask.time = ask.time if newest is None else newest
            ask.request.shooter.delay += max(0.0, fire_at - ask.time)
            if target.HasField("history"):
                ask.track_serial = self._state.track_serial(target.history.track)
            self._aims.steady(ask.key, ask.track_serial, ask.request)
        return pb.InterceptStreamRequest(requests=[ask.request for ask in self._sent])

    def answer(self, tick: pb.InterceptStreamResponse) -> list[Answer]:
        if len(tick.results) != len(self._sent):
            # A tick whose results would be too large has only the error that says so.
            unexplained = pb.RequestError(code=UNKNOWN, message="no result")
            return self.fail_sent(tick.errors[-1] if tick.errors else unexplained)
        sent, self._sent = self._sent, []
        return [
            self._succeed(ask, result.response)
            if result.HasField("response")
            else self._fail(ask, result.error)
            for ask, result in zip(sent, tick.results, strict=True)
        ]

    def fail_sent(self, error: pb.RequestError) -> list[Answer]:
        sent, self._sent = self._sent, []
        return [self._fail(ask, error) for ask in sent]

    def fail_waiting(self, error: pb.RequestError, older_than: float = 0.0) -> list[Answer]:
        cutoff = time.monotonic() - older_than
        keys = [key for key, ask in self._waiting.items() if ask.since <= cutoff]
        return [self._fail(self._waiting.pop(key), error) for key in keys]

    def _succeed(self, ask: Ask, response: pb.InterceptResponse) -> Answer:
        self._aims.keep(ask.key, ask.track_serial, response)
        return Answer(key=ask.key, time=ask.time, response=response)

    def _fail(self, ask: Ask, error: pb.RequestError) -> Answer:
        self._aims.drop(ask.key)
        return Answer(key=ask.key, time=ask.time, error=error)
