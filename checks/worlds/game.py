"""A small game whose every shot has a known answer.

Shots fly along x, one in each lane. Walls come, go and change lanes, and each has a distance of
its own, so a lane's shot is blocked by its nearest wall. A runner swerves high above them all.
"""

import math
import random
from typing import Any

Json = dict[str, Any]

TICK_SECONDS = 0.1
LANES = 4
LANE_WIDTH = 10
WALLS = 6
RESPAWN_TICKS = 30
TRACK = "runner"
# Of an impact point. The two that are compared come from the same samples.
TOLERANCE = 1e-6


class CheckError(Exception):
    """The service did something that it must not."""


class Game:
    def __init__(self, label: str) -> None:
        self.label = label
        self.tick = 0
        self._rng = random.Random(label)
        self._lane_of_wall: dict[int, int] = {}
        self._observations: list[Json] = []

    def step(self) -> Json:
        """Plays one tick, and returns what changed as fields of an InterceptStreamRequest."""
        self.tick += 1
        removed, put = self._rng.sample(range(WALLS), 2)
        self._lane_of_wall.pop(removed, None)
        self._lane_of_wall[put] = self._rng.randrange(LANES)

        respawned = self.tick % RESPAWN_TICKS == 0
        if respawned:
            self._observations.clear()
        z = self._observations[-1]["position"]["z"] if self._observations else 0
        position = {"x": 40, "y": 100, "z": z + self._rng.uniform(-0.2, 0.8)}
        self._observations.append(
            {"track": TRACK, "time": self.tick * TICK_SECONDS, "position": position}
        )
        return {
            "remove_obstacles": [self._wall_id(removed)],
            "put_obstacles": [self._obstacle(put)],
            "forget": [TRACK] if respawned else [],
            "observations": self._observations[-1:],
        }

    def snapshot(self) -> Json:
        """Returns the changes that bring an empty world up to date."""
        return {
            "put_obstacles": [self._obstacle(wall) for wall in self._lane_of_wall],
            "observations": list(self._observations),
        }

    def requests(self) -> list[Json]:
        """Returns a shot for each lane, then two at the runner: by its track and by its samples."""
        lanes: list[Json] = [
            {
                "shooter": {"position": {"z": lane * LANE_WIDTH}},
                "target": {"position": {"x": 40, "z": lane * LANE_WIDTH}},
            }
            for lane in range(LANES)
        ]
        samples = {
            "times": [seen["time"] for seen in self._observations],
            "positions": [seen["position"][axis] for seen in self._observations for axis in "xyz"],
        }
        runner: list[Json] = [
            {
                "shooter": {"position": {"y": 100}},
                "target": {"radius": 0.5, "history": {"up": {"y": 1}, **history}},
            }
            for history in ({"track": TRACK}, samples)
        ]
        return [{**shot, "projectile": {"speed": 100}} for shot in (*lanes, *runner)]

    def check(self, answer: Json) -> list[str]:
        """Returns the outcomes in an InterceptStreamResponse, or raises if any part is wrong."""
        where = f"{self.label}, tick {self.tick}"
        responses = [result.get("response") for result in answer.get("results", [])]
        if answer.get("errors") or None in responses or answer.get("tick") != str(self.tick):
            raise CheckError(f"{where}: {answer}")

        found = [(response["outcome"], response.get("blockedBy")) for response in responses]
        expected = [*map(self._expected, range(LANES)), *[("OUTCOME_HIT", None)] * 2]
        if found != expected:
            raise CheckError(f"{where}: expected {expected}, and got {found}")

        by_track, by_samples = (
            [response["shot"]["impactPoint"].get(axis, 0) for axis in "xyz"]
            for response in responses[LANES:]
        )
        if math.dist(by_track, by_samples) > TOLERANCE:
            raise CheckError(f"{where}: the track leads to {by_track}, its samples to {by_samples}")
        return [outcome for outcome, _ in found]

    def _expected(self, lane: int) -> tuple[str, str | None]:
        walls = [wall for wall, its_lane in self._lane_of_wall.items() if its_lane == lane]
        return ("OUTCOME_BLOCKED", self._wall_id(min(walls))) if walls else ("OUTCOME_HIT", None)

    def _wall_id(self, wall: int) -> str:
        return f"{self.label}/wall-{wall}"

    def _obstacle(self, wall: int) -> Json:
        """Returns a cube of edge 3 across the wall's lane, as a cuboid or as voxels."""
        x, z = 5 * (wall + 1), self._lane_of_wall[wall] * LANE_WIDTH
        if wall % 2:
            cuboid = {"center": {"x": x, "z": z}, "half_extents": dict.fromkeys("xyz", 1.5)}
            return {"id": self._wall_id(wall), "cuboid": cuboid}
        voxels = {
            "origin": {"x": x - 1.5, "y": -1.5, "z": z - 1.5},
            "size": 1,
            **{f"count_{axis}": 3 for axis in "xyz"},
            "runs": [0, 27],
        }
        return {"id": self._wall_id(wall), "voxels": voxels}
