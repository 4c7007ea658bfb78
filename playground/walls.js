// Adds and removes obstacles.

/** @import { Flight } from "./flight.js" */
/** @import { Frame } from "./frame.js" */
/** @import { InterceptRequest, Obstacle } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { roundUp } from "./format.js";
import { obstaclesOf, scalar } from "./messages.js";
import { pointAt } from "./path.js";
import { add, distance, dot, lerp, scale, subtract, toMessage, vec, zip } from "./vec.js";

/** In units of about a hundredth of the way that the wall cuts. */
const [HALF_WIDTH, HEADROOM, FOOTING] = [8, 6, 4];
/** A homing projectile would steer round a wall of the usual size. */
const HOMING_SCALE = 3;

/**
 * Puts a wall across the shot's way, in proportion to the scene.
 * @param {InterceptRequest} request
 * @param {Frame} frame
 * @param {Flight} [flight]
 */
export function addWall(request, { right, up, away }, flight) {
  const { from, middle, to } = firstLeg(request, flight);
  const unit = roundUp((distance(from, middle) + distance(middle, to) || 1) / 100);
  const [halfWidth, headroom] = request.projectile.homing ? [HOMING_SCALE * HALF_WIDTH, HOMING_SCALE * HEADROOM] : [HALF_WIDTH, HEADROOM];
  const way = subtract(to, from);
  const [along, across] = Math.abs(dot(way, right)) >= Math.abs(dot(way, away)) ? [right, away] : [away, right];
  // A wall would swallow the ends of a shot that goes straight up or down, so that one gets a roof.
  const isRoof = Math.abs(dot(way, along)) < HALF_WIDTH * unit;
  const drop = Math.max(dot(subtract(middle, from), up), dot(subtract(middle, to), up), 0) / unit + FOOTING;
  const halfHeight = isRoof ? 1 : Math.ceil((drop + headroom) / 2);
  const halves = add(scale(along, isRoof ? halfWidth : 1), add(scale(up, halfHeight), scale(across, halfWidth)));
  // Rounded from the shooter, so that it stays in a flat scene's plane.
  const origin = shooterPosition(request);
  const steps = add(scale(subtract(middle, origin), 1 / unit), scale(up, isRoof ? 0 : headroom - halfHeight));
  const ids = new Set(obstaclesOf(request).map(({ id }) => id));
  let number = 1;
  while (ids.has(`wall ${number}`)) number += 1;
  ((request.surroundings ??= {}).obstacles ??= []).push({
    id: `wall ${number}`,
    cuboid: {
      center: toMessage(zip(origin, steps, (start, count) => start + Math.round(count) * unit)),
      halfExtents: toMessage(zip(halves, halves, (half) => Math.abs(half) * unit)),
    },
  });
}

/**
 * The flight up to its first bounce or its end. With none to speak of, the line to the target.
 * @type {(request: InterceptRequest, flight?: Flight) => {from: Vec, middle: Vec, to: Vec}}
 */
function firstLeg(request, flight) {
  const [from = shooterPosition(request)] = flight?.flown ?? [];
  const [bounce] = flight?.bounces ?? [];
  const to = bounce ? vec(bounce.position) : flight?.end.position ?? from;
  if (!flight || distance(from, to) === 0) return { from, middle: lerp(from, targetPosition(request), 0.5), to: targetPosition(request) };
  const { path, end } = flight;
  const seconds = bounce ? scalar(bounce.time) : end.time - path.start;
  return { from, middle: seconds > 0 ? pointAt(path, path.start + seconds / 2) : lerp(from, to, 0.5), to };
}

/** @type {(request: InterceptRequest, obstacle: Obstacle) => void} */
export function removeObstacle(request, obstacle) {
  request.surroundings = { ...request.surroundings, obstacles: obstaclesOf(request).filter((other) => other !== obstacle) };
}
