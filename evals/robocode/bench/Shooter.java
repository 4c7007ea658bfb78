package bench;

import java.util.HashMap;
import java.util.Map;
import robocode.AdvancedRobot;
import robocode.Bullet;
import robocode.BulletHitEvent;
import robocode.BulletMissedEvent;
import robocode.ScannedRobotEvent;

/** Stands still, and fires whenever its gun is cool and on its aim. */
public class Shooter extends AdvancedRobot {
  /** How long before the gun is cool it starts to aim, which gives it time to turn. */
  private static final int AIMING_TICKS = 3;

  /** Robocode makes a new robot for each round, and keeps its static fields for the battle. */
  private static Gun gun;

  private final Map<Bullet, Integer> aimedAt = new HashMap<>();
  private Life life;
  private boolean aimed;

  @Override
  public void run() {
    if (gun == null) {
      gun = Gun.named(System.getProperty("bench.gun"), System.getProperty("bench.opponent"));
    }
    life = new Life(getX(), getY());
    setAdjustRadarForGunTurn(true);
    while (true) {
      if (getRadarTurnRemaining() == 0) setTurnRadarRight(Double.POSITIVE_INFINITY);
      execute();
    }
  }

  @Override
  public void onScannedRobot(ScannedRobotEvent event) {
    if (life == null || getEnergy() == 0) return;
    double bearing = getHeadingRadians() + event.getBearingRadians();
    setTurnRadarRightRadians(2 * Field.wrap(bearing - getRadarHeadingRadians()));
    if (aimed && getGunHeat() == 0 && Math.abs(getGunTurnRemaining()) < 1e-6) {
      // The referee reads the claim from here.
      setDebugProperty("p", Double.toString(gun.probability()));
      aimedAt.put(setFireBullet(Gun.POWER), life.now());
      gun.fired(life, life.now(), getGunHeadingRadians(), null);
    }
    life.path.add(Field.step(life.gun, bearing, event.getDistance()));
    gun.see(life);
    aimed = Math.round(getGunHeat() / getGunCoolingRate()) <= AIMING_TICKS;
    setTurnGunRightRadians(Field.wrap((aimed ? gun.aim(life) : bearing) - getGunHeadingRadians()));
  }

  @Override
  public void onBulletHit(BulletHitEvent event) {
    report(event.getBullet(), true);
  }

  @Override
  public void onBulletMissed(BulletMissedEvent event) {
    report(event.getBullet(), false);
  }

  private void report(Bullet bullet, boolean hit) {
    Integer tick = aimedAt.get(bullet);
    if (tick != null) gun.fired(life, tick, bullet.getHeadingRadians(), hit);
  }
}
