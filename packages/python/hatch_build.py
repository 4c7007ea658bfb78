"""Generates `leadshot.v1` from the proto whenever the wheel is built."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OUTPUTS = [
    "--python_out=src",
    "--pyi_out=src",
    "--grpc_python_out=src",
    "--mypy_grpc_out=quiet:src",
]


class GenerateMessages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has its own copy.
        proto = "proto" if Path(self.root, "proto").is_dir() else "../../proto"
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{proto}"]
        subprocess.run([*protoc, *OUTPUTS, "leadshot/v1/aim.proto"], cwd=self.root, check=True)
