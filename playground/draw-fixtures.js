// Planets and a hull's parts, as a view sees them.

/** @import { InterceptRequest } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
import { svg } from "./dom.js";
import { fixturesOf } from "./fixtures.js";
import { labelPlace, outlineOf } from "./outline.js";
import { label, polygon } from "./shapes.js";

/**
 * At time zero, with their names.
 * @param {Projection} projection
 * @param {InterceptRequest} request
 * @param {string | undefined} blocker The name of what blocks the shot.
 */
export const drawFixtures = (projection, request, blocker) =>
  fixturesOf(request, 0).map(({ name, kind, id, solid, toWorld }) => {
    const outline = outlineOf(projection, solid, toWorld);
    const style = `fixture ${kind}${name === blocker ? " blocking" : ""}`;
    return svg("g", { class: style }, polygon("body", outline), label("", labelPlace(outline), id || name));
  });

/** @type {(projection: Projection, request: InterceptRequest, time: number) => SVGElement[]} */
export const drawMovedHull = (projection, request, time) =>
  fixturesOf(request, time)
    .filter(({ kind }) => kind === "hull-part")
    .map(({ solid, toWorld }) => svg("g", { class: "moved hull-part" }, polygon("body", outlineOf(projection, solid, toWorld))));
