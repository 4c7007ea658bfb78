package bench;

import robocode.AdvancedRobot;

/** Checks the harness: one straight line, slow enough to last most of a round. */
public class Straight extends AdvancedRobot {
  @Override
  public void run() {
    double toCentre = Math.atan2(Field.WIDTH / 2 - getX(), Field.HEIGHT / 2 - getY());
    turnRightRadians(Field.wrap(toCentre - getHeadingRadians()));
    setMaxVelocity(3);
    ahead(1000);
  }
}
