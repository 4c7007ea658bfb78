"""Times every load in turn, round after round, and prints the tables. Run in_process.sh.

A volley has all 10,000 shots, and other loads take a different 1,000 of them in each
round. Times are the processor's, so that waiting for a busy core counts against no one.

time_calls.c and time_calls.ts each read a line of `METHOD ENCODING SECONDS`. They answer
the file `requests` into the file `replies`, repeat the calls for at least that long, and
print the seconds of one pass. In both files, each message follows its 32-bit length.
"""

import json
import math
import struct
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import ballistic_solver
import numpy as np
from google.protobuf.json_format import MessageToJson
from leadshot import Engine
from leadshot.v1 import aim_pb2 as pb

SPEED, GRAVITY = 90, 9.81
DRAGS = {"vacuum": 0.0, "drag": 0.002}
VOLLEY, SLICE, HISTORIES = 10_000, 1000, 20
ROUNDS = VOLLEY // SLICE
LEAST_SECONDS = 0.03
PROTOBUF, JSON = 0, 1
HIT = pb.OUTCOME_HIT
# In a small program, glibc may give a volley's memory back after every call, and fault it
# in again. These stop that. WebAssembly never gives memory back, so it is set beside them.
KEEP_HEAP = ("MALLOC_TRIM_THRESHOLD_=67108864", "MALLOC_MMAP_THRESHOLD_=33554432")

Vector = tuple[float, float, float]
Target = tuple[Vector, Vector]
# By the name of a load, its seconds for one shot.
Timings = Iterator[tuple[str, float]]


def target(index: int) -> Target:
    """The position and velocity of `shot` in benches/load/main.rs."""
    sin, cos = math.sin(index), math.cos(index)
    return (155 + 95 * sin, 2, 40 * cos), (6 * cos, 0, 6 * sin)


TARGETS = [target(index) for index in range(VOLLEY)]
POSITIONS, VELOCITIES = (np.array(part) for part in zip(*TARGETS, strict=True))


def z_up(vector: Vector) -> Vector:
    return vector[0], -vector[2], vector[1]


def projectile(drag: float) -> dict[str, Any]:
    return {"speed": SPEED, "gravity": {"y": -GRAVITY}, "quadratic_drag": drag}


def shot(target: Target, drag: float) -> Any:
    (x, y, z), (vx, vy, vz) = target
    return pb.InterceptRequest(
        target={
            "position": {"x": x, "y": y, "z": z},
            "velocity": {"x": vx, "y": vy, "z": vz},
        },
        projectile=projectile(drag),
    )


def shot_at_history(target: Target) -> Any:
    """The target has weaved about its course for 10 seconds, seen 20 times a second."""
    (x, y, z), (vx, _, vz) = target
    times = [sample / 20 for sample in range(-200, 1)]
    positions: list[float] = []
    for t in times:
        aside = 0.3 * math.sin(2 * t + x)
        positions += (x + vx * t - vz * aside, y, z + vz * t + vx * aside)
    history = {"up": {"y": 1}, "times": times, "positions": positions}
    return pb.InterceptRequest(
        target={"radius": 1, "history": history}, projectile=projectile(0)
    )


def outcomes(method: str, encoding: int, reply: bytes) -> list[int]:
    if encoding == JSON:
        return [pb.Outcome.Value(json.loads(reply)["outcome"])]
    response = getattr(pb, f"{method}Response").FromString(reply)
    if method == "InterceptVolley":
        return list(response.outcomes)
    if method == "InterceptBatch":
        return [result.response.outcome for result in response.results]
    return [response.outcome]


def require_hits(hits: int, shots: int) -> None:
    if hits != shots:
        raise SystemExit(f"{hits} of {shots} shots hit, so the work is not the same")


