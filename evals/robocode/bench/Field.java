package bench;

import java.awt.geom.Point2D;

/** The battlefield's geometry. Angles are in radians, clockwise from +y, as Robocode's are. */
final class Field {
  static final double WIDTH = 800;
  static final double HEIGHT = 600;

  /** Half the side of a robot, which is a square that does not turn. */
  static final double HALF_ROBOT = 18;

  private Field() {}

  static double angle(Point2D.Double from, Point2D.Double to) {
    return Math.atan2(to.x - from.x, to.y - from.y);
  }

  /** The same angle, between -pi and pi. */
  static double wrap(double angle) {
    return Math.IEEEremainder(angle, 2 * Math.PI);
  }

  static Point2D.Double step(Point2D.Double from, double angle, double length) {
    return new Point2D.Double(from.x + Math.sin(angle) * length, from.y + Math.cos(angle) * length);
  }

  /** The nearest point at which a robot fits. */
  static Point2D.Double clamp(Point2D.Double point) {
    return new Point2D.Double(
        Math.max(HALF_ROBOT, Math.min(WIDTH - HALF_ROBOT, point.x)),
        Math.max(HALF_ROBOT, Math.min(HEIGHT - HALF_ROBOT, point.y)));
  }

  static boolean inside(Point2D.Double point) {
    return clamp(point).distance(point) < 1;
  }
}
