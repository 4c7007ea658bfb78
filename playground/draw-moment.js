// One moment of the playback: the reach so far, and where everything has got to.

/** @import { Analysis } from "./analysis.js" */
/** @import { Projection } from "./projection.js" */
import { drawMovedHull } from "./draw-fixtures.js";
import { targetPixels } from "./draw-handles.js";
import { drawHitboxes } from "./draw-hitboxes.js";
import { drawBlast } from "./draw-impacts.js";
import { drawBarrel } from "./draw-mount.js";
import { drawMovedObstacles } from "./draw-obstacles.js";
import { ROUNDING, pathOf, pointAt } from "./path.js";
import { circle, polyline } from "./shapes.js";
import { vec } from "./vec.js";

const RINGS = 8;

/**
 * @param {Projection} projection
 * @param {Analysis} analysis
 * @param {number} time
 */
export function drawMoment(projection, analysis, time) {
  const { request, response, forecast, reach, duration, struck } = analysis;
  const { path: flight, end } = analysis.flight;
  const chase = pathOf(response.shot, "targetPath");
  const hasEnded = time >= end.time * (1 - ROUNDING);
  /** @param {number} when */
  const centreAt = (when) => pointAt(forecast && (when < chase.start || when > chase.end) ? forecast : chase, when);
  const targetAt = (/** @type {number} */ when) => projection.toPixel(centreAt(when));
  /** @type {(style: string, when: number, radius: number) => SVGElement[]} */
  const target = (style, when, radius) => (request.target ? [circle(style, targetAt(when), radius)] : []);
  const projectile = projection.toPixel(hasEnded ? end.position : pointAt(flight, time));
  /** The sphere is cut at the shot's own depth, so its circle touches the target at the hit. */
  const ring = (/** @type {string} */ style, /** @type {number} */ when) => {
    if (!reach || when < reach.start || when > reach.end * (1 + ROUNDING)) return [];
    const { centre, radius } = reach.at(when);
    const seen = projection.foreshortening(vec(response.shot.direction));
    return [circle(style, projection.toPixel(centre), radius * seen * projection.camera.zoom)];
  };
  /** A homing projectile has no reach, and steers by this line. */
  const sight = (/** @type {number} */ when) =>
    request.projectile.homing && when >= flight.start && when < end.time
      ? [polyline("sight", [projection.toPixel(pointAt(flight, when)), targetAt(when)])]
      : [];
  const passed = Array.from({ length: RINGS - 1 }, (_, index) => flight.start + ((duration - flight.start) * (index + 1)) / RINGS)
    .filter((when) => when < time);
  return [
    ...passed.flatMap((when) => [...ring("reach", when), ...sight(when), ...target("footprint", when, 2.5)]),
    ...ring("reach front", time),
    ...sight(time),
    ...drawBarrel(projection, request.shooter ?? {}, response.shot, time),
    ...drawMovedHull(projection, request, time),
    ...drawMovedObstacles(projection, request, time),
    ...(hasEnded ? drawBlast(projection, "burst", request, response.shot) : []),
    drawHitboxes(projection, "body-now", request.target, centreAt(time), time, struck),
    ...target("target-now", time, targetPixels(projection, request)),
    ...(time >= flight.start && time <= flight.end ? [circle("projectile", projectile, 4)] : []),
  ];
}
