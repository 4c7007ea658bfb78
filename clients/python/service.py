"""The channel to leadshot, and the deadline of each call."""

import os

import grpc

ADDRESS = os.environ.get("LEADSHOT_SERVER", "127.0.0.1:50051")
DEADLINE = float(os.environ.get("LEADSHOT_TIMEOUT", "0.25"))


def open_channel() -> grpc.Channel:
    """Open one and keep it: it reconnects by itself."""
    # By default the wait between attempts to reconnect grows to two minutes.
    return grpc.insecure_channel(ADDRESS, [("grpc.max_reconnect_backoff_ms", 1000)])
