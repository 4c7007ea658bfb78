// Asks the service for everything that the page shows about one request.

/** @import { Blocker } from "./blocker.js" */
/** @import { Flight } from "./flight.js" */
/** @import { Grade } from "./grade.js" */
/** @import { InterceptRequest, InterceptResponse, InterceptResult, Target } from "./messages.js" */
/** @import { OtherShot } from "./other-shots.js" */
/** @import { Path } from "./path.js" */
/** @import { Reach } from "./reach.js" */
/** @import { Remedy } from "./remedy.js" */
/** @import { Service } from "./service.js" */
/** @import { WhatIf } from "./what-if.js" */
import { blockerOf } from "./blocker.js";
import { flightOf } from "./flight.js";
import { gradeOf } from "./grade.js";
import { hitboxesOf, sizeOf, struckHitbox } from "./hitboxes.js";
import { ARCS, EXPIRED, NO_SHOT, SHOOTING, STRATEGIES, impactTime, scalar } from "./messages.js";
import { otherShotsOf } from "./other-shots.js";
import { PATH_POINTS, pathOf } from "./path.js";
import { muzzleSpeed, reachFrom, reachProbes } from "./reach.js";
import { findRemedy } from "./remedy.js";
import { Failure } from "./service.js";
import { distance, vec } from "./vec.js";
import { variantsOf } from "./what-if.js";

/**
 * @typedef {object} Analysis
 * @property {InterceptRequest} request
 * @property {InterceptResponse} response
 * @property {Flight} flight
 * @property {Grade} grade
 * @property {OtherShot[]} otherShots
 * @property {{strategy: string, result: InterceptResult}[]} strategies
 * @property {WhatIf} whatIf
 * @property {number} duration How long the playback lasts.
 * @property {Path} [forecast] The target from time zero until the last shot lands.
 * @property {Remedy} [remedy]
 * @property {Reach} [reach]
 * @property {number} [struck] The place among the hitboxes of the one that the shot ends on.
 * @property {Blocker} [blocker]
 */

/** The size, as a share of a body's, of a hitbox that stands for its centre. */
const SPECK = 1e-3;

/**
 * Throws a Failure if the service refuses the request.
 * @param {Service} service
 * @param {InterceptRequest} request
 * @returns {Promise<Analysis>}
 */
export async function analyse(service, request) {
  const { surroundings, ...bare } = request;
  const drawn = { ...bare, pathPoints: PATH_POINTS };
  const perfect = { ...drawn, handicap: undefined, strategy: undefined };
  const solved = { ...perfect, aim: undefined };
  // Each arc is asked for by name, because `alternatives` leaves out one that is ruled out.
  const [asked, low, high] = await service.interceptBatch(
    [drawn, { ...solved, arc: ARCS[1], includeAlternatives: true }, { ...solved, arc: ARCS[2] }],
    surroundings,
  );
  const response = asked?.response;
  if (!response) throw new Failure(asked?.error?.message ?? "", "");

  const { outcome, shot } = response;
  const flightTime = flightToShow(request, response);
  const duration = scalar(shot.launchTime) + flightTime;
  const arcs = { low: low?.response, high: high?.response };
  const horizon = Math.max(duration, ...otherShotsOf(request, response, arcs).map((other) => impactTime(other.shot)));
  // Where the server itself chooses SHOOTING, there is no reach sphere, and every strategy ends in that one.
  const isShooting = Boolean(request.aim) || (arcs.low ?? response).strategy === SHOOTING;
  const rivals = isShooting ? [] : STRATEGIES.slice(1);
  const variants = variantsOf(perfect, response);
  const probes = request.target && [
    forecastProbe(request, request.target, horizon),
    ...rivals.map((strategy) => ({ ...bare, strategy })),
    ...variants.map(([, variant]) => variant),
    ...(isShooting ? [] : reachProbes(request, shot, flightTime)),
  ];
  const results = probes ? await service.interceptBatch(probes, surroundings) : [];
  const followed = results.shift()?.response;
  const compared = rivals.map((strategy) => ({ strategy, result: results.shift() ?? {} }));
  /** @type {WhatIf} */
  const whatIf = Object.fromEntries(variants.map(([name]) => [name, results.shift()?.response]));
  const flight = flightOf(request, outcome, shot);
  const struck = outcome === EXPIRED ? undefined : struckHitbox(request, shot, flight.end);
  return {
    request,
    response,
    flight,
    grade: gradeOf(request, response, flight),
    otherShots: otherShotsOf(request, response, { ...arcs, direct: whatIf.noBounce }),
    strategies: isShooting ? [{ strategy: SHOOTING, result: { response } }] : compared,
    whatIf,
    remedy: await findRemedy(service, request, response),
    duration,
    forecast: followed && pathOf(followed.shot, "targetPath"),
    reach: reachFrom(results),
    struck,
    blocker: blockerOf(request, response, struck !== undefined),
  };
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
 * @param {Target} target
 * @param {number} horizon
 * @returns {InterceptRequest}
 */
function forecastProbe({ shooter, projectile, ignoreObstacles, planeNormal }, target, horizon) {
  const body = hitboxesOf(target);
  // A touch would end the path early, and a tall walker is a hitbox unless it is given another.
  const speck = body.slice(0, 1).map((hitbox) => ({ sphere: { radius: SPECK * sizeOf(hitbox) } }));
  // A History needs something to hit, and its size decides which guess is best.
  const radius = scalar(projectile.radius) || (body.length || scalar(target.radius) ? 0 : projectile.splash?.radius);
  return {
    shooter: { position: shooter?.position },
    target: target.history ? target : { ...target, rotation: undefined, hitboxes: scalar(target.walker?.height) ? speck : undefined },
    projectile: { flightTime: horizon, radius: target.history && radius },
    ignoreObstacles,
    planeNormal,
    limits: { maxTime: horizon },
    pathPoints: 2 * PATH_POINTS,
  };
}
