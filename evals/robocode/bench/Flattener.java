package bench;

import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import robocode.Rules;

/**
 * A go-to surfer with a flattener. It picks the point at which to meet the next wave, weighing what
 * that leaves open for the wave after. It avoids both where it was hit and wherever earlier waves
 * found it, so that a gun which counts its visits finds no peak.
 */
public class Flattener extends WaveWatcher {
  private static final double PREFERRED_RANGE = 650;
  private static final double SECOND_WAVE_WEIGHT = 0.6;

  /** Hits have a weight of 1, because they show where the gun really aims. */
  private static final double VISIT_WEIGHT = 0.25;

  /** The danger of a bin that nothing is known about. It makes being narrow, and so far, count. */
  private static final double BASE_DANGER = 0.02;

  /** How many of the goals that are safest from the first wave are tried against the second. */
  private static final int GOALS_KEPT = 8;

  // These are static so that they last the battle.
  private static final FactorHistograms hits = new FactorHistograms(0.92);
  private static final FactorHistograms visits = new FactorHistograms(0.98);

  /** A wave, and the danger in each of its bins. */
  private record DangerMap(Wave wave, double[] bins) {
    static DangerMap of(Wave wave) {
      double[] bins = new double[FactorHistograms.BINS];
      Arrays.fill(bins, BASE_DANGER);
      hits.addTo(bins, wave.situation(), 1);
      visits.addTo(bins, wave.situation(), VISIT_WEIGHT);
      return new DangerMap(wave, bins);
    }

    /** The integral over the bins that a robot would cover, scaled up the closer that it is. */
    double at(Point2D.Double point) {
      double factor = wave.factor(point);
      double low = FactorHistograms.bin(factor - wave.halfWidth(point));
      double high = FactorHistograms.bin(factor + wave.halfWidth(point));
      double sum = 0;
      for (int bin = (int) Math.round(low); bin <= Math.round(high); bin++) {
        double covered = Math.min(high, bin + 0.5) - Math.max(low, bin - 0.5);
        sum += covered * bins[Math.max(0, Math.min(bins.length - 1, bin))];
      }
      return sum * PREFERRED_RANGE / wave.origin().distance(point);
    }
  }

  /** A goal, and the pose in which the first wave finds a robot that makes for it. */
  private record Plan(Point2D.Double goal, Pose arrival, double danger) {}

  private List<Wave> plannedFor = List.of();
  private Point2D.Double goal;

  @Override
  void onWaveArrived(Wave wave, double factor) {
    visits.add(wave.situation(), factor);
  }

  @Override
  void onWaveHit(Wave wave, double factor) {
    hits.add(wave.situation(), factor);
    plannedFor = List.of();
  }

  @Override
  Steering steer(Pose pose, Point2D.Double gun, List<Wave> incoming) {
    if (incoming.isEmpty()) return orbit(pose, gun, pose.lateralVelocity(gun) >= 0 ? 1 : -1);
    List<Wave> nearest = incoming.subList(0, Math.min(2, incoming.size()));
    if (!nearest.equals(plannedFor)) {
      goal = chooseGoal(pose, nearest);
      plannedFor = nearest;
    }
    return Steering.towards(pose, goal);
  }

  private static Point2D.Double chooseGoal(Pose pose, List<Wave> waves) {
    DangerMap first = DangerMap.of(waves.get(0));
    List<Plan> plans = new ArrayList<>();
    for (Point2D.Double goal : reachable(pose, first.wave)) {
      Pose arrival = pose;
      while (!first.wave.reaches(arrival)) arrival = arrival.after(Steering.towards(arrival, goal));
      plans.add(new Plan(goal, arrival, first.at(arrival.position())));
    }
    plans.sort(Comparator.comparingDouble(Plan::danger));
    if (waves.size() == 1) return plans.get(0).goal;

    DangerMap second = DangerMap.of(waves.get(1));
    return plans.stream()
        .limit(GOALS_KEPT)
        .map(plan -> withSecondWave(plan, second))
        .min(Comparator.comparingDouble(Plan::danger))
        .orElseThrow()
        .goal;
  }

  private static Plan withSecondWave(Plan plan, DangerMap second) {
    double least =
        reachable(plan.arrival, second.wave).stream().mapToDouble(second::at).min().orElseThrow();
    return new Plan(plan.goal, plan.arrival, plan.danger + SECOND_WAVE_WEIGHT * least);
  }

  /**
   * Points on its orbits either way round, up to where the wave would catch it. Each orbit ends a
   * braking distance further on, so that it can also meet the wave at full speed.
   */
  private static List<Point2D.Double> reachable(Pose from, Wave wave) {
    List<Point2D.Double> points = new ArrayList<>();
    for (int way : new int[] {1, -1}) {
      Pose pose = from;
      while (wave.gap(pose) > -wave.speed() || pose == from) {
        pose = pose.after(orbit(pose, wave.origin(), way));
        points.add(pose.position());
      }
    }
    return points;
  }

  private static Steering orbit(Pose pose, Point2D.Double gun, int way) {
    double retreat = Math.max(0, 0.8 * (1 - gun.distance(pose.position()) / PREFERRED_RANGE));
    return Steering.orbit(pose, gun, way, retreat, Rules.MAX_VELOCITY);
  }
}