class Timer:
    """time_calls.c or time_calls.ts."""

    def __init__(self, *command: str) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def time_pass(self, method: str, encoding: int, requests: list[bytes]) -> float:
        framed = (struct.pack("<I", len(request)) + request for request in requests)
        Path("requests").write_bytes(b"".join(framed))
        assert self.process.stdin and self.process.stdout
        print(method, encoding, LEAST_SECONDS, file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            raise SystemExit(f"{self.process.args!r} failed on {method}")
        return float(line)

    def time_shot(
        self, method: str, requests: list[bytes], shots: int, encoding: int = PROTOBUF
    ) -> float:
        seconds, hits = self.time_pass(method, encoding, requests), 0
        with Path("replies").open("rb") as replies:
            while length := replies.read(4):
                reply = replies.read(int.from_bytes(length, "little"))
                hits += outcomes(method, encoding, reply).count(HIT)
        require_hits(hits, shots)
        return seconds / shots


def time_python(count_hits: Callable[[], int], shots: int) -> float:
    start, passes = time.process_time(), 0
    while (spent := time.process_time() - start) < LEAST_SECONDS:
        require_hits(count_hits(), shots)
        passes += 1
    return spent / passes / shots


def time_flight(
    targets: list[Target],
    drag: float,
    engine: Engine,
    c: Timer,
    kept: Timer,
    wasm: Timer,
) -> Timings:
    requests = [shot(target, drag) for target in targets]
    encoded = [request.SerializeToString() for request in requests]
    texts = [MessageToJson(request, indent=None).encode() for request in requests]
    turned = [(z_up(position), z_up(velocity)) for position, velocity in targets]
    packed = [struct.pack("9d", *p, *v, SPEED, GRAVITY, drag) for p, v in turned]
    batch = pb.InterceptBatchRequest(requests=requests).SerializeToString()
    settings = pb.InterceptVolleyRequest(projectile=projectile(drag))
    volley = pb.InterceptVolleyRequest(
        projectile=projectile(drag),
        shooter_positions=(0, 0, 0),
        target_positions=POSITIONS.ravel().tolist(),
        target_velocities=VELOCITIES.ravel().tolist(),
    ).SerializeToString()
    parameters = ballistic_solver.BallisticParams()
    parameters.g = GRAVITY

    def prepared() -> int:
        return sum(engine.intercept(request).outcome == HIT for request in requests)

    def built() -> int:
        return sum(engine.intercept(shot(t, drag)).outcome == HIT for t in targets)

    def peer() -> int:
        solve = ballistic_solver.solve
        return sum(
            solve(p, v, SPEED, drag, None, parameters)["success"] for p, v in turned
        )

    def arrays() -> int:
        answer = engine.intercept_volley(settings, (0, 0, 0), POSITIONS, VELOCITIES)
        return int(np.count_nonzero(answer.outcomes == HIT))

    yield "C peer", c.time_pass("ballistic_solve", PROTOBUF, packed) / SLICE
    yield "C call", c.time_shot("Intercept", encoded, SLICE)
    yield "C volley", c.time_shot("InterceptVolley", [volley], VOLLEY)
    yield "C JSON", c.time_shot("Intercept", texts, SLICE, JSON)
    for kind, method, messages, shots in (
        ("call", "Intercept", encoded, SLICE),
        ("batch", "InterceptBatch", [batch], SLICE),
        ("volley", "InterceptVolley", [volley], VOLLEY),
    ):
        yield f"kept {kind}", kept.time_shot(method, messages, shots)
        yield f"wasm {kind}", wasm.time_shot(method, messages, shots)
    yield "Python prepared", time_python(prepared, SLICE)
    yield "Python built", time_python(built, SLICE)
    yield "Python peer", time_python(peer, SLICE)
    yield "Python volley", time_python(arrays, VOLLEY)


def time_round(
    number: int, engine: Engine, c: Timer, kept: Timer, wasm: Timer
) -> Timings:
    targets = TARGETS[number * SLICE :][:SLICE]
    for flight, drag in DRAGS.items():
        for load, seconds in time_flight(targets, drag, engine, c, kept, wasm):
            yield f"{load}, {flight}", seconds
    histories = [shot_at_history(t).SerializeToString() for t in targets[:HISTORIES]]
    yield "kept history, vacuum", kept.time_shot("Intercept", histories, HISTORIES)
    yield "wasm history, vacuum", wasm.time_shot("Intercept", histories, HISTORIES)


def report(times: dict[str, list[float]]) -> None:
    def table(heading: str, *rows: tuple[str, str, str, str]) -> None:
        print(f"\n| {heading} | Ratio | Range | Target |\n|---|---|---|---|---|---|")
        for work, over, under, goal in rows:
            for flight in DRAGS:
                if f"{over}, {flight}" not in times:
                    continue
                a, b = times[f"{over}, {flight}"], times[f"{under}, {flight}"]
                ratios = [x / y for x, y in zip(a, b, strict=True)]
                print(
                    f"| {work}, {flight} | {1e6 * median(a):.3f}"
                    f" | {1e6 * median(b):.3f} | {median(ratios):.2f}"
                    f" | {min(ratios):.2f} to {max(ratios):.2f} | {goal} |"
                )

    print(f"Medians of {ROUNDS} rounds, in microseconds of processor time for a shot.")
    print("Each ratio is taken within a round. Every shot hit, on both sides.")
    table(
        "Work | ballistic-solver | leadshot",
        ("C call, protobuf", "C peer", "C call", "5 or more"),
        ("C call, JSON", "C peer", "C JSON", "5 or more"),
        ("Python call, request ready", "Python peer", "Python prepared", "1 or more"),
        ("Python call, request built", "Python peer", "Python built", "1 or more"),
        ("C volley", "C peer", "C volley", "200 or more"),
        ("C volley, heap kept", "C peer", "kept volley", "200 or more"),
        ("Python volley", "Python peer", "Python volley", "200 or more"),
    )
    table(
        "Work | WebAssembly | C, heap kept",
        *(
            (kind.title(), f"wasm {kind}", f"kept {kind}", "3 or less")
            for kind in ("call", "batch", "volley", "history")
        ),
    )


def main() -> None:
    times: dict[str, list[float]] = defaultdict(list)
    c, wasm = Timer("./time_calls"), Timer("node", "time_calls.mjs")
    kept = Timer("env", *KEEP_HEAP, "./time_calls")
    with c.process, kept.process, wasm.process, Engine() as engine:
        # Node optimises the module only once it has run, so this round is not counted.
        list(time_round(0, engine, c, kept, wasm))
        for number in range(ROUNDS):
            for load, seconds in time_round(number, engine, c, kept, wasm):
                times[load].append(seconds)
    report(times)


if __name__ == "__main__":
    main()
