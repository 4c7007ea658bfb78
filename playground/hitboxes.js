// A target's body, and the part of it that a shot ends on.

/** @import { Flight } from "./flight.js" */
/** @import { Hitbox, InterceptRequest, Shot, Target } from "./messages.js" */
import { distanceTo, extremesOf } from "./bodies.js";
import { scalar, toleranceOf } from "./messages.js";
import { pathOf, pointAt } from "./path.js";
import { turned } from "./turning.js";
import { ZERO, length, scale, subtract, toMessage, tryNormalize, vec } from "./vec.js";

/** A share of a hitbox's size, for a target that is placed between two points of its path. */
const TOUCH_SLACK = 0.01;

/**
 * Its own hitboxes, or a tall walker's capsule. A plain ball has none.
 * @param {Target} [target]
 * @returns {Hitbox[]}
 */
export function hitboxesOf({ hitboxes, walker, radius } = {}) {
  if (hitboxes?.length) return hitboxes;
  const half = scalar(walker?.height) / 2 - scalar(radius);
  if (!walker || half <= 0) return [];
  const top = scale(tryNormalize(vec(walker.up)) ?? ZERO, half);
  return [{ capsule: { start: toMessage(scale(top, -1)), end: toMessage(top), radius } }];
}

/** An unset value is 1. @param {Hitbox} hitbox */
export const isShield = ({ value }) => value !== undefined && scalar(value) === 0;

/** How far it reaches from the target's centre, roughly. @param {Hitbox} hitbox */
export const sizeOf = (hitbox) => Math.max(...extremesOf(hitbox).map(length));

/**
 * The place in `hitboxesOf` of what the shot ends on. Ids may be empty or repeated, so nearness settles it.
 * @param {InterceptRequest} request
 * @param {Shot} shot
 * @param {Flight["end"]} end
 * @returns {number | undefined}
 */
export function struckHitbox(request, shot, { time, position, contact }) {
  const id = (contact ? contact.obstacle : shot.hitbox) ?? "";
  const point = turned(request.target?.rotation, subtract(position, pointAt(pathOf(shot, "targetPath"), time)), -time);
  const touch = scalar(request.projectile.radius) + toleranceOf(request);
  const isNamedHit = !contact && id !== "";
  return hitboxesOf(request.target)
    .map((hitbox, index) => ({ hitbox, index, gap: distanceTo(hitbox, point) }))
    .filter(({ hitbox, gap }) => (hitbox.id ?? "") === id && (isNamedHit || gap <= touch + TOUCH_SLACK * sizeOf(hitbox)))
    .sort((a, b) => a.gap - b.gap)[0]?.index;
}
