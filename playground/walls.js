// Adds and removes obstacles.

/** @import { Frame } from "./frame.js" */
/** @import { InterceptRequest, Obstacle } from "./messages.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { roundUp } from "./format.js";
import { obstaclesOf } from "./messages.js";
import { add, distance, lerp, scale, toMessage, zip } from "./vec.js";

/**
 * Puts a wall halfway to the target, in proportion to the scene.
 * @param {InterceptRequest} request
 * @param {Frame} frame
 */
export function addWall(request, { right, up, away }) {
  const [from, to] = [shooterPosition(request), targetPosition(request)];
  const unit = roundUp((distance(from, to) || 1) / 100);
  const halves = add(scale(right, unit), add(scale(up, 6 * unit), scale(away, 8 * unit)));
  const middle = zip(lerp(from, to, 0.5), [unit, unit, unit], (part, step) => Math.round(part / step) * step);
  const ids = new Set(obstaclesOf(request).map(({ id }) => id));
  let number = 1;
  while (ids.has(`wall ${number}`)) number += 1;
  ((request.surroundings ??= {}).obstacles ??= []).push({
    id: `wall ${number}`,
    cuboid: { center: toMessage(add(middle, scale(up, 4 * unit))), halfExtents: toMessage(zip(halves, halves, Math.abs)) },
  });
}

/** @type {(request: InterceptRequest, obstacle: Obstacle) => void} */
export function removeObstacle(request, obstacle) {
  request.surroundings = { ...request.surroundings, obstacles: obstaclesOf(request).filter((other) => other !== obstacle) };
}
