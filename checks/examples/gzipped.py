"""Shows that clients which gzip their requests get the answers that a plain client gets."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from math import ceil

import grpc
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType
from google.protobuf.message import Message
from pyqwest import HTTPVersion, SyncClient, SyncHTTPTransport

from leadshot.v1 import aim_pb2 as pb
from leadshot.v1.aim_pb2_grpc import AimServiceStub
from settings import ADDRESS, DEADLINE

REQUESTS = [
    pb.InterceptRequest(
        target=pb.Target(position=pb.Vec3(x=40 + index), velocity=pb.Vec3(z=30)),
        projectile=pb.ProjectileSpec(speed=50),
    )
    for index in range(1000)
]
BATCH = pb.InterceptBatchRequest(requests=REQUESTS)
# grpcio sends a message as it is if gzip would not shrink it, so this stream has both kinds.
TICKS = [
    pb.InterceptStreamRequest(tick=tick, requests=REQUESTS[:count])
    for tick, count in enumerate([100, 1, 1000, 0, 100])
]


def grpcio_calls(
    stub: AimServiceStub, compression: grpc.Compression
) -> dict[str, Callable[[], object]]:
    return {
        "a small call": lambda: stub.Intercept(REQUESTS[0], DEADLINE, compression=compression),
        "a batch": lambda: stub.InterceptBatch(BATCH, DEADLINE, compression=compression),
        "a stream": lambda: list(
            stub.InterceptStream(iter(TICKS), DEADLINE, compression=compression)
        ),
    }


def connect_call(
    client: ConnectClientSync, name: str, request: Message, answer: type[Message]
) -> Message:
    method = MethodInfo(
        name=name,
        service_name="leadshot.v1.AimService",
        input=type(request),
        output=answer,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.UNARY,
    )
    return client.execute_unary(request=request, method=method, timeout_ms=ceil(DEADLINE * 1000))


def connect_calls(client: ConnectClientSync) -> dict[str, Callable[[], object]]:
    call = partial(connect_call, client)
    return {
        "a small call": lambda: call("Intercept", REQUESTS[0], pb.InterceptResponse),
        "a batch": lambda: call("InterceptBatch", BATCH, pb.InterceptBatchResponse),
    }


def connect_clients() -> Iterator[tuple[str, ConnectClientSync]]:
    """Each compresses because that is its default."""
    client = partial(ConnectClientSync, f"http://{ADDRESS}", codec=google_protobuf_binary_codec())
    http2 = SyncClient(SyncHTTPTransport(http_version=HTTPVersion.HTTP2))
    yield "Connect with protobuf", client()
    yield "Connect with JSON", client(codec=google_protobuf_json_codec())
    yield "gRPC-Web", client(protocol=ProtocolType.GRPC_WEB)
    yield "gRPC", client(protocol=ProtocolType.GRPC, http_client=http2)


def fault(call: Callable[[], object], expected: object) -> str | None:
    try:
        return None if call() == expected else "the answer differs"
    except grpc.RpcError as error:
        return f"{error.code().name}: {error.details()}"
    except ConnectError as error:
        return f"{error.code.name}: {error.message}"


def main() -> int:
    status = 0
    with grpc.insecure_channel(ADDRESS) as channel:
        stub = AimServiceStub(channel)
        plain = grpcio_calls(stub, grpc.Compression.NoCompression)
        expected = {kind: call() for kind, call in plain.items()}
        clients = {"grpcio": grpcio_calls(stub, grpc.Compression.Gzip)}
        for protocol, client in connect_clients():
            clients[f"connectrpc on {protocol}"] = connect_calls(client)

        for name, calls in clients.items():
            for kind, call in calls.items():
                if reason := fault(call, expected[kind]):
                    print(f"{name} gzips {kind}, and fails: {reason}", file=sys.stderr)
                    status = 1
                else:
                    print(f"ok: {name} gzips {kind}")
    return status


if __name__ == "__main__":
    sys.exit(main())
