// Why an answer is what it is, in sentences that name the fields to change.

/** @import { Analysis } from "./analysis.js" */
/** @import { Flight } from "./flight.js" */
/** @import { Path } from "./path.js" */
/** @import { Remedy } from "./remedy.js" */
/** @import { InterceptRequest, InterceptResponse, Shot, Turret } from "./messages.js" */
import { expiryOf, flightOf } from "./flight.js";
import { formatDegrees, formatEnum, formatLength, formatNumber, formatPercent, formatSeconds } from "./format.js";
import { closestPass } from "./grade.js";
import { hitboxesOf } from "./hitboxes.js";
import { BLOCKED, EXPIRED, HIT, ITERATION_LIMIT, MISS, NO_SHOT, UNSAFE, impactTime, isBomb, maxTimeOf, scalar, toleranceOf, topSpeedOf } from "./messages.js";
import { anglesOf, pivotAt, slewOf, stopsPassed } from "./mount.js";
import { ROUNDING } from "./path.js";
import { ZERO, distance, length, vec } from "./vec.js";

/** @type {(id: string | undefined, otherwise?: string) => string} */
const named = (id, otherwise = "an obstacle with no id") => (id ? `“${id}”` : otherwise);

/** @param {InterceptResponse | undefined} response */
const found = (response) => (response && !NO_SHOT.includes(response.outcome) ? response.shot : undefined);

/** @param {Analysis} analysis */
export function explain(analysis) {
  const { outcome } = analysis.response;
  if (outcome === HIT) return [explainHit(analysis), ...explainChoice(analysis)].join(" ");
  if (!analysis.request.target) return `The shot ${objection(analysis.request, analysis.response)}.`;
  const why = NO_SHOT.includes(outcome) ? explainNoShot(analysis) : explainRuledOut(analysis);
  const maxWait = scalar(analysis.request.shooter?.maxWait);
  const waited = maxWait > 0 && outcome !== ITERATION_LIMIT && `No launch within the max_wait of ${formatSeconds(maxWait)} hits.`;
  return [why, waited, analysis.remedy && suggest(analysis.request, analysis.remedy)].filter(Boolean).join(" ");
}

/** @type {(request: InterceptRequest, remedy: Remedy) => string} */
function suggest(request, { field, value, response, raisesCap }) {
  const amount = field === "elevation" ? formatDegrees(value) : field === "lifetime" || field === "fuse" ? formatSeconds(value) : formatNumber(value);
  const change = `With ${field}${raisesCap ? " and max_speed" : ""} at ${amount}`;
  return response.outcome === HIT ? `${change}, it would hit.` : `${change} it is in reach, but the shot ${objection(request, response)}.`;
}

/** @param {Analysis} analysis */
function explainRuledOut({ request, response, otherShots, whatIf }) {
  // With a handicap, the ideal shot may be safe and every spoiled one not.
  if (response.outcome === UNSAFE && request.handicap) {
    const harm = response.blockedBy ? `the friend “${response.blockedBy}”` : "a friend, or end within min_range";
    return `No shot with this handicap is safe: each would harm ${harm}.`;
  }
  const others = otherShots
    .filter(({ isIdeal }) => !isIdeal)
    .slice(0, 1)
    .map((other) => `The ${other.name} ${other.outcome === HIT ? "would hit" : objection(request, other)}.`);
  const ideal = { ...response, shot: response.idealShot ?? response.shot };
  const turn = whatIf.tighterTurn?.outcome === HIT ? [explainSlowTurn(request)] : [];
  return [...turn, `The shot ${objection(request, ideal)}.`, ...others].join(" ");
}

/**
 * What rules a shot out, to follow its name.
 * @param {InterceptRequest} request
 * @param {Pick<InterceptResponse, "outcome" | "shot" | "blockedBy">} response
 */
function objection(request, { outcome, shot, blockedBy }) {
  const flight = flightOf(request, outcome, shot);
  const { end } = flight;
  switch (outcome) {
    case MISS: {
      const story = `${bouncesOf(flight)}${endingOf(request, shot, flight)}`;
      return request.target ? `misses the target's centre by ${formatLength(scalar(shot.missDistance))}. It ${story}` : story;
    }
    case BLOCKED:
      return `is blocked by ${named(blockedBy)} at ${formatSeconds(end.time)}`;
    case UNSAFE:
      return `would harm ${blockedBy ? `the friend “${blockedBy}”` : "a friend"}`;
    case EXPIRED: {
      const { field, time } = expiryOf(request.projectile);
      return `needs ${formatSeconds(scalar(shot.flightTime))}, and the projectile's ${field} is ${formatSeconds(time)}`;
    }
    case "OUTCOME_TOO_CLOSE": {
      const range = distance(end.position, pivotAt(request.shooter, end.time));
      return `ends ${formatNumber(range)} from the shooter, and min_range is ${formatNumber(scalar(request.minRange))}`;
    }
    case "OUTCOME_OUT_OF_TRAVERSE": {
      const angles = anglesOf(shot);
      const passed = stopsPassed(request.shooter?.turret ?? {}, angles).map(
        ({ field, axis, angle }) => `${axis} ${formatDegrees(angles[axis])}, past the stop ${field} at ${formatDegrees(angle)}`,
      );
      return `needs ${passed.join(", and ") || "an angle past the turret's stops"}`;
    }
    default:
      return "cannot reach the target";
  }
}

