// Assertions and requests that several topics use.

/** @import { Driver, Pixel } from "./driver.js" */
import assert from "node:assert/strict";

/** Sides of 3, 4 and 5: the shot is along (0.8, 0, 0.6) and takes 2.5 s. */
export const CROSSING = { target: { position: { x: 100 }, velocity: { z: 30 } }, projectile: { speed: 50 } };

/** @param {string} id */
export const blockedBy = (id) => ({ ...CROSSING, surroundings: { obstacles: [{ id, sphere: { center: { x: 40, z: 30 }, radius: 8 } }] } });

export const SHOT = { target: { position: { x: 100 } }, projectile: { speed: 50 } };

/** A square across SHOT's line of fire. @param {number} x */
export const screen = (x) => `v ${x} -9 -9\nv ${x} 9 -9\nv ${x} 9 9\nv ${x} -9 9\nf 1 2 3 4`;

export const RED = "rgb(255, 115, 133)";
export const GREEN = "rgb(94, 234, 176)";

/** @type {(actual: number, expected: number, tolerance: number) => void} */
export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** @type {(actual: Pixel, expected: Pixel) => void} */
export function assertSamePixel(actual, expected) {
  assertNear(actual.x, expected.x, 0.5);
  assertNear(actual.y, expected.y, 0.5);
}

/** Degrees anticlockwise from the right of the screen. @param {Pixel[]} line */
export const headingOf = ([from, to]) => (Math.atan2(from.y - to.y, to.x - from.x) * 180) / Math.PI;

/**
 * How many pixels the impact is outside the reach at the end of the playback.
 * @type {(user: Driver, view: string) => Promise<number>}
 */
export async function gapToReach(user, view) {
  const reach = await user.circle(`#${view} .reach.front`);
  const target = await user.circle(`#${view} .target-now`);
  return Math.hypot(target.x - reach.x, target.y - reach.y) - reach.radius;
}
