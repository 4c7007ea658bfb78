package referee;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;

/** Runs every gun against every opponent, and prints a line for each pair. */
public final class Main {
  /** In ticks. It is short so that a round ends soon after the shooter's energy is spent. */
  private static final int INACTIVITY = 150;

  private static final double GUN_COOLING_RATE = 0.1;

  private Main() {}

  /** Arguments: Robocode's home, guns, opponents, rounds, battles. */
  public static void main(String[] args) throws IOException {
    RobocodeEngine.setLogMessagesEnabled(false);
    RobocodeEngine engine = new RobocodeEngine(new File(args[0]));
    int rounds = Integer.parseInt(args[3]);
    int battles = Integer.parseInt(args[4]);
    int faults = 0;
    for (String opponent : args[2].split(",")) {
      for (String gun : args[1].split(",")) {
        faults += measure(engine, gun, opponent, rounds, battles);
      }
    }
    System.exit(faults == 0 ? 0 : 1);
  }

  /** Returns how many exceptions the robots and the engine reported. */
  private static int measure(
      RobocodeEngine engine, String gun, String opponent, int rounds, int battles)
      throws IOException {
    // Robocode constructs the robots, so properties are the only way to tell them anything.
    System.setProperty("bench.gun", gun);
    System.setProperty("bench.opponent", opponent);
    RobotSpecification[] robots = {
      find(engine, gun.contains(".") ? gun : "bench.Shooter"), find(engine, opponent)
    };
    BattleSpecification battle =
        new BattleSpecification(
            rounds, INACTIVITY, GUN_COOLING_RATE, new BattlefieldSpecification(800, 600), robots);
    try (Recording recording = new Recording(gun + "@" + opponent)) {
      Referee referee = new Referee(recording);
      engine.addBattleListener(referee);
      for (int i = 0; i < battles; i++) {
        engine.runBattle(battle, true);
      }
      engine.removeBattleListener(referee);
      System.out.println(gun + " " + opponent + " " + referee.summary());
      return referee.faults();
    }
  }

  private static RobotSpecification find(RobocodeEngine engine, String name) {
    List<String> known = new ArrayList<>();
    for (RobotSpecification robot : engine.getLocalRepository()) {
      if (name.equals(robot.getClassName())) return robot;
      known.add(robot.getClassName());
    }
    System.err.println("no robot " + name + " among " + known);
    System.exit(2);
    return null;
  }
}
