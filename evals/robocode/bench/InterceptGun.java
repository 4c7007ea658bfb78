package bench;

import java.util.StringJoiner;

/** Asks leadshot for each shot on its own, sending the target's recent history. */
final class InterceptGun implements Gun {
  private static final int HISTORY_TICKS = 300;

  private final Connection connection = new Connection();
  private final String model;
  private double probability;

  InterceptGun(String model) {
    this.model = model;
  }

  @Override
  public double aim(Life life) {
    String shot = Messages.shot(life, model, history(life));
    String answer =
        connection.post("Intercept", "{" + shot + ",'surroundings':" + Messages.walls() + "}");
    probability = Messages.probability(answer);
    return Messages.bearing(answer);
  }

  @Override
  public double probability() {
    return probability;
  }

  private static String history(Life life) {
    StringJoiner times = new StringJoiner(",");
    StringJoiner positions = new StringJoiner(",");
    for (int tick = Math.max(0, life.now() - HISTORY_TICKS); tick <= life.now(); tick++) {
      times.add(Double.toString(tick / Messages.TICKS_PER_SECOND));
      positions.add(life.at(tick).x + "," + life.at(tick).y + ",0");
    }
    return "'times':[" + times + "],'positions':[" + positions + "]";
  }
}
