// What becomes of a shot's projectile: where it bounces, and where it stops.

/** @import { Contact, InterceptRequest, Projectile, Shot } from "./messages.js" */
/** @import { Path } from "./path.js" */
/** @import { Vec } from "./vec.js" */
import { BLOCKED, EXPIRED, impactTime, scalar } from "./messages.js";
import { ROUNDING, pathOf, pointAt } from "./path.js";
import { distance, vec } from "./vec.js";

/**
 * @typedef {object} Flight
 * @property {Path} path With a corner at each bounce.
 * @property {Contact[]} bounces
 * @property {{time: number, position: Vec, contact?: Contact}} end The contact is with what stops it.
 * @property {Vec[]} flown
 * @property {Vec[]} unflown The rest of a stopped shot's way to the target.
 */

/** Whichever of its lifetime and its fuse ends first. @type {(projectile: Projectile) => {field: "lifetime" | "fuse", time: number}} */
export function expiryOf(projectile) {
  const [lifetime, fuse] = [scalar(projectile.lifetime) || Infinity, scalar(projectile.fuse) || Infinity];
  return fuse < lifetime ? { field: "fuse", time: fuse } : { field: "lifetime", time: lifetime };
}

/**
 * @param {InterceptRequest} request
 * @param {string} outcome
 * @param {Shot} shot
 * @returns {Flight}
 */
export function flightOf({ projectile }, outcome, shot) {
  const flightTime = scalar(shot.flightTime);
  // A handicap's miss can land after its path ends, and the way there is unknown.
  const bounces = (shot.contacts ?? []).filter(({ time }) => scalar(time) <= flightTime * (1 + ROUNDING));
  const isLast = scalar(bounces.at(-1)?.time) >= flightTime * (1 - ROUNDING);
  const contact = outcome === BLOCKED || isLast || bounces.length > scalar(projectile.bounce?.count) ? bounces.pop() : undefined;
  const waitsForFuse = contact && outcome !== BLOCKED && projectile.bounce && scalar(projectile.fuse) > 0;
  const path = withCorners(pathOf(shot, "projectilePath"), waitsForFuse ? [...bounces, contact] : bounces);
  const { start, times, points } = path;
  const expiry = expiryOf(projectile).time;
  if (outcome === EXPIRED && expiry < Math.min(flightTime, contact?.time ?? Infinity)) {
    const end = { time: start + expiry, position: pointAt(path, start + expiry) };
    const passed = times.filter((when) => when < end.time).length;
    return { path, bounces: bounces.filter(({ time }) => scalar(time) <= expiry), end, ...cutAt(points, passed, end.position) };
  }
  if (!contact || waitsForFuse) {
    const end = { time: impactTime(shot), position: points.at(-1) ?? vec(shot.impactPoint), contact };
    return { path, bounces, end, flown: points, unflown: [] };
  }
  const [time, position] = [start + scalar(contact.time), vec(contact.position)];
  // A hitscan shot's points are all at one time, so distance along its line orders them.
  const [muzzle = position] = points;
  const passed = flightTime > 0
    ? times.filter((when) => when < time).length
    : points.filter((point) => distance(muzzle, point) < distance(muzzle, position)).length;
  return { path, bounces, end: { time, position, contact }, ...cutAt(points, passed, position) };
}

/** @type {(points: Vec[], passed: number, stop: Vec) => Pick<Flight, "flown" | "unflown">} */
const cutAt = (points, passed, stop) => ({ flown: [...points.slice(0, passed), stop], unflown: [stop, ...points.slice(passed)] });

/**
 * Evenly spaced points would cut the corner at a bounce.
 * @param {Path} path
 * @param {Contact[]} contacts
 * @returns {Path}
 */
function withCorners(path, contacts) {
  const [times, points] = [[...path.times], [...path.points]];
  for (const contact of contacts) {
    const time = path.start + scalar(contact.time);
    const place = times.filter((when) => when <= time).length;
    times.splice(place, 0, time);
    points.splice(place, 0, vec(contact.position));
  }
  return { ...path, times, points };
}
