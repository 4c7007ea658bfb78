// Where the shooter is at each moment, and where its turret points.

/** @import { Shooter, Shot, Turret } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { scalar } from "./messages.js";
import { RADIANS_A_DEGREE, axisAndRate, rodrigues, turned } from "./turning.js";
import { ZERO, add, cross, projectOff, scale, subtract, tryNormalize, vec } from "./vec.js";

/** @typedef {{yaw: number, pitch: number}} Angles Degrees. */
/** @typedef {{field: string, axis: keyof Angles, angle: number}} Stop */

/** The same bearing, within half a turn of zero. @param {number} degrees */
const shortest = (degrees) => degrees - 360 * Math.round(degrees / 360);

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(shooter: Shooter | undefined, time: number) => Vec} */
export function hullCentreAt(shooter, time) {
  const [velocity, offset, { axis, rate }] = [vec(shooter?.velocity), vec(shooter?.hull?.pivotOffset), axisAndRate(shooter?.hull?.turn)];
  const travel = shooter?.hull?.steers && rate !== 0
    ? rodrigues(velocity, axis, Math.sin(rate * time) / rate, (1 - Math.cos(rate * time)) / rate, time)
    : scale(velocity, time);
  return add(subtract(vec(shooter?.position), offset), travel);
}

/** @type {(shooter: Shooter | undefined, time: number) => Vec} */
export const pivotAt = (shooter, time) => add(hullCentreAt(shooter, time), turned(shooter?.hull?.turn, vec(shooter?.hull?.pivotOffset), time));

/** @type {(shooter: Shooter | undefined, time: number) => Vec} */
export function pivotVelocityAt(shooter, time) {
  const [velocity, offset, { axis, rate }] = [vec(shooter?.velocity), vec(shooter?.hull?.pivotOffset), axisAndRate(shooter?.hull?.turn)];
  const swing = scale(cross(axis, turned(shooter?.hull?.turn, offset, time)), rate);
  return add(shooter?.hull?.steers ? turned(shooter?.hull?.turn, velocity, time) : velocity, swing);
}

/** @type {(shooter: Shooter, angles: Angles, time: number) => Vec} */
export function directionAt(shooter, { yaw, pitch }, time) {
  const up = tryNormalize(vec(shooter.turret?.up)) ?? ZERO;
  const forward = tryNormalize(projectOff(vec(shooter.turret?.forward), up)) ?? ZERO;
  const level = rodrigues(forward, up, Math.cos(yaw * RADIANS_A_DEGREE), Math.sin(yaw * RADIANS_A_DEGREE), 0);
  const direction = add(scale(level, Math.cos(pitch * RADIANS_A_DEGREE)), scale(up, Math.sin(pitch * RADIANS_A_DEGREE)));
  return turned(shooter.hull?.turn, direction, time);
}

/** From the pivot to the breech of a barrel that is set off to the side or above. @type {(shooter: Shooter, angles: Angles, time: number) => Vec} */
export const breechOffset = (shooter, { yaw, pitch }, time) =>
  add(
    scale(directionAt(shooter, { yaw: yaw + 90, pitch: 0 }, time), scalar(shooter.turret?.muzzleSide)),
    scale(directionAt(shooter, { yaw, pitch: pitch + 90 }, time), scalar(shooter.turret?.muzzleRise)),
  );

/** @type {(given: Turret | Shot) => Angles} */
export const anglesOf = ({ yaw, pitch }) => ({ yaw: scalar(yaw), pitch: scalar(pitch) });

/** The least and the greatest angle of an axis. @type {(turret: Turret, axis: keyof Angles) => [number, number]} */
export const rangeOf = ({ minYaw, maxYaw, minPitch, maxPitch }, axis) =>
  axis === "pitch"
    ? [scalar(minPitch ?? -90), scalar(maxPitch ?? 90)]
    : minYaw === undefined ? [-Infinity, Infinity] : [scalar(minYaw), scalar(maxYaw)];

/** Those that the request sets. @type {(turret: Turret) => Stop[]} */
export const stopsOf = ({ minYaw, maxYaw, minPitch, maxPitch }) =>
  Object.entries({ min_yaw: minYaw, max_yaw: maxYaw, min_pitch: minPitch, max_pitch: maxPitch })
    .filter(([, angle]) => angle !== undefined)
    .map(([field, angle]) => ({ field, axis: field.endsWith("yaw") ? "yaw" : "pitch", angle: scalar(angle) }));

/** @type {(turret: Turret, angles: Angles) => Stop[]} */
export const stopsPassed = (turret, angles) =>
  stopsOf(turret).filter(({ field, axis, angle }) => (field.startsWith("min") ? angles[axis] < angle : angles[axis] > angle));

/**
 * How an axis gets to `goal`, or to the stop on the way. `by` is signed, and a rate of zero takes no time.
 * @param {Turret} turret
 * @param {keyof Angles} axis
 * @param {Angles} goal
 */
export function slewOf(turret, axis, goal) {
  const [least, most] = rangeOf(turret, axis);
  const [given, middle] = [anglesOf(turret)[axis], (least + most) / 2];
  const isFree = least === -Infinity;
  const from = isFree || (given >= least && given <= most) ? given : clamp(middle + shortest(given - middle), least, most);
  const by = isFree ? shortest(goal[axis] - from) : clamp(goal[axis], least, most) - from;
  const rate = scalar(axis === "yaw" ? turret.yawRate : turret.pitchRate);
  return { axis, from, by, rate, seconds: rate > 0 ? Math.abs(by) / rate : 0 };
}

/** Where the barrel has got to, on its way to `goal`. @type {(turret: Turret, goal: Angles, time: number) => Angles} */
export function anglesAt(turret, goal, time) {
  const angle = (/** @type {keyof Angles} */ axis) => {
    const { from, by, seconds } = slewOf(turret, axis, goal);
    return from + by * (time >= seconds ? 1 : time / seconds);
  };
  return { yaw: angle("yaw"), pitch: angle("pitch") };
}
