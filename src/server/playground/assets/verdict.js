// The answer in words and figures.

/** @import { Analysis } from "./analysis.js" */
/** @import { InterceptRequest, InterceptResponse, Shot } from "./messages.js" */
import { byId, html } from "./dom.js";
import { formatEnum, formatLength, formatNumber, formatSeconds, formatVector } from "./format.js";
import { hitboxesOf } from "./hitboxes.js";
import { HIT, impactTime, scalar, toleranceOf } from "./messages.js";
import { endOf } from "./path.js";
import { add, distance, scale, vec } from "./vec.js";

/** @type {(id: string | undefined, otherwise: string) => string} */
const named = (id, otherwise) => (id ? `“${id}”` : otherwise);

/** @param {Analysis} analysis */
export function showVerdict(analysis) {
  const { outcome, shot, strategy } = analysis.response;
  const { target, projectile } = analysis.request;
  const contact = !shot.burstPoint && endOf(shot).contact;
  const figures = [
    ["Direction", formatVector(vec(shot.direction))],
    ["Impact point", formatVector(vec(shot.impactPoint))],
    ["Launch time", formatSeconds(scalar(shot.launchTime))],
    ["Flight time", formatSeconds(scalar(shot.flightTime))],
    ["Yaw, pitch", shot.yaw !== undefined && `${formatNumber(shot.yaw)}°, ${formatNumber(scalar(shot.pitch))}°`],
    ["Hitbox", shot.hitbox],
    ["Burst point", shot.burstPoint && formatVector(vec(shot.burstPoint))],
    ["Contact", contact && formatVector(vec(contact.position))],
    [target.history ? "Expected damage" : "Damage", shot.damage !== undefined && formatLength(shot.damage)],
    [projectile.splash ? "Chance of damage" : "Chance of a hit", shot.hitProbability !== undefined && `${Math.round(100 * shot.hitProbability)}%`],
    ["Solved by", formatEnum(strategy)],
  ];
  show(outcome === HIT ? "hit" : "miss", formatEnum(outcome), [explain(analysis), ...remarks(analysis)].join(" "));
  byId("figures", HTMLElement).append(
    ...figures.flatMap(([name, value]) => (name && value ? [html("dt", {}, name), html("dd", {}, value)] : [])),
  );
}

/** @param {string} message */
export const showRefusal = (message) => show("miss", "No answer", message);

/** @type {(style: string, title: string, reason: string) => void} */
function show(style, title, reason) {
  byId("verdict", HTMLElement).className = style;
  byId("outcome", HTMLElement).textContent = title;
  byId("reason", HTMLElement).textContent = reason;
  byId("figures", HTMLElement).replaceChildren();
}

/** @param {Analysis} analysis */
function explain({ request, response }) {
  const shot = response.idealShot ?? response.shot;
  const miss = scalar(shot.missDistance);
  const closest = `misses by ${formatNumber(miss)}, at ${formatSeconds(impactTime(shot))}`;
  switch (response.outcome) {
    case HIT:
      return explainHit(request, shot);
    case "OUTCOME_UNREACHABLE":
      return `No such shot reaches the target. The closest ${closest}.`;
    case "OUTCOME_ITERATION_LIMIT":
      return `The search ended before it could show a hit. Its best attempt ${closest}.`;
    case "OUTCOME_EXPIRED":
      return `The shot needs ${formatSeconds(scalar(shot.flightTime))}, and the projectile lasts ${formatSeconds(scalar(request.projectile.lifetime))}.`;
    case "OUTCOME_BLOCKED":
      return `The shot would hit, but ${named(response.blockedBy, "an obstacle with no id")} is in the way, at ${formatSeconds(endOf(shot).time)}.`;
    case "OUTCOME_TOO_CLOSE":
      return `The shot would hit, but it ends ${formatNumber(rangeOf(request, shot))} from the shooter, and the least range is ${formatNumber(scalar(request.minRange))}.`;
    case "OUTCOME_UNSAFE":
      return explainUnsafe(request, response);
    case "OUTCOME_OUT_OF_TRAVERSE":
      return `The shot needs yaw ${formatNumber(scalar(shot.yaw))}° and pitch ${formatNumber(scalar(shot.pitch))}°, which is beyond the turret's stops.`;
    default:
      return "";
  }
}

/** @type {(request: InterceptRequest, shot: Shot) => string} */
function explainHit(request, shot) {
  const { time, contact } = endOf(shot);
  const when = formatSeconds(time);
  const miss = scalar(shot.missDistance);
  if (shot.burstPoint && contact) return `The shot bursts on ${named(contact.obstacle, "an obstacle with no id")} at ${when}, and its blast reaches the target.`;
  if (shot.burstPoint) return `The shot bursts on ${named(shot.hitbox, "the target")} at ${when}.`;
  if (hitboxesOf(request.target).length > 0) return `The shot strikes ${named(shot.hitbox, "the target")} at ${when}.`;
  return miss > toleranceOf(request)
    ? `The shot grazes the target, ${formatNumber(miss)} from its centre.`
    : `The shot meets the target at ${when}.`;
}

/** @type {(request: InterceptRequest, response: InterceptResponse) => string} */
function explainUnsafe({ handicap }, { blockedBy }) {
  const friend = blockedBy ? `the friend “${blockedBy}”` : "a friend";
  // With a handicap, the ideal shot may be safe and every spoiled one not.
  if (handicap) return `No shot with this handicap is safe: each would harm ${friend}${blockedBy ? "" : ", or end within the least range"}.`;
  return `The shot would hit, but its blast would reach ${friend}.`;
}

/** From where the shooter has got to when the shot ends. @type {(request: InterceptRequest, shot: Shot) => number} */
function rangeOf({ shooter }, shot) {
  const { time, position } = endOf(shot);
  return distance(position, add(vec(shooter?.position), scale(vec(shooter?.velocity), time)));
}

/** @param {Analysis} analysis */
function remarks({ request, response, otherShots }) {
  const clear = response.outcome !== HIT && otherShots.find(({ outcome }) => outcome === HIT);
  const level = request.surroundings?.level;
  return [
    clear && `The ${clear.name} would hit.`,
    response.idealShot && response.outcome !== "OUTCOME_UNSAFE" && `That is the ideal shot: with its handicap, it ends ${formatLength(scalar(response.shot.missDistance))} from the centre.`,
    level && `The level “${level}” counts, but is not drawn.`,
    scalar(request.projectile.quadraticDrag) > 0 && "Under quadratic drag the reach is not a circle, and is not drawn.",
  ].filter(Boolean);
}
