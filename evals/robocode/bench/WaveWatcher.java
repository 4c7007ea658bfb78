package bench;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import robocode.AdvancedRobot;
import robocode.HitByBulletEvent;
import robocode.Rules;
import robocode.ScannedRobotEvent;

/** An unarmed robot that sees each shot as a drop in the shooter's energy, and follows its wave. */
abstract class WaveWatcher extends AdvancedRobot {
  /** A wave this far past the robot's centre can no longer hit it. */
  private static final double CLEARANCE = 50;

  private final List<Pose> path = new ArrayList<>();

  /** Oldest first. */
  private final List<Wave> waves = new ArrayList<>();

  private double shooterEnergy = Double.NaN;

  /** Called at every tick, with the waves that it can still dodge, oldest first. */
  abstract Steering steer(Pose pose, Point2D.Double gun, List<Wave> incoming);

  void onWaveFired(Wave wave) {}

  /** Called for every wave, with the GuessFactor at which it found the robot. */
  void onWaveArrived(Wave wave, double factor) {}

  /** Called with the GuessFactor of the bullet. */
  void onWaveHit(Wave wave, double factor) {}

  @Override
  public void run() {
    setAdjustRadarForRobotTurn(true);
    while (true) turnRadarRight(Double.POSITIVE_INFINITY);
  }

  @Override
  public void onScannedRobot(ScannedRobotEvent event) {
    Pose pose = pose();
    double bearing = pose.heading() + event.getBearingRadians();
    setTurnRadarRightRadians(2 * Field.wrap(bearing - getRadarHeadingRadians()));
    Point2D.Double gun = Field.step(pose.position(), bearing, event.getDistance());
    detectShot(gun, event.getEnergy());
    for (Wave wave : waves) {
      if (wave.reaches(pose) && !wave.reaches(path.get(path.size() - 1))) {
        onWaveArrived(wave, wave.factor(pose.position()));
      }
    }
    path.add(pose);
    waves.removeIf(wave -> wave.gap(pose) < -CLEARANCE);

    Steering steering = steer(pose, gun, waves.stream().filter(w -> !w.reaches(pose)).toList());
    setTurnRightRadians(steering.turn(pose.heading()));
    setMaxVelocity(steering.speed());
    setAhead(steering.gear(pose.heading()) * Field.WIDTH);
  }

  @Override
  public void onHitByBullet(HitByBulletEvent event) {
    shooterEnergy += Rules.getBulletHitBonus(event.getPower());
    Pose pose = pose();
    Point2D.Double bullet = new Point2D.Double(event.getBullet().getX(), event.getBullet().getY());
    waves.stream()
        .min(Comparator.comparingDouble(wave -> Math.abs(wave.gap(pose))))
        .ifPresent(wave -> onWaveHit(wave, wave.factor(bullet)));
  }

  private Pose pose() {
    Point2D.Double position = new Point2D.Double(getX(), getY());
    return new Pose(getTime(), position, getHeadingRadians(), getVelocity());
  }

  private void detectShot(Point2D.Double gun, double energy) {
    double power = shooterEnergy - energy;
    shooterEnergy = energy;
    // Robocode drains 0.1 a tick from idle robots, which is not a shot.
    if (power > 0.11 && power < Rules.MAX_BULLET_POWER + 0.01 && path.size() >= 2) {
      // A shot that shows now was fired one tick ago, and aimed two ticks ago.
      Situation situation = Situation.of(path.subList(0, path.size() - 1), gun);
      Wave wave = new Wave(gun, getTime() - 1, Rules.getBulletSpeed(power), situation);
      waves.add(wave);
      onWaveFired(wave);
    }
  }
}
