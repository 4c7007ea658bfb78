// Steady turns about an axis: a hull's, and that of a target's hitboxes.

/** @import { Turn } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { scalar } from "./messages.js";
import { ZERO, add, cross, dot, projectOff, scale, tryNormalize, vec } from "./vec.js";

export const RADIANS_A_DEGREE = Math.PI / 180;

/** Its unit axis, and radians a second. @param {Turn | undefined} turn */
export function axisAndRate(turn) {
  const axis = tryNormalize(vec(turn?.axis));
  return axis ? { axis, rate: scalar(turn?.rate) * RADIANS_A_DEGREE } : { axis: ZERO, rate: 0 };
}

/**
 * Rodrigues' rotation formula, with the factors of the parts across the axis and around it, and along it.
 * @type {(vector: Vec, axis: Vec, across: number, around: number, along: number) => Vec}
 */
export const rodrigues = (vector, axis, across, around, along) =>
  add(add(scale(projectOff(vector, axis), across), scale(cross(axis, vector), around)), scale(axis, dot(vector, axis) * along));

/** A negative time turns it back. @type {(turn: Turn | undefined, vector: Vec, time: number) => Vec} */
export function turned(turn, vector, time) {
  const { axis, rate } = axisAndRate(turn);
  return rodrigues(vector, axis, Math.cos(rate * time), Math.sin(rate * time), 1);
}
