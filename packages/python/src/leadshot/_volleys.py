"""A volley's arrays, copied whole to and from the wire, where they are packed doubles."""

import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._wire import field_header, find_fields
from .v1 import aim_pb2 as pb

ARRAYS = ("shooter_positions", "target_positions", "target_velocities")
NUMBERS = [pb.InterceptVolleyRequest.DESCRIPTOR.fields_by_name[name].number for name in ARRAYS]
DOUBLE = np.dtype("<f8")


@dataclass(frozen=True, kw_only=True, eq=False)
class Volley:
    """One row for each shot. Fire only those whose outcome is OUTCOME_HIT."""

    outcomes: NDArray[np.int32]
    launch_velocities: NDArray[np.float64]
    flight_times: NDArray[np.float64]


def encode(request: pb.InterceptVolleyRequest, *arrays: ArrayLike | None) -> bytes:
    """Each of the three arrays takes the place of the request's own, unless it is None."""
    parts: list[bytes | memoryview] = []
    for name, number, vectors in zip(ARRAYS, NUMBERS, arrays, strict=True):
        if vectors is None:
            continue
        array = np.asarray(vectors, DOUBLE, order="C")
        if array.ndim not in (1, 2) or array.shape[-1] != 3:
            raise ValueError(f"expected the shape (shots, 3), and got {array.shape}")
        if getattr(request, name):
            request = copy.copy(request)
            del getattr(request, name)[:]
        parts += (field_header(number, array.nbytes), array.data)
    return b"".join([request.SerializeToString(), *parts])


def decode(response: memoryview) -> Volley:
    def pieces(number: int, dtype: np.dtype[np.generic]) -> list[NDArray[np.generic]]:
        found = find_fields(response, number)
        return [np.frombuffer(piece, dtype) for piece in found] or [np.empty(0, dtype)]

    message = pb.InterceptVolleyResponse
    # Every outcome is below 128, so its varint is one byte.
    outcomes = pieces(message.OUTCOMES_FIELD_NUMBER, np.dtype(np.uint8))
    velocities = pieces(message.LAUNCH_VELOCITIES_FIELD_NUMBER, DOUBLE)
    times = pieces(message.FLIGHT_TIMES_FIELD_NUMBER, DOUBLE)
    return Volley(
        outcomes=np.concatenate(outcomes, dtype=np.int32),
        launch_velocities=np.concatenate(velocities, dtype=np.float64).reshape(-1, 3),
        flight_times=np.concatenate(times, dtype=np.float64),
    )
