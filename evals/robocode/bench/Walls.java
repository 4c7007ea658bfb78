package bench;

/** Robocode's own sample, unarmed. */
public class Walls extends sample.Walls {
  /** Firing takes a turn, so this does too. */
  @Override
  public void fire(double power) {
    doNothing();
  }
}
