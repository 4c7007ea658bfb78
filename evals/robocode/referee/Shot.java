package referee;

import robocode.control.snapshot.IRobotSnapshot;

/** A bullet of the shooter's, as the referee follows it. */
final class Shot {
  static final double POWER = 2;
  private static final double SPEED = 14;

  final int tick;
  final double distance;

  /** The chance of a hit that the gun claimed. */
  final double probability;

  boolean hit;

  /** Whether it has hit or passed the target. If the target dies first, it is not counted. */
  boolean settled;

  private final double x;
  private final double y;

  Shot(int tick, IRobotSnapshot shooter, IRobotSnapshot target, double probability) {
    this.tick = tick;
    this.probability = probability;
    x = shooter.getX();
    y = shooter.getY();
    distance = Math.hypot(target.getX() - x, target.getY() - y);
  }

  boolean hasPassed(IRobotSnapshot target, int now) {
    return SPEED * (now - tick + 1) > Math.hypot(target.getX() - x, target.getY() - y);
  }
}
