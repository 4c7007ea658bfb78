package bench;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import robocode.Rules;

/**
 * A true wave surfer. At every tick it predicts where the next wave would find it if it went on,
 * stopped or went back, and takes the safest. Danger lies where bullets hit it in the most similar
 * situations (nearest neighbours).
 */
public class Surfer extends WaveWatcher {
  private static final double PREFERRED_RANGE = 500;
  private static final int NEIGHBOURS = 12;

  /** In the order of a situation's features. */
  private static final double[] FEATURE_WEIGHTS = {4, 1.5, 3, 3, 1, 1.5};

  /** How much less similar a hit seems for each later one, since a gun changes as it learns. */
  private static final double AGEING = 0.03;

  private record Hit(Situation situation, double factor, int serial) {}

  private record Neighbour(double factor, double weight) {}

  /** Static, so that it lasts the battle. */
  private static final List<Hit> hits = new ArrayList<>();

  private Wave surfed;
  private List<Neighbour> neighbours;
  private int way = 1;

  @Override
  void onWaveHit(Wave wave, double factor) {
    hits.add(new Hit(wave.situation(), factor, hits.size()));
    surfed = null;
  }

  @Override
  Steering steer(Pose pose, Point2D.Double gun, List<Wave> incoming) {
    if (incoming.isEmpty()) return orbit(pose, gun, way, Rules.MAX_VELOCITY);
    if (surfed != incoming.get(0)) {
      surfed = incoming.get(0);
      neighbours = nearestHits(surfed.situation());
    }
    double on = danger(pose, way, Rules.MAX_VELOCITY);
    double stop = danger(pose, way, 0);
    double back = danger(pose, -way, Rules.MAX_VELOCITY);
    if (stop < Math.min(on, back)) return orbit(pose, gun, way, 0);
    if (back < on) way = -way;
    return orbit(pose, gun, way, Rules.MAX_VELOCITY);
  }

  private static Steering orbit(Pose pose, Point2D.Double gun, int way, double speed) {
    double retreat = 1 - gun.distance(pose.position()) / PREFERRED_RANGE;
    return Steering.orbit(pose, gun, way, retreat, speed);
  }

  private static List<Neighbour> nearestHits(Situation situation) {
    // Until it has been hit, it fears a head-on shot.
    if (hits.isEmpty()) return List.of(new Neighbour(0, 1));
    return hits.stream()
        .map(hit -> new Neighbour(hit.factor, similarity(hit, situation)))
        .sorted(Comparator.comparingDouble(Neighbour::weight).reversed())
        .limit(NEIGHBOURS)
        .toList();
  }

  private static double similarity(Hit hit, Situation situation) {
    double squares = AGEING * (hits.size() - hit.serial);
    for (int i = 0; i < FEATURE_WEIGHTS.length; i++) {
      double gap = FEATURE_WEIGHTS[i] * (hit.situation.features()[i] - situation.features()[i]);
      squares += gap * gap;
    }
    return 1 / (0.5 + squares);
  }

  private double danger(Pose from, int way, double speed) {
    Pose pose = from;
    while (!surfed.reaches(pose)) pose = pose.after(orbit(pose, surfed.origin(), way, speed));
    double factor = surfed.factor(pose.position());
    double width = 1.5 * surfed.halfWidth(pose.position());
    double sum = 0;
    for (Neighbour neighbour : neighbours) {
      double miss = (factor - neighbour.factor) / width;
      sum += neighbour.weight / (1 + miss * miss);
    }
    // Dividing by the range keeps a wall from leading it in towards the gun.
    return sum / surfed.origin().distance(pose.position());
  }
}
