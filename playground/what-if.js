// Variants of a request, each with one limit lifted or one ability taken away. Their answers show what decided its own.

/** @import { InterceptRequest, InterceptResponse } from "./messages.js" */
import { targetPosition } from "./bodies.js";
import { EXPIRED, HIT, UNREACHABLE, isBomb, maxTimeOf, scalar } from "./messages.js";
import { toMessage } from "./vec.js";

/** @typedef {"moreTime" | "stillTarget" | "instantTurret" | "tighterTurn" | "noWait" | "noBounce"} Variant */
/** @typedef {Partial<Record<Variant, InterceptResponse>>} WhatIf */

/** How many times a limit is raised. */
const LIFT = 10;

/**
 * Only those that bear on the answer.
 * @param {InterceptRequest} request With no handicap.
 * @param {InterceptResponse} response
 * @returns {[Variant, InterceptRequest][]}
 */
export function variantsOf(request, { outcome, shot, idealShot = shot }) {
  const { shooter, target, projectile, limits } = request;
  const { turret } = shooter ?? {};
  const { homing } = projectile;
  /** @type {[Variant, InterceptRequest][]} */
  const variants = [];
  if (outcome === UNREACHABLE) {
    variants.push(["moreTime", { ...request, limits: { ...limits, maxTime: LIFT * maxTimeOf(request) } }]);
    const still = { position: toMessage(targetPosition(request)), radius: target?.radius, hitboxes: target?.hitboxes };
    variants.push(["stillTarget", { ...request, target: still }]);
    if (scalar(turret?.yawRate) || scalar(turret?.pitchRate)) {
      variants.push(["instantTurret", { ...request, shooter: { ...shooter, turret: { ...turret, yawRate: 0, pitchRate: 0 } } }]);
    }
  } else if (outcome === HIT) {
    if (scalar(shooter?.maxWait) && !isBomb(projectile)) variants.push(["noWait", { ...request, shooter: { ...shooter, maxWait: undefined } }]);
    if (projectile.bounce && idealShot.contacts && !request.aim) {
      variants.push(["noBounce", { ...request, projectile: { ...projectile, bounce: undefined, fuse: undefined } }]);
    }
  }
  if (homing && (outcome === UNREACHABLE || outcome === EXPIRED)) {
    const turnRate = LIFT * scalar(homing.turnRate);
    variants.push(["tighterTurn", { ...request, projectile: { ...projectile, homing: { ...homing, turnRate } } }]);
  }
  return variants;
}
