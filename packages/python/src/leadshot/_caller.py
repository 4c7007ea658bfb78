"""One named world on the server: TickWorld's sequence, its retries, and opening it again."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable

import grpc

from ._connection import Connection, describe
from .v1 import aim_pb2 as pb

# Seconds to wait after a failure. The wait doubles with each one in a row.
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0
# Seconds without a call after which an empty one is due, so that the world does not time out.
KEEP_ALIVE = 1.0
# A call that is refused this often is given up, in case the game has since mended its changes.
MAX_REFUSALS = 5

LOSSES = (grpc.StatusCode.NOT_FOUND, grpc.StatusCode.FAILED_PRECONDITION)
REFUSALS = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED)
# A call that is too large has this trailer. One that a busy server sheds has only the same code.
NO_RETRY = "grpc-retry-pushback-ms"


class Caller:
    def __init__(self, connection: Connection, *on_emptied: Callable[[], None]) -> None:
        """Each of `on_emptied` is called when the next call will go to an empty world."""
        self._connection = connection
        self._on_emptied = on_emptied
        self._name = secrets.token_hex(16)
        self._sequence = 0
        self._unconfirmed: pb.InterceptStreamRequest | None = None
        self._call: grpc.Future[pb.TickWorldResponse] | None = None
        self._refusals = 0
        self._pause = 0.0
        self._resume_at = self._sent_at = self._opened_at = time.monotonic()

    @property
    def is_free(self) -> bool:
        return self._call is None and time.monotonic() >= self._resume_at

    @property
    def must_retry(self) -> bool:
        return self._unconfirmed is not None

    @property
    def is_due(self) -> bool:
        return self._sequence == 0 or time.monotonic() >= self._sent_at + KEEP_ALIVE

    def send(self, changes: pb.InterceptStreamRequest, once: pb.InterceptStreamRequest) -> None:
        """If the call fails, `changes` are repeated and `once` is not."""
        self._unconfirmed = changes
        self._sent_at = time.monotonic()
        if self._sequence == 0:
            self._opened_at = self._sent_at
        request = pb.TickWorldRequest(
            world=self._name, open=self._sequence == 0, sequence=self._sequence, tick=changes
        )
        request.tick.MergeFrom(once)
        self._call = self._start(request)

    def retry(self) -> None:
        """Repeats the failed call's changes. Its asks have been answered with the failure."""
        assert self._unconfirmed is not None
        self.send(self._unconfirmed, pb.InterceptStreamRequest())

    def poll(self) -> pb.InterceptStreamResponse | pb.RequestError | None:
        """Returns how the call in flight ended, or None if no call has just ended."""
        if self._call is None or not self._call.done():
            return None
        call, self._call = self._call, None
        # Raising it would make a reference cycle, which keeps a replaced channel open.
        error = call.exception()
        if isinstance(error, grpc.RpcError):
            self._connection.call_ended(error.code())
            self._recover(error)
            return describe(error)
        self._connection.call_ended(grpc.StatusCode.OK)
        self._sequence += 1
        self._unconfirmed, self._refusals, self._pause = None, 0, 0.0
        return call.result().tick

    def close(self) -> None:
        # Opening it afresh makes the sequence right, whatever became of the last call.
        call = self._start(pb.TickWorldRequest(world=self._name, open=True, close=True))

        def finish() -> None:
            with self._connection.channel, contextlib.suppress(grpc.RpcError):
                call.result()

        threading.Thread(target=finish, name="leadshot-close").start()

    def _start(self, request: pb.TickWorldRequest) -> "grpc.Future[pb.TickWorldResponse]":
        connection = self._connection
        metadata = (*connection.metadata, ("leadshot-world", self._name))
        return connection.stub.TickWorld.future(request, connection.timeout, metadata)

    def _recover(self, error: grpc.RpcError) -> None:
        if error.code() in LOSSES:
            # Another replica may hold an old copy under the old name.
            self._name = secrets.token_hex(16)
            # A balancer that ignores the name would otherwise cause a new world every other tick.
            self._resume_at = self._opened_at + LONGEST_PAUSE
            self._start_again()
            return
        self._pause = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)
        self._resume_at = time.monotonic() + self._pause
        incurable = any(trailer.key == NO_RETRY for trailer in error.trailing_metadata())
        if error.code() in REFUSALS and incurable:
            self._refusals += 1
            if self._refusals == MAX_REFUSALS:
                self._start_again()

    def _start_again(self) -> None:
        self._sequence, self._unconfirmed, self._refusals = 0, None, 0
        for callback in self._on_emptied:
            callback()
