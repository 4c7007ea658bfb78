package bench;

import java.awt.geom.Point2D;
import robocode.Rules;

/** A bullet whose direction is unknown, and which is therefore somewhere on a growing circle. */
record Wave(Point2D.Double origin, long fired, double speed, Situation situation) {
  /** How far the wave has still to go to the robot's centre. It is negative once past. */
  double gap(Pose pose) {
    return origin.distance(pose.position()) - (pose.tick() - fired) * speed;
  }

  /** Whether it gets to the robot's centre before the robot can move again. */
  boolean reaches(Pose pose) {
    return gap(pose) <= speed;
  }

  /** The GuessFactor of a point: 0 is head-on, 1 is as far on as it can get, and -1 as far back. */
  double factor(Point2D.Double point) {
    double offset = Field.wrap(Field.angle(origin, point) - situation.bearing());
    return situation.orbit() * offset / escapeAngle();
  }

  /** Half the width of a robot at `point`, in GuessFactors. A square is widest corner on. */
  double halfWidth(Point2D.Double point) {
    double range = origin.distance(point);
    double corner = (Math.abs(point.x - origin.x) + Math.abs(point.y - origin.y)) / range;
    return Field.HALF_ROBOT * corner / range / escapeAngle();
  }

  private double escapeAngle() {
    return Math.asin(Rules.MAX_VELOCITY / speed);
  }
}
