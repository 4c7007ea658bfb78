// A target's hitboxes, as a view sees them.

/** @import { Target } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { svg } from "./dom.js";
import { hitboxesOf, isShield } from "./hitboxes.js";
import { outlineOf } from "./outline.js";
import { polygon } from "./shapes.js";
import { turned } from "./turning.js";
import { add } from "./vec.js";

/**
 * @param {Projection} projection
 * @param {string} style
 * @param {Target | undefined} target
 * @param {Vec} centre
 * @param {number} time
 * @param {number} [struck] Its place among the hitboxes. It is drawn over the others.
 */
export function drawHitboxes(projection, style, target, centre, time, struck) {
  const toWorld = (/** @type {Vec} */ point) => add(centre, turned(target?.rotation, point, time));
  const parts = hitboxesOf(target).map((hitbox, index) =>
    polygon(`hitbox${isShield(hitbox) ? " shield" : ""}${index === struck ? " struck" : ""}`, outlineOf(projection, hitbox, toWorld)),
  );
  if (struck !== undefined) parts.push(...parts.splice(struck, 1));
  return svg("g", { class: style }, ...parts);
}
