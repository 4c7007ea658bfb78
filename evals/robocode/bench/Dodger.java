package bench;

import java.awt.geom.Point2D;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import robocode.AdvancedRobot;
import robocode.HitByBulletEvent;
import robocode.ScannedRobotEvent;

/**
 * A small wave surfer. It sees a shot by the shooter's energy, and keeps off the angles at which it
 * was lately hit. It never stops, and predicts its own motion only roughly.
 */
public class Dodger extends AdvancedRobot {
  private static final int HITS_KEPT = 20;

  /** A shot that was or could have been fired, and how the dodger stood when it was aimed. */
  private record Threat(long fired, double bearing, int orbit) {
    double offset(double angle) {
      return orbit * Field.wrap(angle - bearing);
    }
  }

  /** The offsets of the battle's hits, latest first. It starts by fearing a head-on shot. */
  private static final Deque<Double> hits = new ArrayDeque<>(List.of(0.0));

  private final List<Threat> possible = new ArrayList<>();
  private final List<Threat> flying = new ArrayList<>();
  private Point2D.Double gun;
  private double shooterEnergy = 100;
  private int way = 1;

  @Override
  public void run() {
    setAdjustRadarForRobotTurn(true);
    while (true) turnRadarRight(Double.POSITIVE_INFINITY);
  }

  @Override
  public void onScannedRobot(ScannedRobotEvent event) {
    Point2D.Double here = new Point2D.Double(getX(), getY());
    double bearing = getHeadingRadians() + event.getBearingRadians();
    double range = event.getDistance();
    setTurnRadarRightRadians(2 * Field.wrap(bearing - getRadarHeadingRadians()));
    gun = Field.step(here, bearing, range);
    int orbit = getVelocity() * Math.sin(event.getBearingRadians()) >= 0 ? 1 : -1;
    possible.add(new Threat(getTime() + 1, bearing + Math.PI, orbit));
    // A shot that shows now was aimed two ticks ago.
    if (Math.abs(shooterEnergy - event.getEnergy() - Gun.POWER) < 0.01 && possible.size() > 2) {
      flying.add(possible.get(possible.size() - 3));
    }
    shooterEnergy = event.getEnergy();
    flying.removeIf(threat -> flown(threat) > range + 40);
    Threat next = flying.stream().filter(t -> flown(t) < range - 20).findFirst().orElse(null);
    if (next != null && danger(next, here, -way) < danger(next, here, way)) way = -way;
    double turn = Field.wrap(course(here, way) - getHeadingRadians());
    setTurnRightRadians(Math.IEEEremainder(turn, Math.PI));
    setAhead(Math.cos(turn) > 0 ? 100 : -100);
  }

  @Override
  public void onHitByBullet(HitByBulletEvent event) {
    shooterEnergy += 3 * event.getPower();
    if (gun == null) return;
    double range = gun.distance(getX(), getY());
    flying.stream()
        .min(Comparator.comparingDouble(threat -> Math.abs(flown(threat) - range)))
        .ifPresent(threat -> hits.addFirst(threat.offset(event.getHeadingRadians())));
    if (hits.size() > HITS_KEPT) hits.removeLast();
  }

  private double flown(Threat threat) {
    return (getTime() - threat.fired) * Gun.SPEED;
  }

  /** Round the shooter, drifting out to 450, and bent away from the walls. */
  private double course(Point2D.Double from, int way) {
    double retreat = Math.max(0, 450 - gun.distance(from)) / 500;
    double angle = Field.angle(gun, from) + way * (Math.PI / 2 - retreat);
    for (int i = 0; i < 60 && !Field.inside(Field.step(from, angle, 150)); i++) angle += way * 0.1;
    return angle;
  }

  /** How near to recent hits it will be when the shot arrives, if it goes that way round. */
  private double danger(Threat threat, Point2D.Double from, int way) {
    Point2D.Double at = from;
    double speed = getVelocity() * Math.cos(course(at, way) - getHeadingRadians());
    for (long t = getTime(); (t + 1 - threat.fired) * Gun.SPEED < gun.distance(at); t++) {
      speed = Math.min(8, speed + (speed < 0 ? 2 : 1));
      at = Field.step(at, course(at, way), speed);
    }
    double offset = threat.offset(Field.angle(gun, at));
    double sum = 0;
    double weight = 1;
    for (double hit : hits) {
      weight *= 0.85;
      sum += weight / (1 + Math.pow((offset - hit) / 0.06, 2));
    }
    return sum;
  }
}
