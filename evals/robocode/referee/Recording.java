package referee;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Locale;
import robocode.control.snapshot.IRobotSnapshot;

/** Writes a pair's tracks and shots as CSV, if the property bench.out names a folder. */
final class Recording implements AutoCloseable {
  private static final double TICKS_PER_SECOND = 30;

  private final PrintWriter tracks;
  private final PrintWriter shots;

  Recording(String pair) throws IOException {
    tracks = open(pair + ".tracks.csv", "track,t,x,y,shooter_x,shooter_y,heat");
    shots = open(pair + ".shots.csv", "battle,round,tick,distance,probability,hit");
  }

  void addPosition(int battle, int round, int tick, IRobotSnapshot shooter, IRobotSnapshot target) {
    tracks.print(battle + "-" + round + "," + tick / TICKS_PER_SECOND);
    tracks.print("," + (float) target.getX() + "," + (float) target.getY());
    tracks.print("," + (float) shooter.getX() + "," + (float) shooter.getY());
    tracks.println("," + (float) shooter.getGunHeat());
  }

  void addShot(int battle, int round, Shot shot) {
    shots.print(battle + "," + round + "," + shot.tick);
    shots.printf(Locale.ROOT, ",%.0f,%.4f,%d%n", shot.distance, shot.probability, shot.hit ? 1 : 0);
  }

  @Override
  public void close() {
    tracks.close();
    shots.close();
  }

  private static PrintWriter open(String name, String header) throws IOException {
    String folder = System.getProperty("bench.out", "");
    PrintWriter out =
        folder.isEmpty()
            ? new PrintWriter(Writer.nullWriter())
            : new PrintWriter(new File(folder, name));
    out.println(header);
    return out;
  }
}
