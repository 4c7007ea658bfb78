// The shooter, the target and the other points that can be dragged.

/** @import { Handle } from "./handles.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Pixel, Projection } from "./projection.js" */
import { historyOf, targetPosition } from "./bodies.js";
import { handlesOf } from "./handles.js";
import { hitboxesOf } from "./hitboxes.js";
import { scalar } from "./messages.js";
import { circle, draggable, label, polygon, polyline, shifted } from "./shapes.js";
import { vec } from "./vec.js";

const GRIP_PIXELS = 12;
const BODY_PIXELS = 7;
/** A target with hitboxes is only a dot at its centre, which leaves them in view. */
const CENTRE_PIXELS = 4;

/** @type {(projection: Projection, request: InterceptRequest) => number} */
export const targetPixels = ({ camera }, { target }) =>
  hitboxesOf(target).length > 0 ? CENTRE_PIXELS : Math.max(BODY_PIXELS, scalar(target?.radius) * camera.zoom);

/**
 * @param {Projection} projection
 * @param {InterceptRequest} request
 */
export function drawHandles(projection, request) {
  const route = request.target?.route;
  const waypoints = (route?.waypoints ?? []).map(vec);
  const course = [targetPosition(request), ...waypoints, ...(route?.looped ? waypoints.slice(0, 1) : [])];
  const radius = targetPixels(projection, request);
  return [
    polyline("route", course.map(projection.toPixel)),
    polyline("history", historyOf(request.target).map(projection.toPixel)),
    ...handlesOf(request, projection.camera).flatMap((handle) => drawHandle(projection, handle, radius)),
  ];
}

/**
 * @param {Projection} projection
 * @param {Handle} handle
 * @param {number} targetRadius
 */
function drawHandle(projection, { name, kind, at, from }, targetRadius) {
  const pixel = projection.toPixel(at);
  if (from) return drawArrow(name, kind, projection.toPixel(from), pixel);
  const isBody = kind === "shooter" || kind === "target";
  const radius = kind === "target" ? targetRadius : isBody ? BODY_PIXELS : 3.5;
  return [
    ...(isBody ? [label(kind, shifted(pixel, 0, radius + 18), name)] : []),
    draggable(name, kind, [circle("grip", pixel, radius + 5), circle("body", pixel, radius)]),
  ];
}

/**
 * @param {string} name
 * @param {Handle["kind"]} kind
 * @param {Pixel} from
 * @param {Pixel} to
 */
function drawArrow(name, kind, from, to) {
  const size = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const [x, y] = size > 0.5 ? [(to[0] - from[0]) / size, (to[1] - from[1]) / size] : [1, 0];
  // A head that would hide under its body waits beside it, hollow.
  const reach = Math.max(size, 2 * GRIP_PIXELS);
  /** @type {(along: number, across: number) => Pixel} */
  const at = (along, across) => shifted(from, x * (reach + along) - y * across, y * (reach + along) + x * across);
  const head = [circle("grip", at(0, 0), GRIP_PIXELS), polygon("body", [at(7, 0), at(-5, 6), at(-5, -6)])];
  return [polyline(`shaft ${kind}`, [from, to]), draggable(name, reach > size ? `${kind} short` : kind, head)];
}
