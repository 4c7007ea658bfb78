"""A game loop that asks for one batch of shots a tick. It fails if one of them misses."""

import sys
import time
from collections import Counter
from collections.abc import Sequence

import grpc

import world
from leadshot.v1 import aim_pb2 as pb
from leadshot.v1.aim_pb2_grpc import AimServiceStub
from service import DEADLINE, open_channel
from world import Launch, Target, Vec

TICK = 1 / 30
TICKS = 21


def to_wire(v: Vec) -> pb.Vec3:
    return pb.Vec3(x=v.x, y=v.y, z=v.z)


def from_wire(v: pb.Vec3) -> Vec:
    return Vec(v.x, v.y, v.z)


def batch(targets: Sequence[Target], delay: float) -> pb.InterceptBatchRequest:
    projectile = pb.ProjectileSpec(
        speed=world.MUZZLE_SPEED, gravity=to_wire(world.GRAVITY), lifetime=world.LIFETIME
    )
    boulder = pb.Sphere(center=to_wire(world.BOULDER_CENTER), radius=world.BOULDER_RADIUS)
    return pb.InterceptBatchRequest(
        surroundings=pb.Surroundings(obstacles=[pb.Obstacle(id="boulder", sphere=boulder)]),
        requests=[
            pb.InterceptRequest(
                shooter=pb.Shooter(delay=delay),
                target=pb.Target(position=to_wire(t.position), velocity=to_wire(t.velocity)),
                projectile=projectile,
            )
            for t in targets
        ],
    )


def act(result: pb.InterceptResult, target: Target) -> str:
    """Fires or holds fire, and says what came of it."""
    if result.HasField("error"):
        raise ValueError(f"leadshot refused a request: {result.error.message}")
    shot = result.response.shot
    match result.response.outcome:
        case pb.OUTCOME_HIT:
            launch = Launch(
                shot.launch_time, from_wire(shot.launch_position), from_wire(shot.launch_velocity)
            )
            return "hit" if world.hits(launch, target) else "miss"
        case pb.OUTCOME_BLOCKED:
            return f"blocked by {result.response.blocked_by}"
        case pb.OUTCOME_UNREACHABLE | pb.OUTCOME_EXPIRED:
            return "out of reach"
        case pb.OUTCOME_OUT_OF_TRAVERSE:
            return "out of traverse"
        case _:  # ITERATION_LIMIT, or an outcome newer than these stubs.
            return "undecided"


def fall_back(target: Target) -> str:
    return "fallback hit" if world.hits(world.linear_lead(target), target) else "fallback miss"


def main() -> int:
    tally: Counter[str] = Counter()
    round_trip = launch_time = 0.0
    with open_channel() as channel:
        stub = AimServiceStub(channel)
        for tick in range(TICKS):
            started = time.monotonic()
            # Nothing is in sight on the first tick.
            targets = [target.after(tick * TICK) for target in world.TARGETS] if tick > 0 else []
            try:
                results = stub.InterceptBatch(batch(targets, round_trip), timeout=DEADLINE).results
            except grpc.RpcError as error:
                print(f"tick {tick}: {error.code().name}", file=sys.stderr)
                tally.update(map(fall_back, targets))
            else:
                round_trip = time.monotonic() - started
                if results:
                    launch_time = results[0].response.shot.launch_time
                tally.update(map(act, results, targets))
            time.sleep(max(0, started + TICK - time.monotonic()))

    for event, count in sorted(tally.items()):
        print(f"{event}: {count}")
    print(f"last launch time: {launch_time * 1e6:.0f} us")
    return 1 if tally["miss"] else 0


if __name__ == "__main__":
    sys.exit(main())
