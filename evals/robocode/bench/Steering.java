package bench;

import java.awt.geom.Point2D;
import robocode.Rules;

/** One tick's order: travel along `course` at up to `speed`, in whichever gear turns least. */
record Steering(double course, double speed) {
  /** How far ahead it looks for a wall. A turn at full speed has a radius of 115. */
  private static final double LOOK_AHEAD = 140;

  private static final double SMOOTHING_STEP = 0.08;

  /**
   * Round `centre`, clockwise if `way` is +1, leaning outwards by the angle `retreat`, and bent
   * along any wall in the way (wall smoothing).
   */
  static Steering orbit(Pose pose, Point2D.Double centre, int way, double retreat, double speed) {
    double course = Field.angle(centre, pose.position()) + way * (Math.PI / 2 - retreat);
    for (double bent = 0; bent < 2 * Math.PI; bent += SMOOTHING_STEP) {
      Point2D.Double ahead = Field.step(pose.position(), course, LOOK_AHEAD);
      if (Field.clamp(ahead).equals(ahead)) break;
      course += way * SMOOTHING_STEP;
    }
    return new Steering(course, speed);
  }

  /** Straight to `goal`, braking in time to stop there. */
  static Steering towards(Pose pose, Point2D.Double goal) {
    double distance = pose.position().distance(goal);
    if (distance < 2) return new Steering(pose.heading(), 0);
    // Braking by 2 a tick from a speed v covers about v (v + 2) / 4.
    double speed = Math.min(Rules.MAX_VELOCITY, Math.sqrt(1 + 4 * distance) - 1);
    return new Steering(Field.angle(pose.position(), goal), speed);
  }

  /** +1 for forwards and -1 for backwards. */
  int gear(double heading) {
    return Math.cos(course - heading) >= 0 ? 1 : -1;
  }

  double turn(double heading) {
    double turn = course - heading;
    return turn - Math.PI * Math.rint(turn / Math.PI);
  }
}
