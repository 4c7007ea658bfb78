"""The Python package's volleys."""

import grpc
import numpy as np
import pytest

from leadshot.v1 import aim_pb2 as pb
from leadshot.volley import VolleySolver
from network import Relay
from server import PATIENCE, Server

REQUEST = pb.InterceptVolleyRequest(projectile={"speed": 50})


def test_rows_keep_their_order_whatever_the_arrays_layout(server: Server) -> None:
    server.start()
    positions = np.asfortranarray([[40, 0, 0], [0, 100, 0], [40, 0, 0]], np.float32)
    with VolleySolver(server.address, timeout=PATIENCE) as solver:
        volley = solver.solve(REQUEST, (0, 0, 0), positions, [[0, 0, 30], [0, 0, 0], [60, 0, 0]])
    assert list(volley.outcomes) == [pb.OUTCOME_HIT, pb.OUTCOME_HIT, pb.OUTCOME_UNREACHABLE]
    assert np.allclose(volley.launch_velocities[:2], [[40, 0, 30], [0, 50, 0]])
    assert np.allclose(volley.flight_times[:2], [1, 2])
    assert not REQUEST.target_positions


def test_a_silent_connection_costs_one_call(server: Server) -> None:
    server.start()
    with Relay(server.port) as relay, VolleySolver(relay.address, timeout=3) as solver:
        solver.solve(REQUEST, (0, 0, 0), (40, 0, 0))
        relay.go_silent()
        with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
            solver.solve(REQUEST, (0, 0, 0), (40, 0, 0))
        assert list(solver.solve(REQUEST, (0, 0, 0), (40, 0, 0)).outcomes) == [pb.OUTCOME_HIT]


def test_bad_arrays_are_refused(server: Server) -> None:
    server.start()
    with VolleySolver(server.address, timeout=PATIENCE) as solver:
        with pytest.raises(ValueError, match=r"\(3, 2\)"):
            solver.solve(REQUEST, (0, 0, 0), np.ones((3, 2)))
        with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT"):
            solver.solve(REQUEST, np.ones((2, 3)), np.ones((3, 3)))
