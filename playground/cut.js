// Where each view cuts through the level and terrain, as an architect's plan and section do.

/** @import { Analysis } from "./analysis.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Triangle } from "./scenery.js" */
/** @import { Vec } from "./vec.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { scalar } from "./messages.js";
import { cross, dot, lerp, scale, subtract, tryNormalize, vec } from "./vec.js";

/** @typedef {{point: Vec, normal: Vec}} Cut A plane, whose unit normal points at the viewer. */

/** The cosine beyond which a cut along the shot would be seen too nearly edge on. */
const LEAST_FACING = 0.5;

/**
 * From the shooter to the surface that stops the shot, or else to where it ends.
 * @param {InterceptRequest} request
 * @param {Analysis} [analysis]
 * @returns {[Vec, Vec]}
 */
export function lineOfFire(request, analysis) {
  if (!analysis) return [shooterPosition(request), targetPosition(request)];
  const { position, contact } = analysis.flight.end;
  return [shooterPosition(request), subtract(position, scale(vec(contact?.normal), scalar(request.projectile.radius)))];
}

/**
 * The top view is cut level with the higher end of the line, which takes roofs away. The side view is cut along it.
 * @param {Projection} projection
 * @param {[Vec, Vec]} line
 * @returns {Cut}
 */
export function cutFor({ right, up, camera: { frame }, isTop }, [from, to]) {
  const facing = cross(right, up);
  if (isTop) return { point: dot(subtract(to, from), facing) > 0 ? to : from, normal: facing };
  const across = tryNormalize(cross(subtract(to, from), frame.up)) ?? facing;
  const cosine = dot(across, facing);
  return { point: to, normal: Math.abs(cosine) < LEAST_FACING ? facing : scale(across, Math.sign(cosine)) };
}

/** Negative in front of the cut. @type {(cut: Cut, point: Vec) => number} */
export const depthOf = ({ point, normal }, [x, y, z]) => (point[0] - x) * normal[0] + (point[1] - y) * normal[1] + (point[2] - z) * normal[2];

/**
 * The segment in which the cut crosses a triangle, if it does.
 * @param {Cut} cut
 * @param {Triangle} triangle
 * @returns {[Vec, Vec][]}
 */
export function sectionOf(cut, [a, b, c]) {
  /** @type {(from: Vec, to: Vec) => Vec | undefined} */
  const crossing = (from, to) => {
    const [start, end] = [depthOf(cut, from), depthOf(cut, to)];
    return start < 0 === end < 0 ? undefined : lerp(from, to, start / (start - end));
  };
  const [one, other] = [crossing(a, b), crossing(b, c), crossing(c, a)].filter(Boolean);
  return one && other ? [[one, other]] : [];
}
