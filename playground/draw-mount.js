// The shooter's barrel and its stops, and the way that it goes before it fires.

/** @import { Shooter, Shot } from "./messages.js" */
/** @import { Angles } from "./mount.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { formatDegrees, formatSeconds } from "./format.js";
import { scalar } from "./messages.js";
import { anglesAt, anglesOf, breechOffset, directionAt, pivotAt, rangeOf, stopsOf, stopsPassed } from "./mount.js";
import { circle, label, polygon, polyline, shifted } from "./shapes.js";
import { add, length, scale, vec } from "./vec.js";

/** A shorter barrel is drawn this long, to show where it points. */
const BARREL_PIXELS = 34;
/** How far the stops are drawn beyond the muzzle. */
const STOP_PIXELS = 34;
const ARC_POINTS = 33;

/** @type {(from: number, to: number) => number[]} */
const spaced = (from, to) => Array.from({ length: ARC_POINTS }, (_, index) => from + ((to - from) * index) / (ARC_POINTS - 1));

/** In the scene's units. @type {(projection: Projection, shooter: Shooter) => number} */
const drawnLength = ({ camera }, { barrelLength }) => Math.max(scalar(barrelLength), BARREL_PIXELS / camera.zoom);

/** @type {(projection: Projection, style: string, shooter: Shooter, angles: Angles, time: number) => SVGElement} */
function turretBarrel(projection, style, shooter, angles, time) {
  const breech = add(pivotAt(shooter, time), breechOffset(shooter, angles, time));
  return barrel(projection, style, shooter, breech, directionAt(shooter, angles, time));
}

/** @type {(projection: Projection, style: string, shooter: Shooter, breech: Vec, direction: Vec) => SVGElement} */
const barrel = (projection, style, shooter, breech, direction) =>
  polyline(style, [breech, add(breech, scale(direction, drawnLength(projection, shooter)))].map(projection.toPixel));

/**
 * What stays put during the playback.
 * @param {Projection} projection
 * @param {Shooter} shooter
 * @param {Shot} [shot]
 */
export function drawMount(projection, shooter, shot) {
  const { turret } = shooter;
  return [
    ...drawStops(projection, shooter, shot),
    ...(turret ? [turretBarrel(projection, "barrel-at-start", shooter, anglesOf(turret), 0)] : []),
    ...(shot ? drawWait(projection, shooter, scalar(shot.launchTime)) : []),
  ];
}

/**
 * Yaw's stops in a view that looks along the turret's axis, and otherwise pitch's, as they stand at launch.
 * @param {Projection} projection
 * @param {Shooter} shooter
 * @param {Shot} [shot]
 */
function drawStops(projection, shooter, shot) {
  const { turret } = shooter;
  if (!turret) return [];
  const [time, aimed] = [scalar(shot?.launchTime), anglesOf(shot ?? turret)];
  const axis = projection.foreshortening(directionAt(shooter, { yaw: 0, pitch: 90 }, time)) < Math.SQRT1_2 ? "yaw" : "pitch";
  const stops = stopsOf(turret).filter((stop) => stop.axis === axis);
  if (stops.length === 0) return [];
  const passed = shot ? stopsPassed(turret, aimed).map(({ field }) => field) : [];
  const pivot = projection.toPixel(pivotAt(shooter, time));
  const rim = (/** @type {number} */ angle, beyond = STOP_PIXELS) => {
    const direction = directionAt(shooter, axis === "yaw" ? { yaw: angle, pitch: 0 } : { yaw: aimed.yaw, pitch: angle }, time);
    return shifted(pivot, ...projection.offsetInPixels(scale(direction, drawnLength(projection, shooter) + beyond / projection.camera.zoom)));
  };
  return [
    polygon("traverse", [pivot, ...spaced(...rangeOf(turret, axis)).map((angle) => rim(angle))]),
    ...stops.flatMap(({ field, angle }) => {
      const style = passed.includes(field) ? "stop miss" : "stop";
      const labelAt = shifted(rim(angle, STOP_PIXELS + 24), 0, field === "min_pitch" ? 16 : field === "max_pitch" ? -8 : 4);
      return [polyline(style, [pivot, rim(angle)]), label(style, labelAt, `${field} ${formatDegrees(angle)}`)];
    }),
  ];
}

/**
 * @param {Projection} projection
 * @param {Shooter} shooter
 * @param {number} launchTime
 */
function drawWait(projection, shooter, launchTime) {
  if (launchTime === 0) return [];
  const launch = projection.toPixel(pivotAt(shooter, launchTime));
  const way = spaced(0, launchTime).map((time) => projection.toPixel(pivotAt(shooter, time)));
  return [
    ...(isMoving(shooter) ? [polyline("wait", way), circle("launch", launch, 5)] : []),
    label("launch", shifted(launch, 0, -16), `launch · ${formatSeconds(launchTime)}`),
  ];
}

/** @param {Shooter} shooter */
const isMoving = ({ velocity, hull }) => length(vec(velocity)) > 0 || length(vec(hull?.pivotOffset)) > 0;

/**
 * The shooter and its barrel at one moment of the playback.
 * @param {Projection} projection
 * @param {Shooter} shooter
 * @param {Shot} shot
 * @param {number} time
 */
export function drawBarrel(projection, shooter, shot, time) {
  const { turret, barrelLength } = shooter;
  const pivot = pivotAt(shooter, time);
  const body = isMoving(shooter) ? [circle("shooter-now", projection.toPixel(pivot), 7)] : [];
  if (turret) return [turretBarrel(projection, "barrel", shooter, anglesAt(turret, anglesOf(shot), time), time), ...body];
  return scalar(barrelLength) > 0 ? [barrel(projection, "barrel", shooter, pivot, vec(shot.direction)), ...body] : body;
}
