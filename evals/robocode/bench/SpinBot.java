package bench;

/** Robocode's own sample, unarmed. */
public class SpinBot extends sample.SpinBot {
  /** Firing takes a turn, so this does too. */
  @Override
  public void fire(double power) {
    doNothing();
  }
}
