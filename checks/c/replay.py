"""Usage: replay.py LIBRARY CALLS.jsonl

Fails unless the C library gives each call's status and reply, byte for byte.
"""

import ctypes
import json
import sys
from pathlib import Path

JSON = 1


class Bytes(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("length", ctypes.c_size_t))


def main() -> None:
    library, calls = ctypes.CDLL(sys.argv[1]), Path(sys.argv[2])
    library.leadshot_new.restype = ctypes.c_void_p
    engine, reply, count = ctypes.c_void_p(library.leadshot_new()), Bytes(), 0
    for call in map(json.loads, calls.read_text().splitlines()):
        if "load" in call:
            data = (calls.parent / call["load"]).read_bytes()
            size = ctypes.c_size_t(len(data))
            if library.leadshot_load(engine, call["load"].encode(), data, size, None):
                sys.exit(f"{call['load']} was not loaded")
            continue
        method, request = call["method"].encode(), call["request"].encode()
        size, out = ctypes.c_size_t(len(request)), ctypes.byref(reply)
        status = library.leadshot_call(engine, method, JSON, request, size, out)
        if (status, reply.data) != (call["status"], call["reply"].encode()):
            sys.exit(f"{call}\ngets {status}: {reply.data}")
        library.leadshot_bytes_free(reply)
        count += 1
    if count == 0:
        sys.exit("there were no calls")
    print(f"ok: {count} replies are the same through the C library")


if __name__ == "__main__":
    main()
