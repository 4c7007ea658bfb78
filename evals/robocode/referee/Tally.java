package referee;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The hit rate of one gun against one opponent. */
final class Tally {
  private record Score(long hits, int shots) {}

  private final List<Score> rounds = new ArrayList<>();
  private double claimedHits;

  void addRound(List<Shot> shots) {
    rounds.add(new Score(shots.stream().filter(shot -> shot.hit).count(), shots.size()));
    for (Shot shot : shots) claimedHits += shot.probability;
  }

  /** The standard error takes rounds, not shots, as the independent trials. */
  String summary() {
    long hits = rounds.stream().mapToLong(Score::hits).sum();
    int shots = rounds.stream().mapToInt(Score::shots).sum();
    double rate = (double) hits / shots;
    double squares = 0;
    for (Score round : rounds) squares += Math.pow(round.hits - rate * round.shots, 2);
    double error = Math.sqrt(squares * rounds.size() / (rounds.size() - 1)) / shots;
    return String.format(
        Locale.ROOT,
        "hits=%d shots=%d rate=%.1f se=%.1f mean_p=%.1f",
        hits,
        shots,
        100 * rate,
        100 * error,
        100 * claimedHits / shots);
  }
}
