package bench;

/** A way to aim. One object lasts a whole battle, so a gun may learn across rounds. */
interface Gun {
  double POWER = 2;

  /** Of a bullet of that power, for each tick. */
  double SPEED = 14;

  /** The widest angle that a target can cover while a bullet flies to it. */
  double ESCAPE = Math.asin(8 / SPEED);

  /** Called at every tick. */
  default void see(Life life) {}

  /** The bearing for a shot that is fired at the next tick. */
  double aim(Life life);

  /** Called on firing the shot aimed at `tick`, with a null `hit`, and again once that is known. */
  default void fired(Life life, int tick, double bearing, Boolean hit) {}

  /** The chance of a hit that the last aim claimed. */
  default double probability() {
    return 0;
  }

  static Gun named(String name, String opponent) {
    String model = opponent.replace('.', '_');
    return switch (name) {
      case "head-on" -> ClassicAims::headOn;
      case "random" -> ClassicAims::random;
      case "linear" -> ClassicAims::linear;
      case "circular" -> ClassicAims::circular;
      case "guessfactor" -> new GuessFactorGun();
      case "leadshot" -> new InterceptGun("");
      case "leadshot-model" -> new InterceptGun(model);
      case "leadshot-world" -> new WorldGun("");
      case "leadshot-world-model" -> new WorldGun(model);
      default -> throw new IllegalArgumentException("no such gun: " + name);
    };
  }
}
