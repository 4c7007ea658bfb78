package bench;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;

/** What a gun may know of one round: where it stands, and the target's position at each tick. */
final class Life {
  final Point2D.Double gun;
  final List<Point2D.Double> path = new ArrayList<>();

  Life(double x, double y) {
    gun = new Point2D.Double(x, y);
  }

  int now() {
    return path.size() - 1;
  }

  Point2D.Double at(int tick) {
    return path.get(Math.max(0, tick));
  }

  double speed(int tick) {
    return at(tick).distance(at(tick - 1));
  }

  double heading(int tick) {
    return Field.angle(at(tick - 1), at(tick));
  }

  double bearing(int tick) {
    return Field.angle(gun, at(tick));
  }

  double range(int tick) {
    return gun.distance(at(tick));
  }

  /** Whether a shot aimed `ticks` ago is at `point`. Bullets move first, hence the half tick. */
  boolean reached(Point2D.Double point, int ticks) {
    return (ticks - 0.5) * Gun.SPEED >= gun.distance(point) - Gun.SPEED / 2;
  }

  /** +1 if the target last moved clockwise about the gun, and otherwise -1. */
  int orbit(int tick) {
    for (int t = tick; t > 0; t--) {
      double turn = Field.wrap(bearing(t) - bearing(t - 1));
      if (Math.abs(turn) > 1e-5) return turn > 0 ? 1 : -1;
    }
    return 1;
  }
}
