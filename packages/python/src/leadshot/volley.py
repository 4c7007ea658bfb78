"""Many shots of one weapon, from numpy arrays and back. It needs the `numpy` extra."""

from typing import Self

from numpy.typing import ArrayLike

from ._engine import Engine
from ._errors import CallError
from ._volleys import Volley
from .v1 import aim_pb2 as pb

__all__ = ["Volley", "VolleySolver"]


class VolleySolver:
    """Engine.intercept_volley on a server, with gRPC's own errors. It takes Engine's options."""

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        ca_cert: bytes | None = None,
        timeout: float = 1.0,
    ) -> None:
        self._engine = Engine(address, token=token, ca_cert=ca_cert, timeout=timeout)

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
        arrays = (shooter_positions, target_positions, target_velocities)
        try:
            return self._engine.intercept_volley(request, *arrays)
        except CallError as error:
            raise error.__cause__ or error from None

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
