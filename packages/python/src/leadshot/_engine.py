"""Calls that need no world, answered in this process or by a server."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self, overload

from ._native import Native
from .v1 import aim_pb2 as pb

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._connection import Connection
    from ._volleys import Volley

_read_response = pb.InterceptResponse.FromString


class Engine:
    """Answers in this process or, given an address, asks that server.

    Each call waits for its answer, and raises CallError if it fails. Any number of threads may
    use an Engine at once, and any number of Worlds may be opened on it.

    Args:
        address: `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities.
        token: Sent to a server as a bearer token.
        ca_cert: Use TLS, and trust only these PEM authorities.
        timeout: The deadline of each call to a server, in seconds.
        ceilings: In process only. `{"max_work": 50000}` stands for the server's `--max-work 50000`.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        ca_cert: bytes | None = None,
        timeout: float = 1.0,
        ceilings: Mapping[str, float] | None = None,
    ) -> None:
        self._transport: Native | Connection
        if not address:
            self._transport = Native(ceilings or {})
        elif ceilings:
            raise ValueError("ceilings are for an engine in process: a server has its own flags")
        else:
            from . import _connection

            self._transport = _connection.Connection(address, token, ca_cert, timeout)
        self._call = self._transport.call

    def load(self, file: str | os.PathLike[str], data: bytes | None = None) -> None:
        """Takes in a level or a model, which requests then name by the stem of `file`.

        It reads the file, unless `data` gives its bytes. In process only.
        """
        if not isinstance(self._transport, Native):
            raise ValueError("load is for an engine in process: a server has --levels and --models")
        data = Path(file).read_bytes() if data is None else bytes(data)
        self._transport.load(os.fspath(file), data)

    def intercept(self, request: pb.InterceptRequest) -> pb.InterceptResponse:
        return _read_response(self._call(b"Intercept", request.SerializeToString()))

    def intercept_batch(self, request: pb.InterceptBatchRequest) -> pb.InterceptBatchResponse:
        reply = self._call(b"InterceptBatch", request.SerializeToString())
        return pb.InterceptBatchResponse.FromString(reply)

    @overload
    def intercept_volley(
        self, request: pb.InterceptVolleyRequest
    ) -> pb.InterceptVolleyResponse: ...

    @overload
    def intercept_volley(
        self,
        request: pb.InterceptVolleyRequest,
        shooter_positions: "ArrayLike",
        target_positions: "ArrayLike",
        target_velocities: "ArrayLike | None" = None,
    ) -> "Volley": ...

    def intercept_volley(
        self,
        request: pb.InterceptVolleyRequest,
        shooter_positions: "ArrayLike | None" = None,
        target_positions: "ArrayLike | None" = None,
        target_velocities: "ArrayLike | None" = None,
    ) -> "pb.InterceptVolleyResponse | Volley":
        """Given arrays, which need the `numpy` extra, it returns arrays.

        Each has the shape (shots, 3), and `shooter_positions` may also be one vector for all.
        """
        if shooter_positions is None and target_positions is None and target_velocities is None:
            reply = self._call(b"InterceptVolley", request.SerializeToString())
            return pb.InterceptVolleyResponse.FromString(reply)
        from . import _volleys

        encoded = _volleys.encode(request, shooter_positions, target_positions, target_velocities)
        return self._transport.call_in_place(b"InterceptVolley", encoded, _volleys.decode)

    def select_target(self, request: pb.SelectTargetRequest) -> pb.SelectTargetResponse:
        reply = self._call(b"SelectTarget", request.SerializeToString())
        return pb.SelectTargetResponse.FromString(reply)

    def assign_targets(self, request: pb.AssignTargetsRequest) -> pb.AssignTargetsResponse:
        reply = self._call(b"AssignTargets", request.SerializeToString())
        return pb.AssignTargetsResponse.FromString(reply)

    def close(self) -> None:
        """Frees the engine, or ends its connection. Close its Worlds first."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
