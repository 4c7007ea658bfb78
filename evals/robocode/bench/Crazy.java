package bench;

/** Robocode's own sample, unarmed. */
public class Crazy extends sample.Crazy {
  /** Firing takes a turn, so this does too. */
  @Override
  public void fire(double power) {
    doNothing();
  }
}