/** How a given aim's flight ends, when not on the target. @type {(request: InterceptRequest, shot: Shot, flight: Flight) => string} */
function endingOf(request, shot, { end: { time, contact } }) {
  const [when, flightTime, lifetime] = [formatSeconds(time), scalar(shot.flightTime), scalar(request.projectile.lifetime)];
  if (contact) return `${shot.burstPoint ? "bursts" : "ends"} on ${named(contact.obstacle)} at ${when}`;
  if (shot.burstPoint) return `bursts at ${when}`;
  if (request.projectile.hitscan) return "meets nothing";
  if (lifetime > 0 && flightTime >= lifetime * (1 - ROUNDING)) return `expires at ${when}`;
  return flightTime >= maxTimeOf(request) * (1 - ROUNDING) ? `is followed no further than limits.max_time, at ${when}` : `ends at ${when}`;
}

/** @param {Analysis} analysis */
function explainNoShot(analysis) {
  const { request, response, whatIf, strategies } = analysis;
  const { outcome, shot, idealShot = shot, iterations = 0 } = response;
  const miss = scalar(idealShot.missDistance);
  const closest = miss > toleranceOf(request) ? ` The closest misses by ${formatNumber(miss)}, at ${formatSeconds(impactTime(idealShot))}.` : "";
  if (outcome === ITERATION_LIMIT) {
    const allowed = scalar(request.limits?.maxIterations) || iterations;
    if (iterations < allowed) return `No shot was found within limits.tolerance, which is ${formatNumber(toleranceOf(request))}.${closest}`;
    return `The search used up limits.max_iterations, which is ${allowed}. A hit may still exist.${closest}`;
  }
  // Given time, a slow turn may come round in the end, but the turn is the cause.
  if (found(whatIf.tighterTurn)) return `${explainSlowTurn(request)}${closest}`;
  const [later, instant] = [found(whatIf.moreTime), found(whatIf.instantTurret)];
  if (later) {
    const [wait, flight] = [scalar(later.launchTime) - scalar(request.shooter?.delay), scalar(later.flightTime)];
    const need = wait > flight ? `a wait of ${formatSeconds(wait)}` : `a flight of ${formatSeconds(flight)}`;
    if (Math.max(wait, flight) > maxTimeOf(request)) return `The shot needs ${need}, and limits.max_time is ${formatSeconds(maxTimeOf(request))}.`;
  }
  if (instant) return explainSlowTurret(request.shooter?.turret ?? {}, instant);
  const better = strategies.find(({ result }) => found(result.response));
  if (better) return `${formatEnum(response.strategy)} passes over a shot that ${formatEnum(better.strategy).toLowerCase()} finds.`;
  return `${explainOutOfReach(analysis)}${closest}`;
}

/** @param {Analysis} analysis */
function explainOutOfReach({ request: { projectile }, whatIf, remedy, forecast }) {
  if (remedy?.field === "elevation") {
    const fault = remedy.value > remedy.given ? "low: at any speed, the shot passes under the target" : "high";
    return `The elevation of ${formatDegrees(remedy.given)} is too ${fault}.`;
  }
  if (remedy?.field === "apex_height") return `The apex_height of ${formatNumber(remedy.given)} is too low: the target is above the top of the arc.`;
  const [given, cap] = [topSpeedOf(projectile), scalar(projectile.maxSpeed) || Infinity];
  const speed = Math.min(given, cap);
  const limit = `${cap < given ? "max_speed" : projectile.speedRange ? "speed_range.max" : "speed"} of ${formatNumber(speed)}`;
  const [isInRange, pace] = [found(whatIf.stillTarget), forecast ? finalSpeed(forecast) : 0];
  if (isInRange && speed > 0 && pace >= speed * (1 - ROUNDING) && !scalar(projectile.thrust)) {
    return `The target outruns the shot: it moves at ${formatNumber(pace)}, against a ${limit}.`;
  }
  if (!remedy) return "No such shot reaches the target.";
  return isInRange
    ? `The target is in range now, but gets away before a shot with a ${limit} can arrive.`
    : `The ${limit} is too low: the shot falls short.`;
}

