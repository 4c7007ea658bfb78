"""Tells a game where to aim, from an engine in this process or from a leadshot server."""

from ._asks import Answer
from ._engine import Engine
from ._errors import CallError
from ._world import World

__all__ = ["Answer", "CallError", "Engine", "World"]
