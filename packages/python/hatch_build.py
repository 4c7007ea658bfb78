"""Generates `leadshot.v1` from the proto whenever the wheel is built.

The wheel holds the C library that LEADSHOT_LIBRARY names, or else the checkout's release build if
there is one, and is then tagged for its platform. Cargo is never run from here, because that would
take minutes, and a server's client has no use for it.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OUTPUTS = [
    "--python_out=src",
    "--pyi_out=src",
    "--grpc_python_out=src",
    "--mypy_grpc_out=quiet:src",
]
FILE_NAMES = {".so": "libleadshot_c.so", ".dll": "leadshot_c.dll", ".dylib": "libleadshot_c.dylib"}
HOST_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
# By the number of the machine in an ELF or a PE header.
LINUX_MACHINES = {62: "x86_64", 183: "aarch64"}
WINDOWS_MACHINES = {0x8664: "amd64", 0xAA64: "arm64"}


def platform_tag(library: bytes) -> str:
    """Reads it from the library, which may have been built for another machine."""

    def number(at: int) -> int:
        return int.from_bytes(library[at : at + 2], "little")

    if library.startswith(b"\x7fELF") and (machine := LINUX_MACHINES.get(number(18))):
        # These are the versions of the symbols that it needs. Rust itself needs 2.17.
        minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", library)]
        return f"manylinux_2_{max(17, *minors)}_{machine}" if minors else f"linux_{machine}"
    if library.startswith(b"MZ") and (machine := WINDOWS_MACHINES.get(number(number(60) + 4))):
        return f"win_{machine}"
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


class Build(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has its own copy.
        in_checkout = not Path(self.root, "proto").is_dir()
        proto = "../../proto" if in_checkout else "proto"
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{proto}"]
        subprocess.run([*protoc, *OUTPUTS, "leadshot/v1/aim.proto"], cwd=self.root, check=True)

        path = os.environ.get("LEADSHOT_LIBRARY")
        built = Path(self.root, "../../target/release", FILE_NAMES[HOST_SUFFIX]).resolve()
        if not path and in_checkout and built.is_file():
            path = str(built)
        if path:
            library = Path(path)
            if not (library.is_absolute() and library.is_file() and library.suffix in FILE_NAMES):
                raise ValueError(f"LEADSHOT_LIBRARY is not a shared library's full path: {path}")
            build_data["force_include"][path] = f"leadshot/{FILE_NAMES[library.suffix]}"
            build_data["tag"] = f"py3-none-{platform_tag(library.read_bytes())}"
            build_data["pure_python"] = False
