// What a shot does where it ends: its blast, and its contacts with the surroundings.

/** @import { Flight } from "./flight.js" */
/** @import { InterceptRequest, Shot } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
import { blastOf } from "./bodies.js";
import { circle, polyline, shifted } from "./shapes.js";
import { scale, vec } from "./vec.js";

/** The length of a normal that lies in the view's plane. */
const NORMAL_PIXELS = 26;

/**
 * @param {Projection} projection
 * @param {string} style
 * @param {InterceptRequest} request
 * @param {Shot} shot
 */
export function drawBlast(projection, style, request, shot) {
  const blast = blastOf(request, shot);
  return blast ? [circle(style, projection.toPixel(vec(blast.center)), blast.radius * projection.camera.zoom)] : [];
}

/**
 * @param {Projection} projection
 * @param {Flight} flight
 */
export const drawContacts = (projection, { bounces, end }) =>
  [...bounces, ...(end.contact ? [end.contact] : [])].flatMap(({ position, normal }) => {
    const at = projection.toPixel(vec(position));
    const out = projection.offsetInPixels(scale(vec(normal), NORMAL_PIXELS / projection.camera.zoom));
    return [polyline("normal", [at, shifted(at, ...out)]), circle("contact", at, 3)];
  });
