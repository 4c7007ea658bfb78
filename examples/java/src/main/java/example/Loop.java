package example;

import example.World.Launch;
import example.World.Target;
import example.World.Vec;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import leadshot.v1.InterceptBatchRequest;
import leadshot.v1.InterceptRequest;
import leadshot.v1.InterceptResult;
import leadshot.v1.Obstacle;
import leadshot.v1.ProjectileSpec;
import leadshot.v1.Shot;
import leadshot.v1.Sphere;
import leadshot.v1.Vec3;

/** A game loop that asks for one batch of shots a tick. It fails if one of them misses. */
final class Loop {
  private static final double TICK = 1.0 / 30;
  private static final int TICKS = 21;

  private Loop() {}

  public static void main(String[] args) throws InterruptedException {
    Map<String, Integer> tally = new TreeMap<>();
    double roundTrip = 0;
    double launchTime = 0;
    try (Service service = new Service()) {
      for (int tick = 0; tick < TICKS; tick++) {
        long started = System.nanoTime();
        double now = tick * TICK;
        // Nothing is in sight on the first tick.
        List<Target> targets =
            tick == 0 ? List.of() : World.TARGETS.stream().map(target -> target.after(now)).toList();
        InterceptBatchRequest batch = batch(targets, roundTrip);
        try {
          List<InterceptResult> results = service.stub().interceptBatch(batch).getResultsList();
          roundTrip = (System.nanoTime() - started) / 1e9;
          if (!results.isEmpty()) {
            launchTime = results.get(0).getResponse().getShot().getLaunchTime();
          }
          for (int i = 0; i < targets.size(); i++) {
            tally.merge(act(results.get(i), targets.get(i)), 1, Integer::sum);
          }
        } catch (StatusRuntimeException error) {
          System.err.println("tick " + tick + ": " + error.getStatus().getCode());
          targets.forEach(target -> tally.merge(fallBack(target), 1, Integer::sum));
        }
        TimeUnit.NANOSECONDS.sleep(started + Math.round(TICK * 1e9) - System.nanoTime());
      }
    }

    tally.forEach((event, count) -> System.out.println(event + ": " + count));
    System.out.println("last launch time: " + Math.round(launchTime * 1e6) + " us");
    System.exit(tally.containsKey("miss") ? 1 : 0);
  }

  private static InterceptBatchRequest batch(List<Target> targets, double delay) {
    var projectile =
        ProjectileSpec.newBuilder()
            .setSpeed(World.MUZZLE_SPEED)
            .setGravity(toWire(World.GRAVITY))
            .setLifetime(World.LIFETIME);
    var boulder =
        Sphere.newBuilder().setCenter(toWire(World.BOULDER_CENTER)).setRadius(World.BOULDER_RADIUS);

    var batch = InterceptBatchRequest.newBuilder();
    batch
        .getSurroundingsBuilder()
        .addObstacles(Obstacle.newBuilder().setId("boulder").setSphere(boulder));
    for (Target target : targets) {
      InterceptRequest.Builder request = batch.addRequestsBuilder().setProjectile(projectile);
      request.getShooterBuilder().setDelay(delay);
      request
          .getTargetBuilder()
          .setPosition(toWire(target.position()))
          .setVelocity(toWire(target.velocity()));
    }
    return batch.build();
  }

  /** Fires or holds fire, and says what came of it. */
  private static String act(InterceptResult result, Target target) {
    if (result.hasError()) {
      throw new IllegalStateException(
          "leadshot refused a request: " + result.getError().getMessage());
    }
    return switch (result.getResponse().getOutcome()) {
      case OUTCOME_HIT -> World.hits(launch(result.getResponse().getShot()), target) ? "hit" : "miss";
      case OUTCOME_BLOCKED -> "blocked by " + result.getResponse().getBlockedBy();
      case OUTCOME_UNREACHABLE, OUTCOME_EXPIRED -> "out of reach";
      case OUTCOME_OUT_OF_TRAVERSE -> "out of traverse";
      default -> "undecided"; // ITERATION_LIMIT, or an outcome newer than these stubs.
    };
  }

  private static String fallBack(Target target) {
    return World.hits(World.linearLead(target), target) ? "fallback hit" : "fallback miss";
  }

  private static Launch launch(Shot shot) {
    return new Launch(
        shot.getLaunchTime(),
        fromWire(shot.getLaunchPosition()),
        fromWire(shot.getLaunchVelocity()));
  }

  private static Vec3 toWire(Vec v) {
    return Vec3.newBuilder().setX(v.x()).setY(v.y()).setZ(v.z()).build();
  }

  private static Vec fromWire(Vec3 v) {
    return new Vec(v.getX(), v.getY(), v.getZ());
  }
}
