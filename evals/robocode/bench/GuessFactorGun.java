package bench;

import java.util.ArrayList;
import java.util.List;

/**
 * Counts where the target was when each tick's imaginary shot got to it, and aims at the commonest
 * angle. The counts are segmented by range, lateral speed, acceleration and room to the wall.
 */
final class GuessFactorGun implements Gun {
  /** How many bins lie on each side of the head-on one. */
  private static final int SIDE = 15;

  private record VirtualShot(int tick, double bearing, double binWidth, double[] counts) {}

  private final double[][][][][] counts = new double[4][3][3][3][2 * SIDE + 1];
  private final List<VirtualShot> flying = new ArrayList<>();
  private VirtualShot latest;

  @Override
  public void see(Life life) {
    int now = life.now();
    if (now == 0) flying.clear();
    flying.removeIf(shot -> countIfArrived(shot, life));
    double escape = life.orbit(now) * ESCAPE;
    latest = new VirtualShot(now, life.bearing(now), escape / SIDE, segment(life, escape));
    flying.add(latest);
  }

  @Override
  public double aim(Life life) {
    int best = SIDE;
    for (int bin = 0; bin < latest.counts.length; bin++) {
      if (latest.counts[bin] > latest.counts[best]) best = bin;
    }
    return latest.bearing + (best - SIDE) * latest.binWidth;
  }

  private static boolean countIfArrived(VirtualShot shot, Life life) {
    int now = life.now();
    if (!life.reached(life.at(now), now - shot.tick)) return false;
    double at = SIDE + Field.wrap(life.bearing(now) - shot.bearing) / shot.binWidth;
    for (int bin = 0; bin < shot.counts.length; bin++) {
      shot.counts[bin] += 1 / (1 + (bin - at) * (bin - at));
    }
    return true;
  }

  private double[] segment(Life life, double escape) {
    int now = life.now();
    double lateral = Math.abs(life.speed(now) * Math.sin(life.heading(now) - life.bearing(now)));
    double gain = life.speed(now) - life.speed(now - 1);
    int range = Math.min(3, (int) (life.range(now) / 180));
    int speed = lateral < 2 ? 0 : lateral < 6 ? 1 : 2;
    int acceleration = gain < -0.1 ? 0 : gain > 0.1 ? 2 : 1;
    int room = !canOrbit(life, escape * 0.4) ? 0 : !canOrbit(life, escape * 0.9) ? 1 : 2;
    return counts[range][speed][acceleration][room];
  }

  private static boolean canOrbit(Life life, double angle) {
    int now = life.now();
    return Field.inside(Field.step(life.gun, life.bearing(now) + angle, life.range(now)));
  }
}
