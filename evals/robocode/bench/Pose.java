package bench;

import java.awt.geom.Point2D;
import robocode.Rules;

/** A robot's state at one tick. Its velocity is along its heading, and negative in reverse. */
record Pose(long tick, Point2D.Double position, double heading, double velocity) {
  /** The next tick's pose by Robocode's own rules, which players call precise prediction. */
  Pose after(Steering steering) {
    double limit = Rules.getTurnRateRadians(velocity);
    double newHeading = heading + Math.max(-limit, Math.min(limit, steering.turn(heading)));
    int gear = steering.gear(heading);
    double newVelocity = gear * accelerate(gear * velocity, steering.speed());
    Point2D.Double free = Field.step(position, newHeading, newVelocity);
    Point2D.Double stopped = Field.clamp(free);
    return new Pose(tick + 1, stopped, newHeading, stopped.equals(free) ? newVelocity : 0);
  }

  /** Its speed clockwise about `centre`. */
  double lateralVelocity(Point2D.Double centre) {
    return velocity * Math.sin(heading - Field.angle(centre, position));
  }

  private static double accelerate(double speed, double goal) {
    if (speed >= 0) {
      return Math.max(speed - Rules.DECELERATION, Math.min(goal, speed + Rules.ACCELERATION));
    }
    // A robot that is going the wrong way brakes, and accelerates for what is left of the tick.
    double braking = Math.min(1, -speed / Rules.DECELERATION);
    double gain = braking * Rules.DECELERATION + (1 - braking) * Rules.ACCELERATION;
    return Math.min(goal, speed + gain);
  }
}