/** @param {Path} path */
const finalSpeed = ({ start, end, points }) => (distance(points.at(-2) ?? ZERO, points.at(-1) ?? ZERO) * (points.length - 1)) / (end - start);

/** @param {InterceptRequest} request */
const explainSlowTurn = ({ projectile }) =>
  `The projectile cannot come round at its turn_rate of ${formatDegrees(scalar(projectile.homing?.turnRate))} a second.`;

/** @type {(turret: Turret, instant: Shot) => string} */
function explainSlowTurret(turret, instant) {
  const [yaw, pitch] = [slewOf(turret, "yaw", anglesOf(instant)), slewOf(turret, "pitch", anglesOf(instant))];
  const { axis, by, rate, seconds } = yaw.seconds >= pitch.seconds ? yaw : pitch;
  return `The turret is too slow. It is ${formatDegrees(Math.abs(by))} of ${axis} off the aim, which takes ${formatSeconds(seconds)} ` +
    `at its ${axis}_rate of ${formatDegrees(rate)} a second, and the target gets away first.`;
}

/** @param {Analysis} analysis */
function explainHit({ request, response: { shot, idealShot }, flight, grade }) {
  const { end } = flight;
  if (idealShot && grade.isSpoiled) {
    const fate = end.contact ? `ends on ${named(end.contact.obstacle)}` : `passes ${formatLength(closestPass(shot, Infinity))} from the target's centre`;
    return `The handicap spoils this shot, which ${fate}. The ideal shot would hit at ${formatSeconds(impactTime(idealShot))}.`;
  }
  const story = `${bouncesOf(flight)}${arrivalOf(request, shot, flight)}`;
  if (shot.hitProbability === undefined) return `The shot ${story}.${idealShot ? " It does so despite its handicap." : ""}`;
  return `The target's path is a guess from its history, and the chance of ${request.projectile.splash ? "damage" : "a hit"} ` +
    `is ${formatPercent(shot.hitProbability)}. On the path that is drawn, the shot ${story}.`;
}

/** @param {Flight} flight */
function bouncesOf({ bounces }) {
  return bounces.length > 0 ? `bounces off ${bounces.map(({ obstacle }) => named(obstacle)).join(", then ")}, and ` : "";
}

/** @type {(request: InterceptRequest, shot: Shot, flight: Flight) => string} */
function arrivalOf(request, shot, { end: { time, contact } }) {
  const [when, miss, fuse] = [formatSeconds(time), scalar(shot.missDistance), scalar(request.projectile.fuse)];
  if (shot.burstPoint && fuse > 0 && scalar(shot.flightTime) >= fuse) return `bursts within reach of the target when its fuse ends, at ${when}`;
  if (shot.burstPoint && contact) return `bursts on ${named(contact.obstacle)} at ${when}, and its blast reaches the target`;
  if (shot.burstPoint && scalar(request.projectile.proximity) > 0) return `bursts near the target at ${when}`;
  if (shot.burstPoint) return `bursts on ${named(shot.hitbox, "the target")} at ${when}`;
  if (request.projectile.homing) return `homes in, and strikes ${named(shot.hitbox, "the target")} at ${when}`;
  if (request.aim || hitboxesOf(request.target).length > 0) return `strikes ${named(shot.hitbox, "the target")} at ${when}`;
  return miss > toleranceOf(request) ? `grazes the target, ${formatNumber(miss)} from its centre` : `meets the target at ${when}`;
}

/** Why a simpler shot would not do. @param {Analysis} analysis */
function explainChoice({ request, response, flight, otherShots, whatIf: { noWait } }) {
  const { shooter } = request;
  const launchTime = scalar((response.idealShot ?? response.shot).launchTime);
  const passedOver = otherShots.find(({ outcome, isSimpler }) => isSimpler && outcome !== HIT);
  const successor = flight.bounces.length > 0 ? "a bank shot" : length(vec(request.projectile.gravity)) > 0 ? "the lob" : "a later shot";
  const sentences = passedOver ? [`The ${passedOver.name} ${objection(request, passedOver)}, so ${successor} takes over.`] : [];
  if (launchTime <= scalar(shooter?.delay)) return sentences;
  if (isBomb(request.projectile)) return [...sentences, `The bomb is held until ${formatSeconds(launchTime)}, so that it falls on the target.`];
  const launch = `The launch waits until ${formatSeconds(launchTime)}`;
  if (noWait && noWait.outcome !== HIT) return [...sentences, `${launch}: a shot with no wait ${objection(request, noWait)}.`];
  const isForTurret = !scalar(shooter?.maxWait) || (noWait && scalar(noWait.shot.launchTime) >= launchTime * (1 - ROUNDING));
  return [...sentences, isForTurret ? `${launch} for the turret to turn.` : `${launch}, within max_wait.`];
}
