// How good an answer is, in a word or two. The outcome HIT covers a long shot and a handicapped miss as well.

/** @import { Flight } from "./flight.js" */
/** @import { InterceptRequest, InterceptResponse, Shot } from "./messages.js" */
import { formatEnum, formatPercent } from "./format.js";
import { HIT, scalar, toleranceOf } from "./messages.js";
import { pathOf } from "./path.js";
import { ZERO, add, distanceToSegment, scale, subtract } from "./vec.js";

/** @typedef {{title: string, style: "hit" | "unsure" | "miss", isSpoiled?: boolean}} Grade */

/** A lower chance is not shown in the colour of a hit. */
const LIKELY = 0.8;

/**
 * @param {InterceptRequest} request
 * @param {InterceptResponse} response
 * @param {Flight} flight
 * @returns {Grade}
 */
export function gradeOf(request, { outcome, shot, idealShot }, flight) {
  if (outcome !== HIT) return { title: formatEnum(outcome), style: "miss" };
  if (idealShot && !lands(request, shot, flight)) return { title: "Handicapped miss", style: "unsure", isSpoiled: true };
  const chance = shot.hitProbability;
  if (chance === undefined) return { title: "Hit", style: "hit" };
  return { title: `${formatPercent(chance)} chance`, style: chance < LIKELY ? "unsure" : "hit" };
}

/** @type {(request: InterceptRequest, shot: Shot, flight: Flight) => boolean} */
function lands(request, shot, { end }) {
  if (shot.damage !== undefined) return shot.damage > 0;
  const touch = scalar(request.target?.radius) + scalar(request.projectile.radius) + toleranceOf(request);
  return closestPass(shot, end.contact ? end.time : Infinity) <= touch;
}

/**
 * How near the projectile comes to the target's centre before `until`. A shot with the wrong lead may come
 * nearest after its path ends, so the last stretch is carried on.
 * @param {Shot} shot
 * @param {number} until
 */
export function closestPass(shot, until) {
  const [{ times, points }, target] = [pathOf(shot, "projectilePath"), pathOf(shot, "targetPath").points];
  const apart = points.map((point, index) => subtract(point, target[index] ?? ZERO)).filter((_, index) => (times[index] ?? 0) < until);
  const [before = ZERO, last = ZERO] = apart.slice(-2);
  if (until === Infinity) apart.push(add(last, scale(subtract(last, before), points.length)));
  return Math.min(...apart.map((end, index) => distanceToSegment(ZERO, apart[index - 1] ?? end, end)));
}
