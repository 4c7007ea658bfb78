package bench;

import static bench.Situation.ACCELERATION;
import static bench.Situation.LATERAL_SPEED;
import static bench.Situation.RANGE;
import static bench.Situation.ROOM_AHEAD;
import static bench.Situation.ROOM_BEHIND;
import static bench.Situation.TIME_SINCE_REVERSAL;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rolling histograms of GuessFactors. It segments the situations in several ways at once, because
 * it cannot know which features the gun looks at.
 */
final class FactorHistograms {
  static final int BINS = 61;

  /** A little over 1, since a shot is aimed a tick before it flies. */
  private static final double WIDEST_FACTOR = 1.2;

  /** The standard deviation, in bins, by which each entry is spread. */
  private static final double SMOOTHING = 2;

  private static final int SLICES_PER_FEATURE = 3;

  private static final int[][] SEGMENTATIONS = {
    {},
    {LATERAL_SPEED, ACCELERATION},
    {LATERAL_SPEED, RANGE},
    {LATERAL_SPEED, ROOM_AHEAD, ROOM_BEHIND},
    {LATERAL_SPEED, TIME_SINCE_REVERSAL, ROOM_AHEAD},
    {LATERAL_SPEED, ACCELERATION, RANGE, ROOM_AHEAD},
    {LATERAL_SPEED, ACCELERATION, RANGE, ROOM_AHEAD, ROOM_BEHIND, TIME_SINCE_REVERSAL}
  };

  /** By segmentation and segment. */
  private final Map<List<Integer>, double[]> histograms = new HashMap<>();

  private final double decay;

  /** A histogram's old entries are multiplied by `decay` whenever it gets a new one. */
  FactorHistograms(double decay) {
    this.decay = decay;
  }

  /** Where a factor falls, on a scale on which bin i is centred on i. */
  static double bin(double factor) {
    return (factor / WIDEST_FACTOR + 1) / 2 * (BINS - 1);
  }

  void add(Situation situation, double factor) {
    for (int i = 0; i < SEGMENTATIONS.length; i++) {
      double[] histogram = histogram(i, situation);
      for (int bin = 0; bin < BINS; bin++) {
        double miss = (bin - bin(factor)) / SMOOTHING;
        histogram[bin] = decay * histogram[bin] + (1 - decay) * Math.exp(-miss * miss / 2);
      }
    }
  }

  /** Adds the situation's histograms to `sum`. Finer segmentations count for more. */
  void addTo(double[] sum, Situation situation, double weight) {
    for (int i = 0; i < SEGMENTATIONS.length; i++) {
      double[] histogram = histogram(i, situation);
      for (int bin = 0; bin < BINS; bin++) {
        sum[bin] += weight * (1 + SEGMENTATIONS[i].length) * histogram[bin];
      }
    }
  }

  private double[] histogram(int segmentation, Situation situation) {
    int segment = 0;
    for (int feature : SEGMENTATIONS[segmentation]) {
      int slice = (int) (situation.features()[feature] * SLICES_PER_FEATURE);
      segment = segment * SLICES_PER_FEATURE + Math.min(SLICES_PER_FEATURE - 1, slice);
    }
    return histograms.computeIfAbsent(List.of(segmentation, segment), key -> new double[BINS]);
  }
}
