"""An engine in this process: the C library, through ctypes."""

import ctypes
import functools
import json
import os
import sys
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_char, c_char_p, c_int32, c_size_t, c_void_p
from pathlib import Path
from typing import TypeVar

from ._errors import CLOSED, CallError, as_exception
from .v1 import aim_pb2 as pb

T = TypeVar("T")

FILE_NAMES = {"win32": "leadshot_c.dll", "darwin": "libleadshot_c.dylib"}
PROTOBUF = 0


class Bytes(ctypes.Structure):
    _fields_ = (("data", POINTER(c_char)), ("length", c_size_t))


@functools.cache
def _open_library() -> ctypes.CDLL:
    packaged = Path(__file__).with_name(FILE_NAMES.get(sys.platform, "libleadshot_c.so"))
    path = Path(os.environ.get("LEADSHOT_LIBRARY") or packaged).absolute()
    if not path.is_file():
        raise FileNotFoundError(
            f"to run in process, leadshot needs its C library, and there is none at {path}. "
            "Install from a checkout after `cargo build --release --workspace`, install a wheel "
            "that packages/release.sh has built, set LEADSHOT_LIBRARY to the library's path, or "
            "give a server's address"
        )
    library, output = ctypes.CDLL(str(path)), POINTER(Bytes)
    for function, result, arguments in (
        (library.leadshot_new_with, c_void_p, (c_char_p, output)),
        (library.leadshot_free, None, (c_void_p,)),
        (library.leadshot_call, c_int32, (c_void_p, c_char_p, c_int32, c_char_p, c_size_t, output)),
        (library.leadshot_load, c_int32, (c_void_p, c_char_p, c_char_p, c_size_t, output)),
        (library.leadshot_bytes_free, None, (Bytes,)),
    ):
        function.restype, function.argtypes = result, arguments
    return library


class Handle(c_void_p):
    """Each call holds a reference, so closing needs no lock and frees no engine that is in use."""

    free: Callable[["Handle"], None]

    def __del__(self) -> None:
        self.free(self)


class Native:
    def __init__(self, ceilings: Mapping[str, float]) -> None:
        library = _open_library()
        self._call, self._load = library.leadshot_call, library.leadshot_load
        self._free_bytes = library.leadshot_bytes_free
        error = Bytes()
        engine = library.leadshot_new_with(json.dumps(dict(ceilings)).encode(), error)
        if not engine:
            raise ValueError(self._take_text(error))
        handle = Handle(engine)
        handle.free = library.leadshot_free
        self._handle: Handle | None = handle

    @property
    def is_closed(self) -> bool:
        return self._handle is None

    def call(self, method: bytes, request: bytes) -> bytes:
        """This is every shot's path, so it calls no other Python function."""
        handle, reply = self._handle, Bytes()
        if handle is None:
            raise ValueError(CLOSED)
        try:
            status = self._call(handle, method, PROTOBUF, request, len(request), reply)
            data: bytes = reply.data[: reply.length]
        finally:
            self._free_bytes(reply)
        if status:
            raise as_exception(pb.RequestError.FromString(data))
        return data

    def call_in_place(self, method: bytes, request: bytes, read: Callable[[memoryview], T]) -> T:
        """Lends `read` the library's own bytes, of which it must keep no view."""
        handle, reply = self._handle, Bytes()
        if handle is None:
            raise ValueError(CLOSED)
        try:
            if self._call(handle, method, PROTOBUF, request, len(request), reply):
                raise as_exception(pb.RequestError.FromString(reply.data[: reply.length]))
            data = (c_char * reply.length).from_address(ctypes.addressof(reply.data.contents))
            return read(memoryview(data).cast("B"))
        finally:
            self._free_bytes(reply)

    def load(self, file_name: str, data: bytes) -> None:
        handle, error = self._handle, Bytes()
        if handle is None:
            raise ValueError(CLOSED)
        # C would take a zero for the name's end.
        name = file_name.replace("\0", "?").encode(errors="replace")
        if status := self._load(handle, name, data, len(data), error):
            raise CallError(status, self._take_text(error))

    def close(self) -> None:
        self._handle = None

    def _take_text(self, text: Bytes) -> str:
        data: bytes = text.data[: text.length]
        self._free_bytes(text)
        return data.decode()
