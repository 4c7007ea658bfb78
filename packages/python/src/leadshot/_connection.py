"""The channel to a server, and what every call on it carries."""

import time

import grpc

from .v1.aim_pb2_grpc import AimServiceStub

# Seconds without an answer after which a failed call ends its channel. A new channel has this long
# to connect, however short the calls' timeout.
MAX_SILENCE = 1.0
UNANSWERED = (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.UNAVAILABLE)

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
        self._open()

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
