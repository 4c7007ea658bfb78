// Which solid rules a shot out. An answer gives only an id, and ids may be empty or repeated.

/** @import { InterceptRequest, InterceptResponse, Obstacle } from "./messages.js" */
import { distanceTo } from "./bodies.js";
import { fixturesOf } from "./fixtures.js";
import { flightOf } from "./flight.js";
import { obstacleName } from "./handles.js";
import { BLOCKED, UNSAFE, isTerrain, obstaclesOf, scalar, toleranceOf } from "./messages.js";
import { scale, subtract, vec } from "./vec.js";

/**
 * @typedef {object} Blocker
 * @property {string} id
 * @property {string} [solid] The name of an obstacle or a fixture. With none, it is terrain or the level.
 */

/**
 * @param {InterceptRequest} request
 * @param {InterceptResponse} response
 * @param {boolean} isOnHitbox Whether the shot ends on the target, where only a shield can block it.
 * @returns {Blocker | undefined}
 */
export function blockerOf(request, { outcome, shot, idealShot = shot, blockedBy: id = "" }, isOnHitbox) {
  if (outcome !== UNSAFE && (outcome !== BLOCKED || isOnHitbox)) return undefined;
  // A handicap keeps the outcome of the ideal shot, unless its own is unsafe.
  const { end } = flightOf(request, outcome, outcome === BLOCKED ? idealShot : shot);
  /** @param {Obstacle} obstacle */
  const isNamed = (obstacle) => (obstacle.id ?? "") === id && (outcome === BLOCKED || obstacle.friendly);
  const obstacles = obstaclesOf(request)
    .map((obstacle, index) => ({ obstacle, name: obstacleName(index) }))
    .filter(({ obstacle }) => isNamed(obstacle) && !isTerrain(obstacle))
    .map(({ obstacle, name }) => ({ name, gap: distanceTo(obstacle, subtract(end.position, scale(vec(obstacle.velocity), end.time))) }));
  const fixtures = fixturesOf(request, end.time)
    .filter(isNamed)
    .map(({ name, solid, toLocal }) => ({ name, gap: distanceTo(solid, toLocal(end.position)) }));
  const [nearest] = [...obstacles, ...fixtures].sort((a, b) => a.gap - b.gap);
  const mayBeTerrain = outcome === BLOCKED &&
    (request.surroundings?.level === id || obstaclesOf(request).some((obstacle) => isNamed(obstacle) && isTerrain(obstacle)));
  const touches = nearest && nearest.gap <= scalar(request.projectile.radius) + 2 * toleranceOf(request);
  return mayBeTerrain && !touches ? { id } : nearest && { id, solid: nearest.name };
}
