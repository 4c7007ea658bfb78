// What the two views look at. They share a centre and a scale, so that they line up.

/** @import { Analysis } from "./analysis.js" */
/** @import { Frame } from "./frame.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { blastOf, extremesOf, historyOf, shooterPosition, targetPosition } from "./bodies.js";
import { fixturesOf } from "./fixtures.js";
import { roundUp } from "./format.js";
import { hitboxesOf } from "./hitboxes.js";
import { obstaclesOf } from "./messages.js";
import { pathOf, pointAt } from "./path.js";
import { ZERO, add, distance, dot, length, lerp, scale, subtract, vec, zip } from "./vec.js";

/**
 * @typedef {object} Camera
 * @property {Frame} frame
 * @property {Vec} centre
 * @property {number} zoom Pixels for one unit of length.
 * @property {number} arrowSeconds A velocity is drawn as the way covered in this time.
 */

const MARGIN_PIXELS = 54;
const SHORTEST_ARROW_PIXELS = 45;
/** Scenery and other arcs are left out of frame if they would shrink the shot more than this. */
const MOST_SHRINKING = 2.5;
/** In pixels a unit: room for coordinates from the service's largest to far below its tolerance. */
const ZOOM_RANGE = { least: 1e-11, most: 1e8 };

/** @param {number} zoom */
const limited = (zoom) => Math.min(Math.max(zoom, ZOOM_RANGE.least), ZOOM_RANGE.most);

/**
 * @param {Frame} frame
 * @param {{width: number, height: number}} size Of one view, in pixels.
 * @param {InterceptRequest} request
 * @param {Analysis} [analysis]
 * @returns {Camera}
 */
export function fitCamera(frame, size, request, analysis) {
  const { right, up, away, is2d } = frame;
  const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * MARGIN_PIXELS, MARGIN_PIXELS);
  /** @type {(box: [Vec, Vec], points: Vec[]) => [Vec, Vec]} */
  const grown = (box, points) =>
    points.reduce(([low, high], point) => {
      /** @type {Vec} */
      const local = [dot(point, right), dot(point, up), is2d ? 0 : dot(point, away)];
      return [zip(low, local, Math.min), zip(high, local, Math.max)];
    }, box);
  /** @type {(box: [Vec, Vec]) => number} */
  const zoomFor = ([low, high]) => {
    const [wide, tall, deep] = subtract(high, low);
    return Math.min(room(size.width) / wide, room(size.height) / Math.max(tall, deep));
  };

  const { needed, wanted } = subjects(request, analysis);
  let box = grown([[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]], needed);
  if (distance(...box) === 0) box = grown(box, [add(needed[0] ?? ZERO, up)]);
  const leastZoom = zoomFor(box) / MOST_SHRINKING;
  for (const points of wanted) {
    const larger = grown(box, points);
    if (zoomFor(larger) >= leastZoom) box = larger;
  }

  const zoom = limited(zoomFor(box));
  const [x, y, z] = lerp(...box, 0.5);
  const speed = length(vec(request.target?.velocity)) || length(vec(request.shooter?.velocity));
  return {
    frame,
    centre: add(scale(right, x), add(scale(up, y), scale(away, z))),
    zoom,
    arrowSeconds: speed > 0 ? roundUp(SHORTEST_ARROW_PIXELS / zoom / speed) : 1,
  };
}

/**
 * @param {InterceptRequest} request
 * @param {Analysis} [analysis]
 */
function subjects(request, analysis) {
  const body = hitboxesOf(request.target).flatMap(extremesOf);
  const bodyAt = (/** @type {Vec} */ centre) => [centre, ...body.map((point) => add(centre, point))];
  const needed = [shooterPosition(request), ...bodyAt(targetPosition(request))];
  const wanted = [(request.target?.route?.waypoints ?? []).map(vec), historyOf(request.target)];
  if (analysis) {
    const { response, flight, otherShots, forecast, duration } = analysis;
    needed.push(...flight.path.points, ...pathOf(response.shot, "targetPath").points);
    if (forecast) needed.push(...bodyAt(pointAt(forecast, duration)));
    wanted.push(extremesOf({ sphere: blastOf(request, response.shot) }));
    wanted.push(...otherShots.map((other) => other.flight.flown));
  }
  const fixtures = fixturesOf(request, 0).map(({ solid, toWorld }) => extremesOf(solid).map(toWorld));
  return { needed, wanted: [...wanted, ...fixtures, ...obstaclesOf(request).map(extremesOf)] };
}

/**
 * @param {Camera} camera
 * @param {Vec} anchor The point that stays where it is on screen.
 * @param {number} factor
 * @returns {Camera}
 */
export function zoomed(camera, anchor, factor) {
  const zoom = limited(camera.zoom * factor);
  return { ...camera, zoom, centre: lerp(anchor, camera.centre, camera.zoom / zoom) };
}
