// Where the projectile could be at each moment, measured from two shots that the service flies.
//
// Without quadratic drag, a shot along the unit vector d is at centre(t) + radius(t) * d. Two shots in
// different directions therefore give the whole sphere, whatever the gravity, drag, thrust or engine.

/** @import { InterceptRequest, InterceptResult, Shot } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { launchOf, scalar } from "./messages.js";
import { pivotVelocityAt } from "./mount.js";
import { PATH_POINTS, pathOf, pointAt } from "./path.js";
import { AXES, add, cross, distance, length, scale, subtract, toMessage, tryNormalize, vec } from "./vec.js";

/** @typedef {{start: number, end: number, at: (time: number) => {centre: Vec, radius: number}}} Reach */

/** How many times farther than the shot travels a probe's target is, so that it closes in to the end. */
const FAR = 1e4;
/** Well inside the largest magnitude that the service takes, 1e12. */
const FARTHEST = 1e11;

/** @type {(request: InterceptRequest, shot: Shot) => Vec} */
const inherited = ({ shooter, projectile }, { launchTime }) =>
  scale(pivotVelocityAt(shooter, scalar(launchTime)), scalar(projectile.inheritVelocity));

/** @type {(request: InterceptRequest, shot: Shot) => number} */
export const muzzleSpeed = (request, shot) =>
  request.projectile.hitscan ? 0 : distance(vec(shot.launchVelocity), inherited(request, shot));

/**
 * Requests for two unreachable targets on opposite sides, whose closest misses fly for `duration`.
 * There are none if the reach is not a sphere.
 * @param {InterceptRequest} request
 * @param {Shot} shot
 * @param {number} duration
 * @returns {InterceptRequest[]}
 */
export function reachProbes(request, shot, duration) {
  const { shooter, projectile } = request;
  const speed = muzzleSpeed(request, shot);
  if (projectile.hitscan || scalar(projectile.quadraticDrag) > 0 || (speed === 0 && !projectile.thrust)) return [];
  const probe = { ...projectile, [launchOf(projectile)]: undefined, speed, lifetime: undefined, splash: undefined, proximity: undefined };
  const travel = speed * duration + distance(vec(shooter?.position), vec(shot.impactPoint));
  const side = across([add(vec(projectile.gravity), vec(projectile.acceleration)), inherited(request, shot), vec(projectile.wind)]);
  return [1, -1].map((sign) => ({
    shooter: { ...shooter, turret: undefined, maxWait: undefined, delay: shot.launchTime },
    target: { position: toMessage(add(vec(shooter?.position), scale(side, sign * Math.min(FAR * travel, FARTHEST)))) },
    projectile: probe,
    surroundings: {},
    limits: { maxTime: duration },
    pathPoints: PATH_POINTS,
  }));
}

/**
 * A direction square to the first two drifts, so that neither carries a probe away from its target.
 * @param {Vec[]} drifts
 */
function across(drifts) {
  const [first = AXES[0], ...others] = [...drifts.filter((drift) => length(drift) > 0), ...AXES];
  return others.map((other) => tryNormalize(cross(first, other))).find(Boolean) ?? AXES[0];
}

/**
 * @param {InterceptResult[]} results The answers to `reachProbes`.
 * @returns {Reach | undefined}
 */
export function reachFrom(results) {
  const [one, other] = results.map((result) => result.response?.shot);
  if (!one || !other) return undefined;
  const [onePath, otherPath] = [pathOf(one, "projectilePath"), pathOf(other, "projectilePath")];
  const spread = distance(vec(one.direction), vec(other.direction));
  const end = Math.min(onePath.end, otherPath.end);
  if (spread === 0 || end <= onePath.start) return undefined;
  return {
    start: onePath.start,
    end,
    at(time) {
      const point = pointAt(onePath, time);
      const radius = distance(point, pointAt(otherPath, time)) / spread;
      return { centre: subtract(point, scale(vec(one.direction), radius)), radius };
    },
  };
}
