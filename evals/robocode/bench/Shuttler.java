package bench;

import java.awt.geom.Point2D;
import java.util.List;
import java.util.Random;
import robocode.Rules;

/**
 * A dodger that shuttles to and fro in legs of about one length, and draws a new length when it is
 * hit. It sometimes answers a shot by cutting its leg short, or by slowing until the next.
 */
public class Shuttler extends WaveWatcher {
  private static final double PREFERRED_RANGE = 400;

  // These are chances for each shot.
  private static final double CUT_SHORT = 0.25;
  private static final double SLOW_DOWN = 0.2;

  private final Random random = new Random();
  private int usualLeg = 24;
  private long legEnds;
  private double speed = Rules.MAX_VELOCITY;
  private int way = 1;

  @Override
  void onWaveFired(Wave wave) {
    if (random.nextDouble() < CUT_SHORT) legEnds = getTime() + random.nextInt(4);
    speed = random.nextDouble() < SLOW_DOWN ? Rules.MAX_VELOCITY / 2 : Rules.MAX_VELOCITY;
  }

  @Override
  void onWaveHit(Wave wave, double factor) {
    usualLeg = random.nextInt(14, 50);
  }

  @Override
  Steering steer(Pose pose, Point2D.Double gun, List<Wave> incoming) {
    if (pose.tick() >= legEnds) {
      way = -way;
      legEnds = pose.tick() + Math.round(usualLeg * random.nextDouble(0.7, 1.3));
    }
    double retreat = 1 - gun.distance(pose.position()) / PREFERRED_RANGE;
    return Steering.orbit(pose, gun, way, retreat, speed);
  }
}
