"""The channel to a server, and what every call on it carries."""

import copy
import time
from collections.abc import Callable
from typing import TypeVar

import grpc

from ._errors import CLOSED, as_exception
from ._wire import find_fields
from .v1 import aim_pb2 as pb
from .v1.aim_pb2_grpc import AimServiceStub

T = TypeVar("T")

# Seconds without an answer after which a failed call ends its channel. A new channel has this long
# to connect, however short the calls' timeout.
MAX_SILENCE = 1.0
UNANSWERED = (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.UNAVAILABLE)
DETAILS = "grpc-status-details-bin"

OPTIONS = [
    # Otherwise a new channel would share the old one's connection.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    # The server's own default for --max-response-bytes.
    ("grpc.max_receive_message_length", 32 << 20),
]


class Connection:
    def __init__(
        self, address: str, token: str | None, ca_cert: bytes | None, timeout: float
    ) -> None:
        if not 0 < timeout <= 3600:
            raise ValueError("timeout must be above 0, and at most 3600 seconds")
        if token is not None and not (token.isascii() and token.isprintable()):
            raise ValueError("token must be printable ASCII, with no line break")
        self._target = address.removeprefix("https://").removeprefix("http://").removesuffix("/")
        uses_tls = ca_cert is not None or address.startswith("https://")
        self._credentials = grpc.ssl_channel_credentials(ca_cert) if uses_tls else None
        self.metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self.timeout = timeout
        self._closed = False
        self._open()

    def another(self) -> "Connection":
        """Returns one of its own to the same server."""
        if self._closed:
            raise ValueError(CLOSED)
        other = copy.copy(self)
        other._open()
        return other

    def call(self, method: bytes, request: bytes) -> bytes:
        if self._closed:
            raise ValueError(CLOSED)
        path = f"/leadshot.v1.AimService/{method.decode()}"
        send: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self.channel.unary_unary(path)
        try:
            reply = send(request, self.timeout, self.metadata)
        except grpc.RpcError as error:
            self.call_ended(error.code())
            raise as_exception(describe(error)) from error
        self.call_ended(grpc.StatusCode.OK)
        return reply

    def call_in_place(self, method: bytes, request: bytes, read: Callable[[memoryview], T]) -> T:
        return read(memoryview(self.call(method, request)))

    def close(self) -> None:
        self._closed = True
        self.channel.close()

    def call_ended(self, code: grpc.StatusCode) -> None:
        """Replaces a silent channel, since gRPC would keep its connection and its address."""
        if code not in UNANSWERED:
            self._heard_at = time.monotonic()
        elif time.monotonic() >= self._heard_at + MAX_SILENCE:
            # The old channel closes itself once no call holds it.
            self._open()

    def _open(self) -> None:
        if self._credentials:
            self.channel = grpc.secure_channel(self._target, self._credentials, OPTIONS)
        else:
            self.channel = grpc.insecure_channel(self._target, OPTIONS)
        self.stub = AimServiceStub(self.channel)
        self._heard_at = time.monotonic()


def describe(error: grpc.RpcError) -> pb.RequestError:
    described = pb.RequestError(code=error.code().value[0], message=error.details())
    status = next((t.value for t in error.trailing_metadata() or () if t.key == DETAILS), b"")
    # The path is google.rpc.Status.details, Any.value, BadRequest.field_violations and field.
    for detail in find_fields(memoryview(status if isinstance(status, bytes) else b""), 3):
        if any(bytes(url).endswith(b".BadRequest") for url in find_fields(detail, 1)):
            found = [detail]
            for number in (2, 1, 1):
                found = [inner for outer in found for inner in find_fields(outer, number)]
            described.field = b"".join(found[:1]).decode(errors="replace")
    return described
