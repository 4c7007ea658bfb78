"""The one class that a game talks to."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from ._asks import Answer, Asks
from ._engine import Engine
from ._local import LocalLink
from ._memories import Memories
from ._native import Native
from ._state import State
from .v1 import aim_pb2 as pb

if TYPE_CHECKING:
    from ._remote import RemoteLink

DEFAULT_ADDRESS = "127.0.0.1:50051"


class World:
    """A game's obstacles and tracks, in this process or on a server, and the shots it asks for.

    No method waits for the network, or raises because of it. Use a World from one thread.
    Every message is copied, so the game may change it afterwards.

    Args:
        address: `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities. With
            an Engine, the World runs where that does, with its token, ca_cert and timeout, so
            `World(Engine())` is in this process.
        token: Sent as a bearer token.
        ca_cert: Use TLS, and trust only these PEM authorities.
        timeout: Each call's deadline, in seconds.
        level: A level that the engine or the server has loaded.
        max_obstacles: One more raises ValueError. The default is the server's.
        max_tracks: Likewise.
        max_memories: How many names' memories to keep. With 0, nothing is saved.
    """

    def __init__(
        self,
        address: str | Engine = DEFAULT_ADDRESS,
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
        parts = (self._state, self._asks, self._memories)
        if not isinstance(address, Engine):
            address = Engine(
                address or DEFAULT_ADDRESS, token=token, ca_cert=ca_cert, timeout=timeout
            )
        transport = address._transport
        self._link: LocalLink | RemoteLink
        if isinstance(transport, Native):
            self._link = LocalLink(transport, *parts)
        else:
            from . import _remote

            # The link closes its connection, in the background.
            self._link = _remote.RemoteLink(transport.another(), *parts)
        self._errors: Sequence[pb.RequestError] = ()
        self._closed = False

    @property
    def delay(self) -> float:
        """Seconds of game time from sending to collecting. It is added to each shooter's delay."""
        return self._link.delay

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
        self._flush()

    def memories(self) -> dict[str, bytes]:
        """Returns the newest memory of each `learn_as` name, for the game to store."""
        return self._memories.kept

    def restore(self, name: str, data: bytes) -> None:
        """Puts a stored memory in place of what the name has learnt."""
        self._memories.restore(name, data)
        self._flush()

    def ask(self, key: str, request: pb.InterceptRequest) -> None:
        """Asks for a shot, in place of any ask with this key that has not been sent yet."""
        self._asks.add(key, request)

    def tick(self, now: float) -> list[Answer]:
        """Sends what is new, and returns the answers that have come: in process, all of them.

        Call it at the end of every tick, with the game's time in seconds.
        """
        if self._closed:
            raise ValueError("the world is closed")
        if not math.isfinite(now):
            raise ValueError("now must be finite")
        self._asks.stamp(now)
        self._memories.advance(now)
        answers, errors = self._link.tick(now)
        self._errors = tuple(errors)
        return answers

    def close(self) -> None:
        """Ends the world, which a server does in the background. Open asks get no answer."""
        if not self._closed:
            self._closed = True
            self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _flush(self) -> None:
        if not self._closed:
            self._link.flush()
