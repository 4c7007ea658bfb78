// Whether a scene is 2D, which way is up, and which way each view looks. A request need not say.

/** @import { InterceptRequest } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { historyOf, shooterPosition, targetPosition } from "./bodies.js";
import { isTerrain, obstaclesOf, scalar } from "./messages.js";
import { AXES, ZERO, cross, dot, projectOff, scale, subtract, tryNormalize, vec } from "./vec.js";

/** @typedef {{request: InterceptRequest, view: string}} Scene `view` is the id of one of VIEWS. */
/** @typedef {{right: Vec, up: Vec, away: Vec, is2d: boolean}} Frame Unit vectors, as the side view sees them. */

/** @type {{id: string, name: string, is2d?: boolean, up?: Vec}[]} */
export const VIEWS = [
  { id: "3d", name: "3D" },
  { id: "2d-y-up", name: "2D, y up", is2d: true, up: AXES[1] },
  { id: "2d-y-down", name: "2D, y down", is2d: true, up: scale(AXES[1], -1) },
  ...AXES.flatMap((axis, index) => [
    { id: `3d-${"xyz"[index]}-up`, name: `3D, ${"xyz"[index]} up`, up: axis },
    { id: `3d-${"xyz"[index]}-down`, name: `3D, ${"xyz"[index]} down`, up: scale(axis, -1) },
  ]),
];

/** The cosine above which two directions are taken for one. */
const SAME_AXIS = 0.9999;

/** @param {string | null | undefined} id */
export const viewWithId = (id) => VIEWS.find((view) => view.id === id);

/**
 * @param {InterceptRequest} request
 * @param {string} [lastChosen] Settles a 2D scene in which nothing says which way is up.
 */
export function guessView(request, lastChosen) {
  if (!is2d(request)) return "3d";
  const [, y] = upHint(request) ?? ZERO;
  return y < 0 || (y === 0 && lastChosen === "2d-y-down") ? "2d-y-down" : "2d-y-up";
}

/** Whether everything lies and stays in the xy plane, and not merely on the x axis. @param {InterceptRequest} request */
function is2d(request) {
  const { shooter, target = {}, projectile, surroundings, aim } = request;
  const normal = tryNormalize(vec(request.planeNormal));
  if (normal) return Math.abs(normal[2]) > SAME_AXIS;
  const obstacles = obstaclesOf(request);
  const solids = [...obstacles, ...(target.hitboxes ?? [])];
  const vectors = [
    ...[shooter?.position, shooter?.velocity, shooter?.hull?.pivotOffset, aim],
    ...[projectile, target.flight ?? {}].flatMap(({ gravity, wind, acceleration, attractors = [] }) => [
      gravity, wind, acceleration, ...attractors.map(({ center }) => center),
    ]),
    ...[target.position, target.velocity, target.acceleration, target.walker?.gravity, ...(target.route?.waypoints ?? [])],
    ...solids.flatMap(({ cuboid, sphere, capsule }) => [cuboid?.center, sphere?.center, capsule?.start, capsule?.end]),
    ...obstacles.flatMap(({ halfSpace, velocity }) => [halfSpace?.normal, velocity]),
  ].map(vec).concat(historyOf(target));
  const sidesteps = target.walker && !target.walker.planeNormal && target.walker.up;
  const turnAxes = [target.turn?.axis, target.rotation?.axis, shooter?.hull?.turn?.axis, sidesteps || undefined].map(vec);
  return (
    !surroundings?.level && !obstacles.some(isTerrain) && !scalar(projectile.spin?.curve) &&
    turnAxes.every(([x, y]) => x === 0 && y === 0) &&
    vectors.every(([, , z]) => z === 0) && vectors.some(([, y]) => y !== 0)
  );
}

/**
 * Names the axis in the view of a scene whose last edit changed what its request says of up, as taking gravity away does.
 * @param {Scene} scene
 * @param {Frame} before
 */
export function keepUp(scene, before) {
  if (scene.view !== "3d" || before.is2d || dot(frameFor(scene).up, before.up) > SAME_AXIS) return;
  const likeness = (/** @type {typeof VIEWS[number]} */ { is2d, up = ZERO }) => (is2d ? 0 : dot(up, before.up));
  scene.view = VIEWS.reduce((best, view) => (likeness(view) > likeness(best) ? view : best)).id;
}

/** @param {InterceptRequest} request */
export function upHint({ shooter, target = {}, projectile }) {
  const hints = [
    scale(vec(projectile.gravity), -1),
    scale(vec(target.walker?.gravity), -1),
    scale(vec(target.flight?.gravity), -1),
    vec(target.walker?.up),
    vec(target.history?.up),
    vec(shooter?.turret?.up),
    vec(target.turn?.axis),
  ];
  return hints.map(tryNormalize).find(Boolean);
}

/**
 * In 2D, x is to the right. In 3D, that is the level axis that points most nearly from the shooter to the target.
 * @param {Scene} scene
 * @returns {Frame}
 */
export function frameFor({ request, view }) {
  const { is2d = false, up = upHint(request) ?? AXES[1] } = viewWithId(view) ?? {};
  const gap = is2d ? AXES[0] : subtract(targetPosition(request), shooterPosition(request));
  const level = AXES.filter((axis) => Math.abs(dot(axis, up)) < 0.9).flatMap((axis) => {
    const unit = tryNormalize(projectOff(axis, up));
    return unit ? [unit, scale(unit, -1)] : [];
  });
  const right = level.reduce((best, axis) => (dot(axis, gap) > dot(best, gap) ? axis : best));
  return { right, up, away: cross(up, right), is2d };
}

/** Such as "+y", or "≈+y" for a direction that is only nearest to that. @param {Vec} direction */
export function axisName(direction) {
  const sizes = direction.map(Math.abs);
  const largest = Math.max(...sizes);
  const index = sizes.indexOf(largest);
  return `${largest < SAME_AXIS ? "≈" : ""}${(direction[index] ?? 0) < 0 ? "−" : "+"}${"xyz"[index]}`;
}
