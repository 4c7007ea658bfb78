// The parts of a request that can be dragged, and how a drag changes each.

/** @import { Camera } from "./camera.js" */
/** @import { Cuboid, InterceptRequest, Obstacle, Target, Vec3 } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { cornerOf, historyOf, shooterPosition, targetPosition } from "./bodies.js";
import { obstaclesOf } from "./messages.js";
import { AXES, ZERO, add, dot, projectOff, rotate, scale, subtract, toMessage, tryNormalize, vec, zip } from "./vec.js";

/** @typedef {(offset: Vec) => void} Drag Edits the request, given the whole way since the grab. */

/**
 * @typedef {object} Handle
 * @property {string} name Unique in the request.
 * @property {"shooter" | "target" | "velocity" | "aim" | "waypoint" | "corner"} kind
 * @property {Vec} at
 * @property {Vec} [from] Where an arrow starts.
 * @property {() => Drag} grab
 */

/** A cuboid cannot be dragged thinner than this. */
const THINNEST_PIXELS = 2;
const AIM_PIXELS = 90;
/** A dragged aim keeps this many decimals, which is far finer than a pixel. */
const AIM_DECIMALS = 4;

/**
 * @template {string} Field
 * @param {{[field in NoInfer<Field>]?: Vec3}} owner
 * @param {Field[]} fields
 * @returns {Drag}
 */
function dragFields(owner, fields, factor = 1) {
  const before = { ...owner };
  return (offset) => {
    for (const field of fields) owner[field] = toMessage(add(vec(before[field]), scale(offset, factor)));
  };
}

/**
 * Later handles lie over earlier ones.
 * @param {InterceptRequest} request
 * @param {Camera} camera
 * @returns {Handle[]}
 */
export function handlesOf(request, camera) {
  const { shooter, target } = request;
  const waypoints = target?.route?.waypoints ?? [];
  /** @type {(name: string, body: {velocity?: Vec3}, from: Vec) => Handle} */
  const arrow = (name, body, from) => ({
    name,
    kind: "velocity",
    from,
    at: add(from, scale(vec(body.velocity), camera.arrowSeconds)),
    grab: () => dragFields(body, ["velocity"], 1 / camera.arrowSeconds),
  });
  return [
    ...obstaclesOf(request).flatMap(({ cuboid }, index) => (cuboid ? [cornerHandle(cuboid, index, camera)] : [])),
    ...waypoints.map((waypoint, index) => /** @satisfies {Handle} */ ({
      name: `waypoint ${index + 1}`,
      kind: "waypoint",
      at: vec(waypoint),
      grab: () => (offset) => (waypoints[index] = toMessage(add(vec(waypoint), offset))),
    })),
    ...(shooter?.velocity ? [arrow("shooter's velocity", shooter, shooterPosition(request))] : []),
    ...(!target || target.route || target.history ? [] : [arrow("target's velocity", target, targetPosition(request))]),
    ...(request.aim ? [aimHandle(request, camera)] : []),
    {
      name: "shooter",
      kind: "shooter",
      at: shooterPosition(request),
      grab: () => dragFields((request.shooter ??= {}), ["position"]),
    },
    ...(target ? [/** @satisfies {Handle} */ ({ name: "target", kind: "target", at: targetPosition(request), grab: () => dragTarget(target) })] : []),
  ];
}

/** An arrow of a fixed length, which a drag only turns. @type {(request: InterceptRequest, camera: Camera) => Handle} */
function aimHandle(request, { zoom }) {
  const [from, arrow] = [shooterPosition(request), scale(tryNormalize(vec(request.aim)) ?? ZERO, AIM_PIXELS / zoom)];
  /** @type {Drag} */
  const drag = (offset) => {
    const aim = tryNormalize(add(arrow, offset));
    if (aim) request.aim = toMessage(zip(aim, aim, (part) => Number(part.toFixed(AIM_DECIMALS))));
  };
  return { name: "aim", kind: "aim", from, at: add(from, arrow), grab: () => drag };
}

/** A target with a history has no position of its own, so its samples move. @type {(target: Target) => Drag} */
function dragTarget(target) {
  const { history } = target;
  if (!history) return dragFields(target, ["position"]);
  const samples = historyOf(target);
  return (offset) => (history.positions = samples.flatMap((sample) => vec(toMessage(add(sample, offset)))));
}

/**
 * The corner at the top right of both views. The opposite one stays still.
 * @param {Cuboid} cuboid
 * @param {number} index
 * @param {Camera} camera
 * @returns {Handle}
 */
function cornerHandle(cuboid, index, { frame, zoom }) {
  /** @type {(direction: Vec) => Vec} */
  const local = (direction) => {
    const [x, y, z] = AXES.map((axis) => dot(direction, rotate(axis, cuboid.rotation)));
    return vec({ x, y, z });
  };
  const signs = zip(local(add(frame.right, add(frame.up, frame.away))), [1, 1, 1], (part) => (part < 0 ? -1 : 1));
  const grab = () => {
    const before = { ...cuboid };
    return (/** @type {Vec} */ offset) => {
      const growth = zip(local(offset), signs, (part, sign) => (part * sign) / 2);
      const halves = zip(vec(before.halfExtents), growth, (half, more) =>
        Math.max(half + more, Math.min(half, THINNEST_PIXELS / 2 / zoom)),
      );
      cuboid.halfExtents = toMessage(halves);
      const shift = subtract(cornerOf({ ...before, halfExtents: cuboid.halfExtents }, signs), cornerOf(before, signs));
      cuboid.center = toMessage(add(vec(before.center), shift));
    };
  };
  return { name: `corner of ${obstacleName(index)}`, kind: "corner", at: cornerOf(cuboid, signs), grab };
}

/** Ids need not be unique, so an obstacle's handle goes by its place. @param {number} index */
export const obstacleName = (index) => `obstacle ${index + 1}`;

/** Terrain stays where it is. @type {(obstacle: Obstacle) => Drag | undefined} */
function dragObstacle({ cuboid, sphere, capsule, halfSpace }) {
  if (capsule) return dragFields(capsule, ["start", "end"]);
  if (halfSpace) return dragFields(halfSpace, ["point"]);
  const centred = cuboid ?? sphere;
  return centred && dragFields(centred, ["center"]);
}

/** @type {(request: InterceptRequest, name: string) => Obstacle | undefined} */
export const obstacleNamed = (request, name) => obstaclesOf(request).find((_, index) => obstacleName(index) === name);

/** The drag stays in the plane of a 2D game. @type {(request: InterceptRequest, camera: Camera, name: string) => Drag | undefined} */
export function grab(request, camera, name) {
  const obstacle = obstacleNamed(request, name);
  const drag = obstacle ? dragObstacle(obstacle) : handlesOf(request, camera).find((handle) => handle.name === name)?.grab();
  const normal = tryNormalize(vec(request.planeNormal)) ?? ZERO;
  return drag && ((offset) => drag(projectOff(offset, normal)));
}
