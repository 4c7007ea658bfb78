"""Many shots of one weapon, from numpy arrays and back. It needs the `numpy` extra."""

from dataclasses import dataclass
from typing import Self

import grpc
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._connection import Connection
from .v1 import aim_pb2 as pb

__all__ = ["Volley", "VolleySolver"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Volley:
    """One row for each shot. Fire only those whose outcome is OUTCOME_HIT."""

    outcomes: NDArray[np.int32]
    launch_velocities: NDArray[np.float64]
    flight_times: NDArray[np.float64]


class VolleySolver:
    """Calls InterceptVolley, which knows nothing of any world. Its arguments are as World's."""

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        ca_cert: bytes | None = None,
        timeout: float = 1.0,
    ) -> None:
        self._connection = Connection(address, token, ca_cert, timeout)

    def solve(
        self,
        request: pb.InterceptVolleyRequest,
        shooter_positions: ArrayLike,
        target_positions: ArrayLike,
        target_velocities: ArrayLike | None = None,
    ) -> Volley:
        """Waits for the answer, and raises grpc.RpcError if the call fails.

        `request` gives the projectile and the other settings. Each array has the shape (shots, 3),
        and `shooter_positions` may also be one vector for all.
        """
        filled = pb.InterceptVolleyRequest()
        filled.CopyFrom(request)
        filled.shooter_positions[:] = _flatten(shooter_positions)
        filled.target_positions[:] = _flatten(target_positions)
        if target_velocities is not None:
            filled.target_velocities[:] = _flatten(target_velocities)
        connection = self._connection
        try:
            response = connection.stub.InterceptVolley(
                filled, connection.timeout, connection.metadata
            )
        except grpc.RpcError as error:
            connection.call_ended(error.code())
            raise
        connection.call_ended(grpc.StatusCode.OK)
        return Volley(
            outcomes=np.array(response.outcomes, np.int32),
            launch_velocities=np.array(response.launch_velocities, np.float64).reshape(-1, 3),
            flight_times=np.array(response.flight_times, np.float64),
        )

    def close(self) -> None:
        self._connection.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _flatten(vectors: ArrayLike) -> list[float]:
    array = np.asarray(vectors, np.float64)
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise ValueError(f"expected the shape (shots, 3), and got {array.shape}")
    numbers: list[float] = array.ravel().tolist()
    return numbers
