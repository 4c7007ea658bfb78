"""Plays 20 games at once while the replicas are restarted, and checks every answer.

    play.py BALANCER

Each line of input names a replica that has been restarted and is back in service. It prints one
line when the games are under way, one when they have settled after each restart, and one at the
end of the input.
"""

import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from caller import Caller, connect
from game import TICK_SECONDS, CheckError

WORLDS = 20
RETRY_EVERY_TICKS = 7
SETTLE_TICKS = 10
SETTLE_TIMEOUT_SECONDS = 30
# Once when its replica leaves, and once more if its new name belongs to that replica.
MAX_LOSSES_PER_RESTART = 2


def play(caller: Caller, stop: threading.Event) -> None:
    while not stop.wait(TICK_SECONDS):
        caller.tick()
        if caller.game.tick % RETRY_EVERY_TICKS == 0:
            caller.send()


def settle(games: dict[Caller, Future[None]]) -> list[int]:
    """Waits for SETTLE_TICKS more of every game, and returns how often each has been lost."""
    goals = {caller: caller.game.tick + SETTLE_TICKS for caller in games}
    deadline = time.monotonic() + SETTLE_TIMEOUT_SECONDS
    while any(caller.game.tick <= goal for caller, goal in goals.items()):
        for game in games.values():
            if game.done():
                game.result()
        if time.monotonic() > deadline:
            raise CheckError("a game has stalled")
        time.sleep(TICK_SECONDS)
    return [len(caller.losses) for caller in games]


def follow_restarts(games: dict[Caller, Future[None]]) -> None:
    before = settle(games)
    if any(before):
        raise CheckError(f"worlds were lost {sum(before)} times with no restart")
    print(f"ok: {WORLDS} worlds tick, and none is lost", flush=True)

    for replica in map(str.strip, sys.stdin):
        after = settle(games)
        losses = Counter(now - then for now, then in zip(after, before, strict=True))
        if max(losses) > MAX_LOSSES_PER_RESTART:
            raise CheckError(f"restarting {replica} lost a world {max(losses)} times")
        print(
            f"ok: restarting {replica} spared {losses[0]} worlds,",
            f"and lost {losses[1]} once and {losses[2]} twice",
            flush=True,
        )
        before = after
    if not all(before):
        raise CheckError(f"{before.count(0)} worlds were never lost, so did not have to recover")


def main() -> None:
    callers = [Caller(f"game-{index}", connect(sys.argv[1])) for index in range(WORLDS)]
    stop = threading.Event()
    with ThreadPoolExecutor(WORLDS) as pool:
        games = {caller: pool.submit(play, caller, stop) for caller in callers}
        try:
            follow_restarts(games)
        finally:
            stop.set()
    for game in games.values():
        game.result()
    outcomes = sum((caller.outcomes for caller in callers), Counter[str]())
    print(
        f"ok: every world was lost and reopened, and all {outcomes.total()} answers were right:",
        f"{outcomes['OUTCOME_HIT']} hits and {outcomes['OUTCOME_BLOCKED']} blocked",
    )


if __name__ == "__main__":
    main()
