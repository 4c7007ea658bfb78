"""A World's link to a server: what each call carries, and what to do when one fails."""

from collections import deque

from ._asks import Answer, Asks
from ._caller import Caller
from ._connection import Connection
from ._errors import DEADLINE_EXCEEDED
from ._memories import Memories
from ._state import State
from .v1 import aim_pb2 as pb

# The delay is the longest of this many round trips, since an early answer can wait.
ROUND_TRIPS = 8


class RemoteLink:
    def __init__(
        self, connection: Connection, state: State, asks: Asks, memories: Memories
    ) -> None:
        self._state, self._asks, self._memories = state, asks, memories
        self._caller = Caller(connection, state.mark_unsent, memories.mark_unsent)
        self._timeout = connection.timeout
        self._round_trips: deque[float] = deque(maxlen=ROUND_TRIPS)
        self._errors: list[pb.RequestError] = []
        # The last failure, until the server has the whole world again.
        self._outage: pb.RequestError | None = None
        self._sent_at = 0.0
        self._sent_everything = self._just_restored = False

    @property
    def delay(self) -> float:
        return max(self._round_trips, default=0.0)

    def tick(self, now: float) -> tuple[list[Answer], list[pb.RequestError]]:
        answers = self._collect(now)
        if self._outage is not None:
            answers += self._asks.fail_waiting(self._outage)
        if self._caller.is_free:
            self._send(now)
        late = pb.RequestError(code=DEADLINE_EXCEEDED, message="the ask could not be sent in time")
        return answers + self._asks.fail_waiting(late, older_than=self._timeout), self._errors

    def flush(self) -> None:
        """Only a tick sends anything to a server."""

    def close(self) -> None:
        self._caller.close()

    def _collect(self, now: float) -> list[Answer]:
        reply = self._caller.poll()
        if reply is None:
            self._errors = []
            return []
        if isinstance(reply, pb.RequestError):
            self._errors, self._outage = [reply, *self._memories.fail(reply)], reply
            return self._asks.fail_sent(reply)
        self._memories.answer(reply)
        self._errors = list(reply.errors)
        self._round_trips.append(max(0.0, now - self._sent_at))
        if self._sent_everything:
            self._outage = None
        return self._asks.answer(reply)

    def _send(self, now: float) -> None:
        self._sent_at = now
        # Memories follow the tracks, or the samples that are sent again would be learnt twice.
        is_whole = self._sent_everything and self._outage is None
        if self._caller.must_retry:
            self._caller.retry()
        elif is_whole and (restore := self._take_restore()) is not None:
            # Alone, because the server takes an empty tick as the repeat of any call.
            self._caller.send(pb.InterceptStreamRequest(), restore)
        elif (
            self._asks.are_waiting
            or self._caller.is_due
            or self._state.has_changes
            or self._memories.is_saving
        ):
            self._send_changes(now)

    def _send_changes(self, now: float) -> None:
        changes, once = self._state.take_changes(), pb.InterceptStreamRequest()
        self._sent_everything = not self._state.has_changes
        # Asks wait until every wall is in, and until the delay has been measured.
        if self._sent_everything and self._round_trips:
            once = self._asks.take(now + self.delay)
            once.save.extend(self._memories.take_save())
        self._caller.send(changes, once)

    def _take_restore(self) -> pb.InterceptStreamRequest | None:
        """Never twice running, so that asks get by."""
        restore = None if self._just_restored else self._memories.take_restore()
        self._just_restored = restore is not None
        return restore
