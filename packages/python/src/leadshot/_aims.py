"""Each key's last aim, which the server is told so that the next one stays near it."""

import copy
from dataclasses import dataclass

from .v1 import aim_pb2 as pb

# Seconds of game time after which a barrel is no longer taken to be following an answer.
MAX_AGE = 0.25
MAX_AIMS = 10_000


@dataclass(frozen=True)
class Aim:
    track_serial: int
    direction: pb.Vec3
    answered_at: float


class Aims:
    def __init__(self) -> None:
        self._aims: dict[str, Aim] = {}
        self._now = 0.0

    def advance(self, now: float) -> None:
        self._now = now
        self._aims = {k: a for k, a in self._aims.items() if 0 <= now - a.answered_at <= MAX_AGE}

    def keep(self, key: str, track_serial: int | None, response: pb.InterceptResponse) -> None:
        """`track_serial` is None if the target had no history."""
        self.drop(key)
        is_hit = response.outcome == pb.OUTCOME_HIT
        if is_hit and track_serial is not None and len(self._aims) < MAX_AIMS:
            self._aims[key] = Aim(track_serial, copy.copy(response.shot.direction), self._now)

    def drop(self, key: str) -> None:
        self._aims.pop(key, None)

    def steady(self, key: str, track_serial: int | None, request: pb.InterceptRequest) -> None:
        """Sets the request's previous direction, unless the game has given that or an aim."""
        aim = self._aims.get(key)
        has_own = request.HasField("aim") or request.shooter.HasField("previous_direction")
        if aim and aim.track_serial == track_serial and not has_own:
            request.shooter.previous_direction.CopyFrom(aim.direction)
