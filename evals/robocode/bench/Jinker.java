package bench;

import java.awt.geom.Point2D;
import java.util.List;
import java.util.Random;
import robocode.Rules;

/**
 * A dodger that does not surf, and keeps no statistics. It alternates between stop-and-go, in which
 * it hops at each shot and is still again when the next is aimed, and runs with random reversals
 * and speeds. It changes over when it is hit, and now and then unprompted.
 */
public class Jinker extends WaveWatcher {
  private static final double PREFERRED_RANGE = 450;

  // These are chances for each shot.
  private static final double CHANGE_OVER = 0.1;
  private static final double HOP_BACK = 0.2;

  // These are chances for each tick of a run.
  private static final double REVERSE = 0.04;
  private static final double CHANGE_SPEED = 0.08;

  /** A wall that bends its course this close to the gun's bearing turns it round. */
  private static final double STEEPEST_DIVE = Math.PI / 4;

  private final Random random = new Random();
  private boolean hopping = true;
  private long hopEnds;
  private double runSpeed = Rules.MAX_VELOCITY;
  private int way = 1;

  @Override
  void onWaveFired(Wave wave) {
    if (random.nextDouble() < CHANGE_OVER) hopping = !hopping;
    if (hopping && random.nextDouble() < HOP_BACK) way = -way;
    // With up to 4 ticks of braking, a hop is over within the 14 between shots.
    hopEnds = getTime() + random.nextInt(5, 9);
  }

  @Override
  void onWaveHit(Wave wave, double factor) {
    hopping = !hopping;
  }

  @Override
  Steering steer(Pose pose, Point2D.Double gun, List<Wave> incoming) {
    double speed = pose.tick() < hopEnds ? Rules.MAX_VELOCITY : 0;
    if (!hopping || incoming.isEmpty()) {
      if (random.nextDouble() < REVERSE) way = -way;
      if (random.nextDouble() < CHANGE_SPEED) {
        runSpeed = Math.min(Rules.MAX_VELOCITY, random.nextDouble(2, 16));
      }
      speed = runSpeed;
    }
    double retreat = 1 - gun.distance(pose.position()) / PREFERRED_RANGE;
    Steering on = Steering.orbit(pose, gun, way, retreat, speed);
    Steering back = Steering.orbit(pose, gun, -way, retreat, speed);
    double toGun = Field.angle(pose.position(), gun);
    if (!dives(on, toGun) || dives(back, toGun)) return on;
    way = -way;
    return back;
  }

  private static boolean dives(Steering steering, double toGun) {
    return Math.abs(Field.wrap(steering.course() - toGun)) < STEEPEST_DIVE;
  }
}
