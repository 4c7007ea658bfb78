// Arithmetic on vectors of three numbers.

/** @import { Orientation, Vec3 } from "./messages.js" */
import { scalar } from "./messages.js";

/** @typedef {readonly [number, number, number]} Vec */

/** @type {Vec} */
export const ZERO = [0, 0, 0];
/** @type {readonly [Vec, Vec, Vec]} */
export const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** @type {(message: Vec3 | undefined) => Vec} */
export const vec = (message) => [scalar(message?.x), scalar(message?.y), scalar(message?.z)];

/**
 * Leaves out zeros, and the last digits that would show 0.3 as 0.30000000000000004.
 * @type {(a: Vec) => Vec3}
 */
export const toMessage = ([x, y, z]) =>
  Object.fromEntries(
    Object.entries({ x, y, z }).flatMap(([axis, value]) => (value ? [[axis, Number(value.toPrecision(14))]] : [])),
  );

/** @type {(a: Vec, b: Vec, combine: (a: number, b: number) => number) => Vec} */
export const zip = (a, b, combine) => [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])];
/** @type {(a: Vec, b: Vec) => Vec} */
export const add = (a, b) => zip(a, b, (p, q) => p + q);
/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => zip(a, b, (p, q) => p - q);
/** @type {(a: Vec, factor: number) => Vec} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const lerp = (a, b, share) => zip(a, b, (p, q) => p + (q - p) * share);
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.hypot(...a);
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => length(subtract(a, b));
/** @type {(a: Vec) => Vec | undefined} */
export const tryNormalize = (a) => (length(a) > 0 ? scale(a, 1 / length(a)) : undefined);
/** @type {(a: Vec, unit: Vec) => Vec} */
export const projectOff = (a, unit) => subtract(a, scale(unit, dot(a, unit)));

/** @type {(point: Vec, start: Vec, end: Vec) => number} */
export function distanceToSegment(point, start, end) {
  const axis = subtract(end, start);
  const share = dot(subtract(point, start), axis) / (dot(axis, axis) || 1);
  return distance(point, lerp(start, end, Math.min(Math.max(share, 0), 1)));
}

/** @type {(a: Vec, rotation: Orientation | undefined) => Vec} */
export function rotate(a, rotation) {
  const twice = scale(cross(vec(rotation), a), 2);
  return add(a, add(scale(twice, scalar(rotation?.w)), cross(vec(rotation), twice)));
}
