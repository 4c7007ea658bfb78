// A target's hitboxes, as a view sees them.

/** @import { Target } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { svg } from "./dom.js";
import { hitboxesOf, isShield } from "./hitboxes.js";
import { outlineOf } from "./outline.js";
import { polygon } from "./shapes.js";

/**
 * @param {Projection} projection
 * @param {string} style
 * @param {Target | undefined} target
 * @param {Vec} centre
 * @param {number} [struck] Its place among the hitboxes. It is drawn over the others.
 */
export function drawHitboxes(projection, style, target, centre, struck) {
  const parts = hitboxesOf(target).map((hitbox, index) =>
    polygon(`hitbox${isShield(hitbox) ? " shield" : ""}${index === struck ? " struck" : ""}`, outlineOf(projection, hitbox, centre)),
  );
  if (struck !== undefined) parts.push(...parts.splice(struck, 1));
  return svg("g", { class: style }, ...parts);
}
