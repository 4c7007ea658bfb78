// Finds a value of one field with which a miss becomes a hit. Each is tried on the server, so none is a guess.

/** @import { InterceptRequest, InterceptResponse, Projectile } from "./messages.js" */
/** @import { Service } from "./service.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { expiryOf } from "./flight.js";
import { BLOCKED, EXPIRED, HIT, NO_SHOT, UNREACHABLE, isBomb, launchOf, maxTimeOf, scalar, topSpeedOf } from "./messages.js";
import { ZERO, dot, length, scale, subtract, tryNormalize, vec } from "./vec.js";

/** @typedef {"speed" | "speed_range.max" | "elevation" | "apex_height" | "lifetime" | "fuse"} Field */

/**
 * @typedef {object} Remedy
 * @property {Field} field
 * @property {number} given
 * @property {number} value One that hits or, if none does, the first with which there is a shot at all.
 * @property {InterceptResponse} response The answer with that value.
 * @property {boolean} raisesCap Whether max_speed was raised to the value too.
 */

/** @typedef {{field: Field, given: number, values: number[], change: (value: number) => Projectile}} Trials */

const FACTORS = [1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 5, 10, 30, 100];
const ELEVATIONS = [0, 10, 20, 30, 40, 50, 60, 70, 80, 85, 89];
/** Values tried in one call. Most misses are mended by one of the first few. */
const BATCH = 4;

/** Rising from `least`, to two significant digits. @param {number} least */
const above = (least) => FACTORS.map((factor) => Number((factor * least).toPrecision(2)));

/**
 * @param {Service} service
 * @param {InterceptRequest} request
 * @param {InterceptResponse} response
 * @returns {Promise<Remedy | undefined>}
 */
export async function findRemedy(service, request, response) {
  const trials = trialsFor(request, response);
  if (!trials) return undefined;
  const { field, given, values, change } = trials;
  const { surroundings, projectile, ...rest } = request;
  /** @type {Remedy[]} */
  const tried = [];
  while (values.length > 0) {
    const batch = values.splice(0, BATCH).map((value) => ({ value, changed: { ...projectile, ...change(value) } }));
    const results = await service.interceptBatch(batch.map(({ changed }) => ({ ...rest, projectile: changed })), surroundings);
    for (const [index, { value, changed }] of batch.entries()) {
      const answer = results[index]?.response;
      if (answer) tried.push({ field, given, value, response: answer, raisesCap: changed.maxSpeed !== projectile.maxSpeed });
    }
    const hit = tried.find((remedy) => remedy.response.outcome === HIT);
    if (hit) return hit;
  }
  return response.outcome === UNREACHABLE ? tried.find((remedy) => !NO_SHOT.includes(remedy.response.outcome)) : undefined;
}

/** @type {(request: InterceptRequest, response: InterceptResponse) => Trials | undefined} */
function trialsFor(request, { outcome, shot, idealShot = shot }) {
  const { projectile } = request;
  if (outcome === EXPIRED) {
    const { field, time: given } = expiryOf(projectile);
    return { field, given, values: above(Math.max(given, scalar(idealShot.flightTime))), change: (value) => ({ [field]: value }) };
  }
  if (outcome !== UNREACHABLE && outcome !== BLOCKED) return undefined;
  const gap = subtract(targetPosition(request), shooterPosition(request));
  const rise = dot(gap, tryNormalize(scale(vec(projectile.gravity), -1)) ?? ZERO);
  const launch = launchOf(projectile);
  if (launch === "elevation") {
    const given = scalar(projectile.elevation);
    const values = [...ELEVATIONS.filter((angle) => angle > given), ...ELEVATIONS.filter((angle) => angle < given).reverse()];
    return { field: "elevation", given, values, change: (elevation) => ({ elevation }) };
  }
  if (launch === "apexHeight") {
    const given = scalar(projectile.apexHeight);
    return { field: "apex_height", given, values: above(Math.max(given, rise)), change: (apexHeight) => ({ apexHeight }) };
  }
  if (outcome === BLOCKED || isBomb(projectile) || (launch !== "speed" && launch !== "speedRange")) return undefined;
  const [given, cap] = [topSpeedOf(projectile), scalar(projectile.maxSpeed)];
  const leastInVacuum = Math.sqrt(length(vec(projectile.gravity)) * Math.max(length(gap) + rise, 0));
  return {
    field: launch === "speed" ? "speed" : "speed_range.max",
    given,
    values: above(Math.max(given, leastInVacuum, length(gap) / maxTimeOf(request))),
    change: (speed) => ({
      ...(launch === "speed" ? { speed } : { speedRange: { ...projectile.speedRange, max: speed } }),
      ...(cap > 0 && cap < speed && { maxSpeed: speed }),
    }),
  };
}
