// The key to the lines that are drawn.

/** @import { Analysis } from "./analysis.js" */
import { byId, html } from "./dom.js";

/** @param {Analysis | undefined} analysis */
export function showLegend(analysis) {
  if (!analysis) return;
  const { request, grade, otherShots, reach } = analysis;
  const keys = [
    { style: grade.style, name: "shot" },
    otherShots.length > 0 && { style: "other", name: "other shot" },
    reach && { style: "reach", name: "reach" },
    request.projectile.homing && { style: "reach", name: "line of sight" },
    request.target && { style: "target", name: "target's path" },
  ];
  byId("legend", HTMLElement).replaceChildren(...keys.flatMap((key) => (key ? [html("li", { class: key.style }, key.name)] : [])));
}
