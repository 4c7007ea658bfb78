"""The one class that a game talks to."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Self

import grpc

from ._asks import Answer, Asks
from ._caller import Caller
from ._connection import Connection
from ._memories import Memories
from ._state import State
from .v1 import aim_pb2 as pb

# The delay is the longest of this many round trips, since an early answer can wait.
ROUND_TRIPS = 8


class World:
    """A game's obstacles and tracks, kept on a server, and the shots that it asks for there.

    No method waits for the network, or raises because of it. Use a World from one thread.
    Every message is copied, so the game may change it afterwards.

    Args:
        address: `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities.
        token: Sent as a bearer token.
        ca_cert: Use TLS, and trust only these PEM authorities.
        timeout: Each call's deadline, in seconds.
        level: A level that the server has loaded.
        max_obstacles: One more raises ValueError. The default is the server's.
        max_tracks: Likewise.
        max_memories: How many names' memories to keep. With 0, nothing is saved.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        ca_cert: bytes | None = None,
        timeout: float = 1.0,
        level: str = "",
        max_obstacles: int = 10_000,
        max_tracks: int = 1000,
        max_memories: int = 128,
    ) -> None:
        self._state = State(level, max_obstacles, max_tracks)
        self._asks = Asks(self._state)
        self._memories = Memories(max_memories)
        connection = Connection(address, token, ca_cert, timeout)
        self._caller = Caller(connection, self._state.mark_unsent, self._memories.mark_unsent)
        self._timeout = timeout
        self._round_trips: deque[float] = deque(maxlen=ROUND_TRIPS)
        self._errors: Sequence[pb.RequestError] = ()
        # The last failure, until the server has the whole world again.
        self._outage: pb.RequestError | None = None
        self._sent_at = 0.0
        self._sent_everything = False
        self._closed = False

    @property
    def delay(self) -> float:
        """Seconds of game time from sending to collecting. It is added to each shooter's delay."""
        return max(self._round_trips, default=0.0)

    @property
    def errors(self) -> Sequence[pb.RequestError]:
        """What the last `tick` learnt of: a call that failed, or changes that were refused."""
        return self._errors

    @property
    def is_saving(self) -> bool:
        """Whether a memory that `save` asked for has yet to come."""
        return self._memories.is_saving

    def put_obstacle(self, obstacle: pb.Obstacle) -> None:
        """Adds an obstacle, in place of any with its id."""
        self._state.put_obstacle(obstacle)

    def remove_obstacle(self, obstacle_id: str) -> None:
        self._state.remove_obstacle(obstacle_id)

    def observe(self, observation: pb.Observation) -> None:
        """Adds a sample to a track. Its time is on the clock that `tick` is given."""
        self._memories.observe(self._state.observe(observation))

    def forget(self, track: str) -> None:
        """Drops a track, as after a death or a teleport."""
        self._state.forget(track)

    def report_fired(self, shot: pb.FiredShot) -> None:
        """Tells the server of a real shot, for it to learn from."""
        self._state.report_fired(shot)

    def save(self) -> None:
        """Asks for a fresh memory of each name that has been observed. Tick while `is_saving`."""
        self._memories.save()

    def memories(self) -> dict[str, bytes]:
        """Returns the newest memory of each `learn_as` name, for the game to store."""
        return self._memories.kept

    def restore(self, name: str, data: bytes) -> None:
        """Puts a stored memory in place of what the name has learnt."""
        self._memories.restore(name, data)

    def ask(self, key: str, request: pb.InterceptRequest) -> None:
        """Asks for a shot, in place of any ask with this key that has not been sent yet."""
        self._asks.add(key, request)

    def tick(self, now: float) -> list[Answer]:
        """Sends what is new, and returns the answers that have come.

        Call it at the end of every tick, with the game's time in seconds.
        """
        if self._closed:
            raise ValueError("the world is closed")
        if not math.isfinite(now):
            raise ValueError("now must be finite")
        self._asks.stamp(now)
        self._memories.advance(now)
        answers = self._collect(now)
        if self._outage is not None:
            answers += self._asks.fail_waiting(self._outage)
        if self._caller.is_free:
            self._send(now)
        code = grpc.StatusCode.DEADLINE_EXCEEDED.value[0]
        late = pb.RequestError(code=code, message="the ask could not be sent in time")
        return answers + self._asks.fail_waiting(late, older_than=self._timeout)

    def close(self) -> None:
        """Ends the world on the server, in the background. Open asks get no answer."""
        if not self._closed:
            self._closed = True
            self._caller.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _collect(self, now: float) -> list[Answer]:
        reply = self._caller.poll()
        if reply is None:
            self._errors = ()
            return []
        if isinstance(reply, pb.RequestError):
            self._errors, self._outage = (reply, *self._memories.fail(reply)), reply
            return self._asks.fail_sent(reply)
        self._memories.answer(reply)
        self._errors = tuple(reply.errors)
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
        elif is_whole and (restore := self._memories.take_restore()) is not None:
            # Alone, because the server takes an empty tick as the repeat of any call.
            self._caller.send(pb.InterceptStreamRequest(), restore)
        elif (
            self._asks.are_waiting
            or self._caller.is_due
            or self._state.has_changes
            or self.is_saving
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
