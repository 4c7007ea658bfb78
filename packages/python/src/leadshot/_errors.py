"""How a call fails, wherever it runs."""

from .v1 import aim_pb2 as pb

# gRPC's codes, since a game with no server does not import gRPC.
UNKNOWN, INVALID_ARGUMENT, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED = 2, 3, 4, 8

CLOSED = "the engine is closed"


class CallError(Exception):
    """A call failed or was refused. `code` is a gRPC status code, and `field` may be empty."""

    def __init__(self, code: int, message: str, field: str = "") -> None:
        super().__init__(code, message, field)
        self.code, self.message, self.field = code, message, field

    def __str__(self) -> str:
        return self.message


def as_exception(error: pb.RequestError) -> CallError:
    return CallError(error.code, error.message, error.field)
