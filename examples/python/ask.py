"""Answers each line of standard input, an InterceptRequest in JSON, with a line of JSON."""

import json
import sys
import time

from google.protobuf import json_format

from leadshot import World
from leadshot.v1.aim_pb2 import InterceptRequest
from settings import ADDRESS, DEADLINE


def main() -> None:
    with World(ADDRESS, timeout=DEADLINE) as world:
        for line in sys.stdin:
            world.ask("line", json_format.Parse(line, InterceptRequest()))
            # The game's clock stands still, so no delay is added.
            while not (answers := world.tick(0)):
                time.sleep(0.001)
            if response := answers[0].response:
                print(json_format.MessageToJson(response, indent=None))
            elif error := answers[0].error:
                print(json.dumps({"code": error.code, "message": error.message}))


if __name__ == "__main__":
    main()
