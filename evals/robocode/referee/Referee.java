package referee;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.BulletState;
import robocode.control.snapshot.IBulletSnapshot;
import robocode.control.snapshot.IDebugProperty;
import robocode.control.snapshot.IRobotSnapshot;
import robocode.control.snapshot.ITurnSnapshot;
import robocode.control.snapshot.RobotState;

/** Counts the first robot's shots from the engine's snapshots, whoever wrote that robot. */
final class Referee extends BattleAdaptor {
  private static final int FAULTS_SHOWN = 3;

  private final Recording recording;
  private final Tally tally = new Tally();

  /** This round's, by bullet id. */
  private final Map<Integer, Shot> shots = new TreeMap<>();

  private int battle = -1;
  private int round;
  private int skipped;
  private int faults;
  private double claimed;

  Referee(Recording recording) {
    this.recording = recording;
  }

  int faults() {
    return faults;
  }

  String summary() {
    return tally.summary() + " skipped=" + skipped + " faults=" + faults;
  }

  @Override
  public void onBattleStarted(BattleStartedEvent event) {
    battle++;
  }

  @Override
  public void onTurnEnded(TurnEndedEvent event) {
    ITurnSnapshot turn = event.getTurnSnapshot();
    IRobotSnapshot shooter = turn.getRobots()[0];
    IRobotSnapshot target = turn.getRobots()[1];
    round = turn.getRound();
    readConsole(shooter);
    readConsole(target);
    boolean live = target.getState() != RobotState.DEAD && target.getEnergy() > 0;
    if (live && shooter.getEnergy() > 0) {
      recording.addPosition(battle, round, turn.getTurn(), shooter, target);
    }
    for (IBulletSnapshot bullet : turn.getBullets()) {
      if (!counts(bullet)) continue;
      int id = bullet.getBulletId();
      if (live && !shots.containsKey(id)) {
        shots.put(id, new Shot(turn.getTurn(), shooter, target, claimed));
      }
      Shot shot = shots.get(id);
      if (shot != null && bullet.getState() == BulletState.HIT_VICTIM) {
        shot.hit = true;
        shot.settled = true;
      }
    }
    // A claim shows one turn before its bullet does, so it is read after the bullets.
    for (IDebugProperty property : shooter.getDebugProperties()) {
      if (property.getKey().equals("p")) claimed = Double.parseDouble(property.getValue());
    }
    for (Shot shot : shots.values()) {
      if (live && shot.hasPassed(target, turn.getTurn())) shot.settled = true;
    }
  }

  @Override
  public void onRoundEnded(RoundEndedEvent event) {
    List<Shot> settled = shots.values().stream().filter(shot -> shot.settled).toList();
    for (Shot shot : settled) recording.addShot(battle, round, shot);
    tally.addRound(settled);
    shots.clear();
  }

  @Override
  public void onBattleError(BattleErrorEvent event) {
    fault(event.getError());
  }

  private static boolean counts(IBulletSnapshot bullet) {
    return bullet.getOwnerIndex() == 0
        && !bullet.isExplosion()
        && Math.abs(bullet.getPower() - Shot.POWER) <= 1e-6;
  }

  /** Robocode reports skipped turns and a robot's exceptions only on that robot's console. */
  private void readConsole(IRobotSnapshot robot) {
    String text = robot.getOutputStreamSnapshot();
    if (text == null) return;
    if (text.contains("skipped turn")) skipped++;
    if (text.contains("Exception")) fault(text);
  }

  private void fault(String message) {
    if (faults++ < FAULTS_SHOWN) System.err.println(message);
  }
}
