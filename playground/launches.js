// Changes a request's kind of launch, and with it the fields that the contract does not allow beside the new one.

/** @import { InterceptRequest, Launch, Projectile } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { ARCS, LAUNCHES, SHOOTING, STRATEGIES, enumName } from "./messages.js";
import { length, toMessage, vec } from "./vec.js";

/** @type {Record<Launch, (keyof Projectile)[]>} */
const EXCLUDED = {
  speed: [],
  speedRange: [],
  flightTime: ["homing"],
  elevation: ["homing"],
  minSpeed: ["homing"],
  apexHeight: ["homing"],
  hitscan: [
    "thrust", "burnTime", "quadraticDrag", "dragCurve", "maxSpeed", "spin", "bounce", "fuse", "homing",
    "linearDrag", "wind", "stepping", "gravity", "acceleration", "friction", "airScaleHeight", "attractors",
  ],
};
/** @type {Launch[]} */
const NEED_GRAVITY = ["apexHeight", "elevation", "minSpeed"];

/** @type {(launch: Launch, field: keyof Projectile) => boolean} */
export const allows = (launch, field) => !EXCLUDED[launch].includes(field);

/** @param {Launch} launch */
export const takesAim = (launch) => launch === "speed" || launch === "hitscan";

/**
 * Returns the contract's names for the fields that it dropped, and whether it added gravity.
 * @template {Launch} L
 * @param {InterceptRequest} request
 * @param {L} launch
 * @param {Projectile[L]} value
 * @param {Vec} gravity For a launch that needs some, if the request has none.
 */
export function changeLaunch(request, launch, value, gravity) {
  const { projectile } = request;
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
  if (NEED_GRAVITY.includes(launch)) drop(projectile, "friction");
  if (!takesAim(launch)) drop(request, "aim");
  const strategy = enumName(STRATEGIES, request.strategy);
  const suits = launch === "speed" || launch === "speedRange";
  if (!suits && enumName(ARCS, request.arc) === "ARC_CHOICE_HIGH") drop(request, "arc");
  const isGeneral = strategy === "STRATEGY_BRACKETING" || strategy === SHOOTING;
  if (!suits && !isGeneral && (launch !== "hitscan" || strategy !== "STRATEGY_CLOSED_FORM")) drop(request, "strategy");
  const addsGravity = NEED_GRAVITY.includes(launch) && length(vec(projectile.gravity)) === 0;
  if (addsGravity) projectile.gravity = toMessage(gravity);
  return { dropped, addsGravity };
}
