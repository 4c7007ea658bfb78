package example;

import java.util.List;

/** The game: a gun at the origin, four targets and a boulder. It knows nothing of leadshot. */
final class World {
  record Vec(double x, double y, double z) {
    static final Vec ZERO = new Vec(0, 0, 0);

    Vec plus(Vec other, double factor) {
      return new Vec(x + other.x * factor, y + other.y * factor, z + other.z * factor);
    }

    double distance(Vec other) {
      return Math.hypot(Math.hypot(x - other.x, y - other.y), z - other.z);
    }
  }

  record Target(Vec position, Vec velocity) {
    Target after(double seconds) {
      return new Target(position.plus(velocity, seconds), velocity);
    }
  }

  record Launch(double delay, Vec position, Vec velocity) {}

  static final double MUZZLE_SPEED = 60;
  static final Vec GRAVITY = new Vec(0, -9.81, 0);
  static final double LIFETIME = 3;
  static final Vec BOULDER_CENTER = new Vec(-20, 0, 0);
  static final double BOULDER_RADIUS = 4;
  private static final double TARGET_RADIUS = 0.5;
  // Short enough that a projectile cannot skip over a target.
  private static final double FLIGHT_STEP = 1.0 / 240;

  static final List<Target> TARGETS =
      List.of(
          new Target(new Vec(40, 0, 0), new Vec(0, 0, 5)), // A runner.
          new Target(new Vec(30, 20, -10), new Vec(-4, 0, -8)), // A drone.
          new Target(new Vec(-30, 0, 0), Vec.ZERO), // Behind the boulder.
          new Target(new Vec(100, 50, 0), new Vec(90, 0, 0))); // A jet that outruns the shot.

  private World() {}

  /** Flies a projectile until it meets the target or the boulder, or expires. */
  static boolean hits(Launch launch, Target target) {
    for (double age = 0; age < LIFETIME; age += FLIGHT_STEP) {
      Vec position = launch.position().plus(launch.velocity(), age).plus(GRAVITY, age * age / 2);
      if (position.distance(BOULDER_CENTER) < BOULDER_RADIUS) {
        return false;
      }
      if (position.distance(target.after(launch.delay() + age).position()) < TARGET_RADIUS) {
        return true;
      }
    }
    return false;
  }

  /** The fallback: leads the target and allows for drop, blind to cover and range. */
  static Launch linearLead(Target target) {
    Vec aim = target.position();
    for (int pass = 0; pass < 3; pass++) {
      double time = aim.distance(Vec.ZERO) / MUZZLE_SPEED;
      aim = target.after(time).position().plus(GRAVITY, -time * time / 2);
    }
    return new Launch(0, Vec.ZERO, Vec.ZERO.plus(aim, MUZZLE_SPEED / aim.distance(Vec.ZERO)));
  }
}
