// The shapes in a request, and where they are at time zero.

/** @import { Cuboid, InterceptRequest, Obstacle, Shot, Solid, Target } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { scalar } from "./messages.js";
import { AXES, ZERO, add, distanceToSegment, dot, length, rotate, scale, subtract, tryNormalize, vec, zip } from "./vec.js";

/**
 * The samples of a History, oldest first.
 * @param {Target | undefined} target
 * @returns {Vec[]}
 */
export function historyOf(target) {
  const flat = target?.history?.positions ?? [];
  return Array.from({ length: flat.length / 3 }, (_, index) => {
    const [x, y, z] = flat.slice(3 * index, 3 * index + 3);
    return vec({ x, y, z });
  });
}

/** @param {InterceptRequest} request */
export const shooterPosition = (request) => vec(request.shooter?.position);

/** With no target, a point along the aim stands in for it. @param {InterceptRequest} request */
export const targetPosition = ({ shooter, target, aim }) =>
  target ? historyOf(target).at(-1) ?? vec(target.position) : add(vec(shooter?.position), vec(aim));

/**
 * @param {Cuboid} cuboid
 * @param {Vec} signs Which end of each of its own axes.
 */
export const cornerOf = ({ center, halfExtents, rotation }, signs) =>
  add(vec(center), rotate(zip(vec(halfExtents), signs, (half, sign) => half * sign), rotation));

/**
 * A solid as all that is within `radius` of the convex hull of `points`. A half-space has no points.
 * @param {Solid} solid
 * @returns {{points: Vec[], radius: number}}
 */
export function solidOf({ cuboid, sphere, capsule }) {
  const ends = [-1, 1];
  if (cuboid) {
    const points = ends.flatMap((x) => ends.flatMap((y) => ends.map((z) => cornerOf(cuboid, [x, y, z]))));
    return { points, radius: 0 };
  }
  if (sphere) return { points: [vec(sphere.center)], radius: scalar(sphere.radius) };
  if (capsule) return { points: [vec(capsule.start), vec(capsule.end)], radius: scalar(capsule.radius) };
  return { points: [], radius: 0 };
}

/** Points that a solid's bounding box must hold. @param {Solid} solid */
export function extremesOf(solid) {
  const { points, radius } = solidOf(solid);
  return points.flatMap((point) => AXES.flatMap((axis) => [radius, -radius].map((by) => add(point, scale(axis, by)))));
}

/** Zero inside the solid. @type {(solid: Obstacle, point: Vec) => number} */
export function distanceTo(solid, point) {
  const { cuboid, halfSpace } = solid;
  if (halfSpace) return Math.max(dot(subtract(point, vec(halfSpace.point)), tryNormalize(vec(halfSpace.normal)) ?? ZERO), 0);
  if (cuboid) {
    const offset = subtract(point, vec(cuboid.center));
    const [x, y, z] = AXES.map((axis) => dot(offset, rotate(axis, cuboid.rotation)));
    return length(zip(vec({ x, y, z }), vec(cuboid.halfExtents), (part, half) => Math.max(Math.abs(part) - half, 0)));
  }
  const { points: [start = point, end = start], radius } = solidOf(solid);
  return Math.max(distanceToSegment(point, start, end) - radius, 0);
}

/** The sphere in which a shot does damage, if it bursts. @param {InterceptRequest} request @param {Shot} shot */
export const blastOf = ({ projectile }, { burstPoint }) => burstPoint && { center: burstPoint, radius: scalar(projectile.splash?.radius) };
