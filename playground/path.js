// Points in time, joined by straight lines.

/** @import { Shot } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { impactTime, scalar } from "./messages.js";
import { ZERO, lerp, vec } from "./vec.js";

/** @typedef {{start: number, end: number, times: number[], points: Vec[]}} Path */

/** Enough for a lob to look smooth across a wide screen. */
export const PATH_POINTS = 96;
/** Slack for the rounding of two times that should be equal. */
export const ROUNDING = 1e-6;

/**
 * The service spaces a path's points evenly in time.
 * @type {(shot: Shot, field: "projectilePath" | "targetPath") => Path}
 */
export function pathOf(shot, field) {
  const [start, end, points] = [scalar(shot.launchTime), impactTime(shot), (shot[field] ?? []).map(vec)];
  return { start, end, points, times: points.map((_, index) => start + ((end - start) * index) / (points.length - 1)) };
}

/**
 * Outside the path's times, the nearer end.
 * @param {Path} path
 * @param {number} time
 */
export function pointAt({ times, points }, time) {
  const next = times.findIndex((when) => when > time);
  if (next <= 0) return points.at(next) ?? ZERO;
  const [before = 0, after = 1] = times.slice(next - 1);
  return lerp(points[next - 1] ?? ZERO, points[next] ?? ZERO, (time - before) / (after - before));
}
