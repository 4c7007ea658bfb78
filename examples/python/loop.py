"""A game loop that fires round after round at four targets. It fails if a solved shot misses."""

import sys
import time
from collections import Counter

import game
from game import Launch, Target, Vec
from leadshot import World
from leadshot.v1 import aim_pb2 as pb
from settings import ADDRESS, DEADLINE

TICK = 1 / 60
ROUNDS = 20


def to_wire(v: Vec) -> pb.Vec3:
    return pb.Vec3(x=v.x, y=v.y, z=v.z)


def from_wire(v: pb.Vec3) -> Vec:
    return Vec(v.x, v.y, v.z)


def request(target: Target) -> pb.InterceptRequest:
    return pb.InterceptRequest(
        target=pb.Target(position=to_wire(target.position), velocity=to_wire(target.velocity)),
        projectile=pb.ProjectileSpec(
            speed=game.MUZZLE_SPEED, gravity=to_wire(game.GRAVITY), lifetime=game.LIFETIME
        ),
    )


def act(response: pb.InterceptResponse, target: Target) -> str:
    """Fires or holds fire, and says what came of it."""
    shot = response.shot
    match response.outcome:
        case pb.OUTCOME_HIT:
            launch = Launch(
                shot.launch_time, from_wire(shot.launch_position), from_wire(shot.launch_velocity)
            )
            return "hit" if game.hits(launch, target) else "miss"
        case pb.OUTCOME_BLOCKED:
            return f"blocked by {response.blocked_by}"
        case pb.OUTCOME_UNREACHABLE | pb.OUTCOME_EXPIRED:
            return "out of reach"
        case pb.OUTCOME_OUT_OF_TRAVERSE:
            return "out of traverse"
        case _:  # ITERATION_LIMIT, or an outcome newer than this game.
            return "undecided"


def fall_back(target: Target) -> str:
    return "fallback hit" if game.hits(game.linear_lead(target), target) else "fallback miss"


def play(world: World) -> int:
    boulder = pb.Sphere(center=to_wire(game.BOULDER_CENTER), radius=game.BOULDER_RADIUS)
    world.put_obstacle(pb.Obstacle(id="boulder", sphere=boulder))
    tally: Counter[str] = Counter()
    asked, now, launch_time = 0, 0.0, 0.0
    while tally.total() < ROUNDS * len(game.TARGETS):
        if tally.total() == asked:
            for name, target in game.TARGETS.items():
                world.ask(name, request(target.after(now)))
            asked += len(game.TARGETS)
        for answer in world.tick(now):
            target = game.TARGETS[answer.key]
            if answer.response:
                launch_time = answer.response.shot.launch_time
                tally[act(answer.response, target.after(answer.time))] += 1
            elif answer.error:
                print(f"{answer.key}: {answer.error.message}", file=sys.stderr)
                tally[fall_back(target.after(now))] += 1
        time.sleep(TICK)
        now += TICK

    for event, count in sorted(tally.items()):
        print(f"{event}: {count}")
    print(f"last launch time: {launch_time * 1e6:.0f} us")
    return 1 if tally["miss"] else 0


if __name__ == "__main__":
    with World(ADDRESS, timeout=DEADLINE) as world:
        sys.exit(play(world))
