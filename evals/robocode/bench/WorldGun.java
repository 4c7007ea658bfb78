package bench;

import static bench.Messages.TICKS_PER_SECOND;
import static bench.Messages.point;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Keeps one leadshot world for the battle, and tells it every position and every shot. */
final class WorldGun implements Gun {
  private static final int TICKS_BETWEEN_ROUNDS = 30;

  private final Connection connection = new Connection();
  private final String world = UUID.randomUUID().toString();
  private final String model;

  // These wait for the next call.
  private final List<String> observations = new ArrayList<>();
  private final List<String> shots = new ArrayList<>();
  private boolean newLife;

  /** The chance claimed for each of this round's shots, by the tick at which it was aimed. */
  private final Map<Integer, Double> claimed = new HashMap<>();

  // These are in ticks since the battle began, because a world's time never goes back.
  private int roundStart;
  private int clock;

  private long sequence;
  private double probability;

  WorldGun(String model) {
    this.model = model;
  }

  @Override
  public void see(Life life) {
    if (life.now() == 0) {
      // The last round's observations must be told before its track is forgotten.
      if (sequence > 0) tickWorld("");
      roundStart = clock + TICKS_BETWEEN_ROUNDS;
      newLife = true;
      claimed.clear();
    }
    clock = roundStart + life.now();
    observations.add(
        ("{'track':'enemy','learnAs':'enemy','time':" + clock / TICKS_PER_SECOND)
            + (",'position':" + point(life.at(life.now())))
            + (",'enemyPosition':" + point(life.gun) + "}"));
  }

  @Override
  public double aim(Life life) {
    String answer = tickWorld("{" + Messages.shot(life, model, "'track':'enemy'") + "}");
    probability = Messages.probability(answer);
    return Messages.bearing(answer);
  }

  @Override
  public void fired(Life life, int tick, double bearing, Boolean hit) {
    claimed.putIfAbsent(tick, probability);
    Point2D.Double velocity = Field.step(new Point2D.Double(), bearing, SPEED * TICKS_PER_SECOND);
    shots.add(
        ("{'track':'enemy','time':" + (roundStart + tick + 0.5) / TICKS_PER_SECOND)
            + (",'launchPosition':" + point(life.gun))
            + (",'launchVelocity':" + point(velocity))
            + (",'hitProbability':" + claimed.get(tick))
            + (hit == null ? "}" : ",'hit':" + hit + "}"));
  }

  @Override
  public double probability() {
    return probability;
  }

  private String tickWorld(String request) {
    boolean open = sequence == 0;
    String tick =
        (open ? "'surroundings':" + Messages.walls() + "," : "")
            + (newLife ? "'forget':['enemy']," : "")
            + ("'observations':" + observations + ",'fired':" + shots)
            + (",'requests':[" + request + "]");
    String header = "'world':'" + world + "','open':" + open + ",'sequence':" + sequence++;
    String answer = connection.post("TickWorld", "{" + header + ",'tick':{" + tick + "}}");
    if (answer.contains("\"errors\"")) throw new IllegalStateException(answer);
    newLife = false;
    observations.clear();
    shots.clear();
    return answer;
  }
}
