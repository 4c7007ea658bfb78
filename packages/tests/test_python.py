"""What only the Python package has to cope with, in process."""

import os
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest

import leadshot
from leadshot import CallError, Engine
from leadshot.v1 import aim_pb2 as pb
from scene import INVALID_ARGUMENT
from server import PATIENCE, Server

VOLLEY = pb.InterceptVolleyRequest(projectile={"speed": 50, "gravity": {"y": -9.8}})


def run_python(code: str, **variables: str) -> str:
    arguments = [sys.executable, "-c", code]
    return subprocess.check_output(arguments, env=os.environ | variables, text=True)


def test_a_world_in_process_needs_no_grpc_numpy_or_thread() -> None:
    code = """
import os, sys, leadshot
from leadshot.v1 import aim_pb2 as pb
with leadshot.World(leadshot.Engine()) as world:
    world.ask("gun", pb.InterceptRequest(target={"position": {"x": 4}}, projectile={"speed": 5}))
    print(world.tick(0)[0].response.outcome == pb.OUTCOME_HIT)
print({"grpc", "numpy"} & set(sys.modules), len(os.listdir("/proc/self/task")))
"""
    assert run_python(code) == "True\nset() 1\n"


def test_without_the_library_it_says_so_and_still_asks_a_server(
    server: Server, tmp_path: Path
) -> None:
    server.start()
    code = f"""
import leadshot
from leadshot.v1 import aim_pb2 as pb
engine = leadshot.Engine("{server.address}", timeout={PATIENCE})
print(len(engine.intercept_batch(pb.InterceptBatchRequest(requests=[{{}}])).results))
try:
    leadshot.Engine()
except FileNotFoundError as error:
    print(error)
"""
    output = run_python(code, LEADSHOT_LIBRARY=str(tmp_path / "gone.so"))
    assert re.match(r"1\nto run in process.*gone\.so.*release\.sh", output)


def test_the_wheels_tag_names_the_glibc_that_the_library_needs() -> None:
    library = Path(leadshot.__file__).with_name("libleadshot_c.so")
    symbols = subprocess.check_output(["objdump", "--dynamic-syms", library], text=True)
    minor = max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols)))
    tag = f"Tag: py3-none-manylinux_2_{minor}_{os.uname().machine}"
    assert tag in (distribution("leadshot").read_text("WHEEL") or "")


def test_threads_get_their_own_answers_until_the_engine_closes() -> None:
    engine, busy = Engine(), threading.Barrier(9, timeout=PATIENCE)

    def repeat(distance: int) -> set[float]:
        request = pb.InterceptRequest(target={"position": {"x": distance}}, projectile={"speed": 1})
        times = {engine.intercept(request).shot.flight_time for _ in range(200)}
        busy.wait()
        with pytest.raises(ValueError, match="engine is closed"):
            while True:
                times.add(engine.intercept(request).shot.flight_time)
        return times

    with ThreadPoolExecutor(8) as pool:
        results = pool.map(repeat, range(1, 9))
        busy.wait()
        engine.close()
    assert list(results) == [{distance} for distance in range(1, 9)]


def test_an_engine_is_freed_when_it_is_closed_or_dropped() -> None:
    code = """
import resource, leadshot
rows = (b"v %d 0 0\\nv %d 1 0\\nv %d 0 1\\nf -1 -2 -3\\n" % (x, x, x) for x in range(10_000))
level, closed, sizes = b"".join(rows), [], []
for count in range(24):
    engine = leadshot.Engine()
    engine.load("fence.obj", level)
    if count % 2:
        engine.close()
        closed.append(engine)
    sizes.append(int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize())
print(sizes[-1] - sizes[3])
"""
    # Each level takes about a megabyte.
    assert int(run_python(code)) < 3 << 20


@pytest.mark.parametrize("shots", [0, 1, 30_000])
def test_arrays_give_what_messages_do_in_process_and_from_a_server(
    server: Server, shots: int
) -> None:
    positions, velocities = np.random.default_rng(1).uniform(-200, 200, (2, shots, 3))
    velocities = np.asfortranarray(velocities / 10, np.float32)
    request = pb.InterceptVolleyRequest(
        projectile=VOLLEY.projectile,
        shooter_positions=[0, 1, 0],
        target_positions=positions.ravel(),
        target_velocities=velocities.ravel().tolist(),
    )
    server.start()
    for address in None, server.address:
        with Engine(address, timeout=PATIENCE) as engine:
            expected = engine.intercept_volley(request)
            # The arrays take the place of the request's own.
            for settings in VOLLEY, request:
                volley = engine.intercept_volley(settings, (0, 1, 0), positions, velocities)
                assert volley.outcomes.tolist() == expected.outcomes
                assert volley.launch_velocities.ravel().tolist() == expected.launch_velocities
                assert volley.flight_times.tolist() == expected.flight_times
                assert volley.launch_velocities.shape == (shots, 3)
    assert len(request.target_positions) == 3 * shots


def test_bad_arrays_are_refused_with_an_error_that_can_leave_a_worker() -> None:
    with pytest.raises(ValueError, match=r"\(3, 2\)"):
        Engine().intercept_volley(VOLLEY, (0, 0, 0), np.ones((3, 2)))
    with pytest.raises(CallError) as raised:
        Engine().intercept_volley(VOLLEY, np.ones((2, 3)), np.ones((3, 3)))
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.field) == (INVALID_ARGUMENT, "shooter_positions")
