// Changes a request's kind of launch, and with it the fields that the contract does not allow beside the new one.

/** @import { InterceptRequest, Launch, Projectile } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { ARCS, LAUNCHES, STRATEGIES, enumName, scalar } from "./messages.js";
import { length, toMessage, vec } from "./vec.js";

/** @type {(keyof Projectile)[]} */
const NEED_SPEED = ["thrust", "burnTime", "quadraticDrag", "dragCurve", "maxSpeed", "spin", "bounce", "fuse", "homing"];
/** @type {(keyof Projectile)[]} */
const NEED_VACUUM = [...NEED_SPEED, "linearDrag", "wind", "stepping"];

/** @type {Record<Launch, (keyof Projectile)[]>} */
const EXCLUDED = {
  speed: [],
  speedRange: [],
  flightTime: NEED_SPEED,
  elevation: NEED_SPEED,
  minSpeed: NEED_SPEED,
  apexHeight: NEED_VACUUM,
  hitscan: [...NEED_VACUUM, "gravity"],
};
/** @type {Launch[]} */
const NEED_GRAVITY = ["apexHeight", "elevation", "minSpeed"];

/** @type {(launch: Launch, field: keyof Projectile) => boolean} */
export const allows = (launch, field) => !EXCLUDED[launch].includes(field);

/**
 * Returns the contract's names for the fields that it dropped, and whether it added gravity.
 * @template {Launch} L
 * @param {InterceptRequest} request
 * @param {L} launch
 * @param {Projectile[L]} value
 * @param {Vec} gravity For a launch that needs some, if the request has none.
 */
export function changeLaunch(request, launch, value, gravity) {
  const { shooter = {}, projectile } = request;
  /** @type {string[]} */
  const dropped = [];
  /** @type {<T extends object>(owner: T, ...fields: (keyof T)[]) => void} */
  const drop = (owner, ...fields) => {
    for (const field of fields) {
      if (owner[field]) dropped.push(String(field).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
      delete owner[field];
    }
  };
  for (const other of LAUNCHES) delete projectile[other];
  projectile[launch] = value;
  drop(projectile, ...EXCLUDED[launch]);
  if (!scalar(projectile.linearDrag) && !scalar(projectile.quadraticDrag)) drop(projectile, "wind");
  if (launch === "apexHeight") {
    drop(shooter, "barrelLength");
    drop(shooter.turret ?? {}, "muzzleSide", "muzzleRise");
  }
  const strategy = enumName(STRATEGIES, request.strategy);
  const suits = launch === "speed" || launch === "speedRange";
  if (!suits && enumName(ARCS, request.arc) === "ARC_CHOICE_HIGH") drop(request, "arc");
  if (!suits && strategy !== "STRATEGY_BRACKETING" && (launch !== "hitscan" || strategy !== "STRATEGY_CLOSED_FORM")) drop(request, "strategy");
  const addsGravity = NEED_GRAVITY.includes(launch) && length(vec(projectile.gravity)) === 0;
  if (addsGravity) projectile.gravity = toMessage(gravity);
  return { dropped, addsGravity };
}
