// Asks the service for everything that the page shows about one request.

/** @import { InterceptRequest, InterceptResponse, InterceptResult, Shot } from "./messages.js" */
/** @import { Path } from "./path.js" */
/** @import { Reach } from "./reach.js" */
/** @import { Service } from "./service.js" */
import { hitboxesOf, sizeOf, struckHitbox } from "./hitboxes.js";
import { ARCS, HIT, STRATEGIES, impactTime, scalar } from "./messages.js";
import { PATH_POINTS, pathOf } from "./path.js";
import { muzzleSpeed, reachFrom, reachProbes } from "./reach.js";
import { distance, vec } from "./vec.js";

/** @typedef {{name: string, outcome: string, shot: Shot}} OtherShot */

/**
 * @typedef {object} Analysis
 * @property {InterceptRequest} request
 * @property {InterceptResponse} response
 * @property {OtherShot[]} otherShots
 * @property {{strategy: string, result: InterceptResult}[]} strategies
 * @property {number} duration How long the playback lasts.
 * @property {Path} [forecast] The target from time zero until the last shot lands.
 * @property {Reach} [reach]
 * @property {number} [struck] The place among the hitboxes of the one that the shot ends on.
 */

/** Shots that land within this share of each other's time are one shot, found twice. */
const SAME_TIME = 1e-3;
/** With these there is no shot, only a nearest attempt. */
const NO_SHOT = ["OUTCOME_UNREACHABLE", "OUTCOME_ITERATION_LIMIT"];
/** The size, as a share of a body's, of a hitbox that stands for its centre. */
const SPECK = 1e-3;

/**
 * Throws if the service refuses the request.
 * @param {Service} service
 * @param {InterceptRequest} request
 * @returns {Promise<Analysis>}
 */
export async function analyse(service, request) {
  const { surroundings, ...bare } = request;
  const drawn = { ...bare, pathPoints: PATH_POINTS };
  const perfect = { ...drawn, handicap: undefined, strategy: undefined };
  const named = STRATEGIES.slice(1);
  const [asked, low, high, ...compared] = await service.interceptBatch(
    [
      drawn,
      { ...perfect, arc: ARCS[1], includeAlternatives: true },
      { ...perfect, arc: ARCS[2] },
      ...named.map((strategy) => ({ ...bare, strategy })),
    ],
    surroundings,
  );
  const response = asked?.response;
  if (!response) throw new Error(asked?.error?.message);

  const { shot } = response;
  const otherShots = otherShotsOf(response, low?.response, high?.response);
  const flight = flightToShow(request, response);
  const duration = scalar(shot.launchTime) + flight;
  const horizon = Math.max(duration, ...otherShots.map((other) => impactTime(other.shot)));
  const [followed, ...probed] = await service.interceptBatch([
    forecastProbe(request, horizon),
    ...reachProbes(request, shot, flight),
  ]);
  return {
    request,
    response,
    otherShots,
    strategies: named.map((strategy, index) => ({ strategy, result: compared[index] ?? {} })),
    duration,
    forecast: followed?.response && pathOf(followed.response.shot, "targetPath"),
    reach: reachFrom(probed),
    struck: struckHitbox(request, shot),
  };
}

/**
 * Each arc is asked for by name, because `alternatives` leaves out one that is ruled out.
 * @param {InterceptResponse} response
 * @param {InterceptResponse | undefined} low
 * @param {InterceptResponse | undefined} high
 */
function otherShotsOf(response, low, high) {
  const found = [
    ...(response.idealShot ? [{ name: "ideal shot", outcome: response.outcome, shot: response.idealShot }] : []),
    ...(low ? [{ ...low, name: high ? "low arc" : "earliest shot" }] : []),
    ...(high ? [{ ...high, name: "high arc" }] : []),
    ...(low?.alternatives ?? []).map((shot) => ({ name: "later shot", outcome: HIT, shot })),
  ].filter(({ outcome }) => !NO_SHOT.includes(outcome));
  /** @type {(a: Shot, b: Shot) => boolean} */
  const same = (a, b) => Math.abs(impactTime(a) - impactTime(b)) <= SAME_TIME * impactTime(a);
  return found.filter(
    ({ shot }, index) =>
      !found.slice(0, index).some((earlier) => same(earlier.shot, shot)) &&
      (response.idealShot || !same(response.shot, shot)),
  );
}

/**
 * The closest miss at a fleeing target is often at time zero. Going on shows it outrun the reach.
 * @param {InterceptRequest} request
 * @param {InterceptResponse} response
 */
function flightToShow(request, { outcome, shot }) {
  const flight = scalar(shot.flightTime);
  const speed = muzzleSpeed(request, shot);
  if (flight > 0 || !NO_SHOT.includes(outcome) || speed === 0) return flight;
  return distance(vec(request.shooter?.position), vec(shot.impactPoint)) / speed;
}

/**
 * A throw of a given flight time always has an answer, and with it the target's path until then.
 * @param {InterceptRequest} request
 * @param {number} horizon
 * @returns {InterceptRequest}
 */
function forecastProbe({ shooter, target, projectile, surroundings, ignoreObstacles }, horizon) {
  const body = hitboxesOf(target);
  // A touch would end the path early, and a tall walker is a hitbox unless it is given another.
  const speck = body.slice(0, 1).map((hitbox) => ({ sphere: { radius: SPECK * sizeOf(hitbox) } }));
  // A History needs something to hit, and its size decides which guess is best.
  const radius = scalar(projectile.radius) || (body.length || scalar(target.radius) ? 0 : projectile.splash?.radius);
  return {
    shooter: { position: shooter?.position },
    target: target.history ? target : { ...target, hitboxes: scalar(target.walker?.height) ? speck : undefined },
    projectile: { flightTime: horizon, radius: target.history && radius },
    surroundings,
    ignoreObstacles,
    limits: { maxTime: horizon },
    pathPoints: 2 * PATH_POINTS,
  };
}
