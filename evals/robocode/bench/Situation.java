package bench;

import java.awt.geom.Point2D;
import java.util.List;
import robocode.Rules;

/**
 * What the shooter could see of a robot as it aimed: the bearing, the way round that the robot was
 * going (+1 for clockwise), and the features that guns commonly learn from, each from 0 to 1.
 */
record Situation(double bearing, int orbit, double[] features) {
  static final int LATERAL_SPEED = 0;
  static final int ACCELERATION = 1;
  static final int RANGE = 2;
  static final int ROOM_AHEAD = 3;
  static final int ROOM_BEHIND = 4;
  static final int TIME_SINCE_REVERSAL = 5;

  /** At the last pose of `path`. */
  static Situation of(List<Pose> path, Point2D.Double gun) {
    int last = path.size() - 1;
    Pose pose = path.get(last);
    int moved = last;
    while (moved > 0 && Math.abs(path.get(moved).lateralVelocity(gun)) < 0.01) moved--;
    int orbit = path.get(moved).lateralVelocity(gun) >= 0 ? 1 : -1;
    int reversed = moved;
    while (reversed > 0 && orbit * path.get(reversed).lateralVelocity(gun) > -0.01) reversed--;
    double gain = Math.abs(pose.velocity()) - Math.abs(path.get(Math.max(0, last - 1)).velocity());
    double bearing = Field.angle(gun, pose.position());
    double range = gun.distance(pose.position());
    double[] features = {
      Math.abs(pose.lateralVelocity(gun)) / Rules.MAX_VELOCITY,
      gain < -0.1 ? 0 : gain > 0.1 ? 1 : 0.5,
      Math.min(1, range / 720),
      room(gun, bearing, range, orbit),
      room(gun, bearing, range, -orbit),
      1 - 1 / (1 + (last - reversed) / 20.0)
    };
    return new Situation(bearing, orbit, features);
  }

  /** The fraction of the escape angle that it can orbit before it meets a wall. */
  private static double room(Point2D.Double gun, double bearing, double range, int way) {
    double room = 0;
    while (room < 1 && Field.inside(Field.step(gun, bearing + way * room * Gun.ESCAPE, range))) {
      room += 1.0 / 16;
    }
    return room;
  }
}
