// The service's paths, whose points are evenly spaced in time.

/** @import { Contact, Shot } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { impactTime, scalar } from "./messages.js";
import { ZERO, distance, lerp, vec } from "./vec.js";

/** @typedef {{start: number, end: number, points: Vec[]}} Path */

/** Enough for a lob to look smooth across a wide screen. */
export const PATH_POINTS = 96;
/** Slack for the rounding of two times that should be equal. */
export const ROUNDING = 1e-6;

/** @type {(shot: Shot, field: "projectilePath" | "targetPath") => Path} */
export const pathOf = (shot, field) => ({
  start: scalar(shot.launchTime),
  end: impactTime(shot),
  points: (shot[field] ?? []).map(vec),
});

/**
 * Outside the path's times, the nearer end.
 * @param {Path} path
 * @param {number} time
 */
export function pointAt({ start, end, points }, time) {
  const share = time >= end ? 1 : Math.max(0, (time - start) / (end - start));
  const place = share * (points.length - 1);
  return lerp(points[Math.floor(place)] ?? ZERO, points[Math.ceil(place)] ?? ZERO, place % 1);
}

/**
 * When and where the projectile stops. A blocked shot's path goes on to the target, past its contact.
 * @param {Shot} shot
 * @returns {{time: number, position: Vec, contact?: Contact}}
 */
export function endOf(shot) {
  // A handicap's miss can land after its path ends, and the way there is unknown.
  const contact = shot.contacts?.filter(({ time }) => scalar(time) <= scalar(shot.flightTime) * (1 + ROUNDING)).at(-1);
  if (contact) return { time: scalar(shot.launchTime) + scalar(contact.time), position: vec(contact.position), contact };
  return { time: impactTime(shot), position: vec(shot.projectilePath?.at(-1) ?? shot.impactPoint) };
}

/**
 * The projectile's path up to where it stops, and the rest, which it would have flown.
 * @param {Shot} shot
 * @returns {{flown: Vec[], unflown: Vec[]}}
 */
export function splitFlight(shot) {
  const { start, end, points } = pathOf(shot, "projectilePath");
  const { time, position, contact } = endOf(shot);
  if (!contact) return { flown: points, unflown: [] };
  // A hitscan shot's points are all at one time, so distance along its line orders them.
  const [first = position, last = position] = [points[0], points.at(-1)];
  const share = end > start ? (time - start) / (end - start) : distance(first, position) / (distance(first, last) || 1);
  const passed = Math.ceil(share * (points.length - 1));
  return { flown: [...points.slice(0, passed), position], unflown: [position, ...points.slice(passed)] };
}
