// The level and terrain, where a view cuts through them.

/** @import { Blocker } from "./blocker.js" */
/** @import { Cut } from "./cut.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Pixel, Projection } from "./projection.js" */
/** @import { Shape } from "./scenery.js" */
/** @import { Vec } from "./vec.js" */
import { sectionOf } from "./cut.js";
import { svg } from "./dom.js";
import { obstacleName } from "./handles.js";
import { obstaclesOf } from "./messages.js";
import { convexHull } from "./outline.js";
import { draggable, label, lines, shifted } from "./shapes.js";
import { distanceToSegment, dot, vec } from "./vec.js";

/** A level is one obstacle, so only its faces that are this near the contact turn red. */
const STRUCK_PIXELS = 18;

/**
 * @param {Projection} projection
 * @param {Cut} cut
 * @param {InterceptRequest} request
 * @param {Shape} shape
 * @param {Blocker & {at: Vec}} [blocker]
 */
export function drawSection(projection, cut, request, { index, triangles, blocks }, blocker) {
  const obstacle = index === undefined ? undefined : obstaclesOf(request)[index];
  const id = (obstacle ? obstacle.id : request.surroundings?.level) ?? "";
  const toPixels = (/** @type {Vec[]} */ points) => points.map(projection.toPixel);
  const edges = triangles.flatMap((triangle) => sectionOf(cut, triangle));
  const slices = blocks.map((faces) => faces.flatMap((face) => sectionOf(cut, face))).filter((slice) => slice.length > 0);
  const isStruck = (/** @type {[Vec, Vec]} */ [start, end]) =>
    blocker && distanceToSegment(blocker.at, start, end) * projection.camera.zoom < STRUCK_PIXELS;
  const mayBlock = blocker?.id === id && blocker.solid === undefined;
  const struckEdges = mayBlock ? edges.filter(isStruck) : [];
  const struckSlices = mayBlock ? slices.filter((slice) => slice.some(isStruck)) : [];
  const outlines = (/** @type {typeof slices} */ some) => some.map((slice) => convexHull(toPixels(slice.flat())));

  const isGround = !projection.isTop && dot(vec(obstacle?.heightfield?.up), projection.up) > 0;
  /** @type {(edge: Pixel[]) => Pixel[]} */
  const downFrom = (edge) => [...edge, ...edge.map(([x]) => /** @type {Pixel} */ ([x, projection.height])).reverse()];
  const parts = [
    svg("title", {}, id),
    ...(isGround ? [lines("earth", edges.map(toPixels).map(downFrom))] : []),
    lines("slice", outlines(slices)),
    lines("section", edges.map(toPixels)),
    ...(obstacle ? [lines("grip", edges.map(toPixels))] : []),
  ];
  if (blocker && struckEdges.length + struckSlices.length > 0) {
    const name = label("", shifted(projection.toPixel(blocker.at), 0, 30), id);
    parts.push(svg("g", { class: "blocking" }, lines("slice", outlines(struckSlices)), lines("section", struckEdges.map(toPixels)), name));
  }
  if (index === undefined) return svg("g", { class: "terrain" }, ...parts);
  return draggable(obstacleName(index), `obstacle terrain${request.ignoreObstacles?.includes(id) ? " ignored" : ""}`, parts);
}
