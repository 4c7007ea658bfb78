"""Drives the Python package's World for the tests. remote.py describes the exchange."""

import json
import re
import sys
import weakref
from base64 import b64decode, b64encode
from dataclasses import fields
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message import Message

from leadshot import Answer, CallError, Engine, World
from leadshot.v1 import aim_pb2 as pb

last_request = pb.InterceptRequest()


def open_world(address: str | Engine | None, options: dict[str, Any]) -> World:
    if address is None:
        return World()
    return World(
        address or Engine(),
        token=options.get("token"),
        ca_cert=options["caCert"].encode() if "caCert" in options else None,
        timeout=options.get("timeout", 1),
        level=options.get("level", ""),
        max_obstacles=options.get("maxObstacles", 10_000),
        max_tracks=options.get("maxTracks", 1000),
        max_memories=options.get("maxMemories", 128),
    )


def describe(answer: Answer) -> dict[str, object]:
    values = {field.name: getattr(answer, field.name) for field in fields(answer)}
    return {
        name: MessageToDict(value) if isinstance(value, Message) else value
        for name, value in values.items()
        if value is not None
    }


def call(world: World, command: list[Any]) -> dict[str, object]:
    match command:
        case ["putObstacle", obstacle]:
            world.put_obstacle(ParseDict(obstacle, pb.Obstacle()))
        case ["removeObstacle", obstacle_id]:
            world.remove_obstacle(obstacle_id)
        case ["observe", observation]:
            world.observe(ParseDict(observation, pb.Observation()))
        case ["forget", track]:
            world.forget(track)
        case ["reportFired", shot]:
            world.report_fired(ParseDict(shot, pb.FiredShot()))
        case ["ask", key, request]:
            last_request.Clear()
            world.ask(key, ParseDict(request, last_request))
        case ["lastRequest"]:
            return {"request": MessageToDict(last_request)}
        case ["save"]:
            world.save()
        case ["restore", name, data]:
            world.restore(name, b64decode(data))
        case ["memories"]:
            kept = world.memories().items()
            return {"memories": [[name, b64encode(data).decode()] for name, data in kept]}
        case ["close"]:
            world.close()
        case ["tick", now]:
            answers = [describe(answer) for answer in world.tick(now)]
            errors = [MessageToDict(error) for error in world.errors]
            return {
                "answers": answers,
                "errors": errors,
                "delay": world.delay,
                "isSaving": world.is_saving,
            }
    return {}


def call_engine(engine: Engine, method: str, request: dict[str, Any]) -> dict[str, object]:
    function = getattr(engine, re.sub(r"\B([A-Z])", r"_\1", method).lower())
    try:
        response = function(ParseDict(request, getattr(pb, f"{method}Request")()))
    except CallError as error:
        return {"error": {"code": error.code, "message": error.message, "field": error.field}}
    return {"response": MessageToDict(response)}


def drop_world_on_engine() -> dict[str, object]:
    engine = Engine()
    world, handle = World(engine), weakref.ref(vars(engine._transport)["_handle"])
    del engine
    world.tick(0)
    held = handle() is not None
    del world
    return {"held": held, "freed": handle() is None}


class Driver:
    engine: Engine

    def __init__(self) -> None:
        self.worlds = [open_world(*json.loads(input()))]

    def call(self, command: list[Any]) -> dict[str, object]:
        match command:
            case ["openEngine", address, options]:
                self.engine = Engine(address, **options)
            case ["openWorld", options]:
                self.worlds.append(open_world(self.engine, options))
            case ["dropWorld"]:
                self.worlds.pop()
            case ["dropWorldOnEngine"]:
                return drop_world_on_engine()
            case ["load", file, *data]:
                self.engine.load(file, *map(b64decode, data))
            case ["closeEngine"]:
                self.engine.close()
            case ["call", method, request]:
                return call_engine(self.engine, method, request)
        return call(self.worlds[-1], command)


def main() -> None:
    driver = Driver()
    for line in sys.stdin:
        try:
            reply = [driver.call(command) for command in json.loads(line)][-1]
        except (ValueError, CallError, OSError) as error:
            reply = {"raised": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
