"""The game's own copy of its world, and which parts of it the server has yet to be sent."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from .v1 import aim_pb2 as pb

# The server keeps no more of a track than this.
TRACK_SECONDS, TRACK_SAMPLES = 10, 1500
MAX_FIRED = 1000
# A call takes changes until it reaches either of these, both well within the server's defaults.
CALL_CHANGES, CALL_BYTES = 5000, 1 << 20


@dataclass
class Track:
    # It tells this track from an earlier one of the same name.
    serial: int
    # Each is a time, and its encoded change.
    samples: deque[tuple[float, bytes]] = field(default_factory=deque)
    # How many of the last samples.
    unsent: int = 0
    newest: float = -math.inf
    learn_as: str = ""
    on_server: bool = False


class State:
    """Keeps each change as an encoded InterceptStreamRequest, since joining those merges them."""

    def __init__(self, level: str, max_obstacles: int, max_tracks: int) -> None:
        self._level, self._max_obstacles, self._max_tracks = level, max_obstacles, max_tracks
        self._obstacles: dict[str, bytes] = {}
        self._tracks: dict[str, Track] = {}
        self._tracks_begun = 0
        self.mark_unsent()

    def mark_unsent(self) -> None:
        """Takes the server's world to be empty."""
        self._level_unsent = bool(self._level)
        self._puts = dict(self._obstacles)
        self._obstacles_on_server: set[str] = set()
        self._removals: list[str] = []
        self._forgotten: list[str] = []
        self._fired: deque[bytes] = deque(maxlen=MAX_FIRED)
        for track in self._tracks.values():
            track.unsent, track.on_server = len(track.samples), False

    def put_obstacle(self, obstacle: pb.Obstacle) -> None:
        if not obstacle.id:
            raise ValueError("an obstacle needs an id")
        if obstacle.id not in self._obstacles and len(self._obstacles) >= self._max_obstacles:
            raise ValueError(f"more than max_obstacles, {self._max_obstacles}: remove some")
        change = pb.InterceptStreamRequest(put_obstacles=[obstacle]).SerializeToString()
        self._obstacles[obstacle.id] = self._puts[obstacle.id] = change

    def remove_obstacle(self, obstacle_id: str) -> None:
        self._obstacles.pop(obstacle_id, None)
        self._puts.pop(obstacle_id, None)
        if obstacle_id in self._obstacles_on_server:
            self._obstacles_on_server.remove(obstacle_id)
            self._removals.append(obstacle_id)

    def observe(self, observation: pb.Observation) -> str:
        """Returns the name that the track is learnt as."""
        if not observation.track:
            raise ValueError("an observation needs a track")
        if not math.isfinite(observation.time):
            raise ValueError("an observation's time must be finite")
        track = self._tracks.get(observation.track)
        if track is None:
            if len(self._tracks) >= self._max_tracks:
                raise ValueError(f"more than max_tracks, {self._max_tracks}: forget some")
            self._tracks_begun += 1
            track = self._tracks[observation.track] = Track(self._tracks_begun)
        change = pb.InterceptStreamRequest(observations=[observation])
        # Every sample carries the name, because the one that gave it may be gone by a resend.
        change.observations[0].learn_as = track.learn_as = observation.learn_as or track.learn_as
        track.newest = max(track.newest, observation.time)
        samples = track.samples
        samples.append((observation.time, change.SerializeToString()))
        while len(samples) > TRACK_SAMPLES or samples[0][0] < observation.time - TRACK_SECONDS:
            samples.popleft()
        track.unsent = min(track.unsent + 1, len(samples))
        return track.learn_as

    def forget(self, name: str) -> None:
        track = self._tracks.pop(name, None)
        if track and track.on_server:
            self._forgotten.append(name)

    def report_fired(self, shot: pb.FiredShot) -> None:
        self._fired.append(pb.InterceptStreamRequest(fired=[shot]).SerializeToString())

    def newest_time(self, name: str) -> float | None:
        track = self._tracks.get(name)
        return track.newest if track else None

    def track_serial(self, name: str) -> int:
        """Returns 0 if there is no such track, as for a history with its own samples."""
        track = self._tracks.get(name)
        return track.serial if track else 0

    @property
    def has_changes(self) -> bool:
        lists = (self._puts, self._removals, self._forgotten, self._fired)
        return self._level_unsent or any(lists) or any(t.unsent for t in self._tracks.values())

    def take_changes(self) -> pb.InterceptStreamRequest:
        """Returns as many changes as one call should carry, and counts them as sent."""
        tick = pb.InterceptStreamRequest(remove_obstacles=self._removals, forget=self._forgotten)
        if self._level_unsent:
            tick.surroundings.level = self._level
        self._level_unsent, self._removals, self._forgotten = False, [], []
        encoded = bytearray()
        for change in islice(self._drain(), CALL_CHANGES):
            encoded += change
            if len(encoded) >= CALL_BYTES:
                break
        tick.MergeFromString(bytes(encoded))
        return tick

    def _drain(self) -> Iterator[bytes]:
        while self._fired:
            yield self._fired.popleft()
        for obstacle_id in list(self._puts):
            self._obstacles_on_server.add(obstacle_id)
            yield self._puts.pop(obstacle_id)
        for track in self._tracks.values():
            while track.unsent:
                track.unsent, track.on_server = track.unsent - 1, True
                yield track.samples[-1 - track.unsent][1]
