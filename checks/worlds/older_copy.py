"""Takes a world back to a replica that has an older copy of it.

    older_copy.py REPLICA OTHER_REPLICA

A balancer does this when it gives up on a replica during an `open`, sends the retry to another,
and then finds the first one healthy again.
"""

import sys

from caller import Caller, connect


def main() -> None:
    home, other = map(connect, sys.argv[1:])
    for missed in range(4):
        caller = Caller(f"missed-{missed}", home)
        caller.tick()
        caller.connection = other
        caller.send()
        for _ in range(missed):
            caller.tick()
        caller.connection = home
        caller.tick()
        caller.tick()
        expected = ["LOST_TICK"] if missed else []
        if caller.losses != expected:
            sys.exit(f"a copy that missed {missed} ticks gave {caller.losses}, not {expected}")
    print("ok: a copy that missed a tick is refused, and one that missed none goes on")


if __name__ == "__main__":
    main()
