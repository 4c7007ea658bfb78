"""A proxy on loopback that notes each TickWorld call, so that a test can see what a World sends."""

import contextlib
import json
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from google.protobuf.json_format import Parse

from leadshot.v1 import aim_pb2 as pb
from server import PATIENCE

SERVICE = "leadshot.v1.AimService"


class Tap:
    """It connects anew for each call, so the server may restart between two."""

    def __init__(self, server: str) -> None:
        self.address = ""
        self.calls: list[pb.TickWorldRequest] = []
        self._server = server

    @property
    def ticks(self) -> list[pb.InterceptStreamRequest]:
        return [call.tick for call in self.calls]

    @property
    def last_request(self) -> pb.InterceptRequest:
        return [request for tick in self.ticks for request in tick.requests][-1]

    @contextlib.contextmanager
    def serving_grpc(self) -> Iterator[None]:
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "TickWorld": grpc.unary_unary_rpc_method_handler(self._forward_grpc)
        }
        with ThreadPoolExecutor(2) as pool:
            proxy = grpc.server(pool, [grpc.method_handlers_generic_handler(SERVICE, methods)])
            self.address = f"127.0.0.1:{proxy.add_insecure_port('127.0.0.1:0')}"
            proxy.start()
            try:
                yield
            finally:
                proxy.stop(None).wait()

    @contextlib.contextmanager
    def serving_json(self) -> Iterator[None]:
        forward = self._forward_json

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self) -> None:
                status, body = forward(self.rfile.read(int(self.headers["content-length"])))
                self.send_response_only(status)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
            self.address = f"127.0.0.1:{proxy.server_port}"
            threading.Thread(target=proxy.serve_forever, args=[0.02]).start()
            try:
                yield
            finally:
                proxy.shutdown()

    def _forward_grpc(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        self.calls.append(pb.TickWorldRequest.FromString(request))
        options = [("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(self._server, options) as channel:
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes]
            call = channel.unary_unary(f"/{SERVICE}/TickWorld")
            try:
                response = call(request, PATIENCE)
            except grpc.RpcError as error:
                context.abort(error.code(), error.details() or "")
        return response

    def _forward_json(self, request: bytes) -> tuple[int, bytes]:
        self.calls.append(Parse(request, pb.TickWorldRequest()))
        headers = {"content-type": "application/json"}
        with contextlib.closing(HTTPConnection(self._server, timeout=PATIENCE)) as server:
            try:
                server.request("POST", f"/{SERVICE}/TickWorld", request, headers)
                response = server.getresponse()
                # A World must not rely on the server's order of fields, or on its spacing.
                return response.status, json.dumps(json.load(response), sort_keys=True).encode()
            except ConnectionError:
                return 502, b"no server"
