package bench;

import java.awt.geom.Point2D;

/** The guns that learn nothing. */
final class ClassicAims {
  private ClassicAims() {}

  static double headOn(Life life) {
    return life.bearing(life.now());
  }

  static double random(Life life) {
    return headOn(life) + Gun.ESCAPE * (2 * Math.random() - 1);
  }

  static double linear(Life life) {
    return lead(life, 0);
  }

  static double circular(Life life) {
    int now = life.now();
    if (life.speed(now) < 0.01 || life.speed(now - 1) < 0.01) return linear(life);
    // Modulo pi, because a reversal is not a turn.
    return lead(life, Math.IEEEremainder(life.heading(now) - life.heading(now - 1), Math.PI));
  }

  /** Steps the target forward until the shot or a wall gets to it. */
  private static double lead(Life life, double turnRate) {
    int now = life.now();
    Point2D.Double target = life.at(now);
    for (int ticks = 0; !life.reached(target, ticks) && Field.inside(target); ticks++) {
      target = Field.step(target, life.heading(now) + (ticks + 1) * turnRate, life.speed(now));
    }
    return Field.angle(life.gun, Field.clamp(target));
  }
}
