package bench;

import java.awt.geom.Point2D;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON that both of leadshot's guns write and read. */
final class Messages {
  static final double TICKS_PER_SECOND = 30;

  /** Of the ball that stands for the square robot. */
  private static final double RADIUS = 20;

  private static final Pattern DIRECTION = Pattern.compile("\"direction\":\\s*(\\{[^}]*})");

  private Messages() {}

  /**
   * The fields of a request for one shot. The delay is half a tick: the gun turns for one tick, and
   * gets half of it back because bullets move before robots.
   */
  static String shot(Life life, String model, String history) {
    return ("'shooter':{'position':" + point(life.gun) + ",'delay':" + 0.5 / TICKS_PER_SECOND + "}")
        + (",'projectile':{'speed':" + Gun.SPEED * TICKS_PER_SECOND + "}")
        + (",'target':{'radius':" + RADIUS)
        + (",'history':{'up':{'z':1},'model':'" + model + "'," + history + "}}");
  }

  /** The walls stand back a little, so that the ball touches them where the robot does. */
  static String walls() {
    double back = RADIUS - Field.HALF_ROBOT;
    return "{'obstacles':["
        + (wall("x", -back, 1) + "," + wall("x", Field.WIDTH + back, -1) + ",")
        + (wall("y", -back, 1) + "," + wall("y", Field.HEIGHT + back, -1))
        + "]}";
  }

  static String point(Point2D.Double point) {
    return "{'x':" + point.x + ",'y':" + point.y + "}";
  }

  static double bearing(String answer) {
    Matcher direction = DIRECTION.matcher(answer);
    if (!direction.find()) throw new IllegalStateException(answer);
    return Math.atan2(number(direction.group(1), "x"), number(direction.group(1), "y"));
  }

  static double probability(String answer) {
    return number(answer, "hitProbability");
  }

  private static String wall(String axis, double at, int normal) {
    return "{'halfSpace':{'point':{'%s':%s},'normal':{'%s':%s}}}".formatted(axis, at, axis, normal);
  }

  /** Protobuf's JSON leaves out a number that is 0. */
  private static double number(String json, String key) {
    Matcher value = Pattern.compile("\"" + key + "\":\\s*([-+.0-9eE]+)").matcher(json);
    return value.find() ? Double.parseDouble(value.group(1)) : 0;
  }
}
