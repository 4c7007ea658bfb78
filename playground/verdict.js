// The panel that gives the answer, or says why there is none.

/** @import { Analysis } from "./analysis.js" */
/** @import { Failure } from "./service.js" */
/** @import { Answer } from "./solver.js" */
import { byId, html } from "./dom.js";
import { explain } from "./explain.js";
import { formatDegrees, formatEnum, formatLength, formatNumber, formatPercent, formatSeconds, formatVector } from "./format.js";
import { EXPIRED, MISS, isBomb, scalar } from "./messages.js";
import { muzzleSpeed } from "./reach.js";
import { vec } from "./vec.js";

/** @param {Answer} answer */
export function showVerdict({ analysis, failure }) {
  const [style, title, reason] = analysis
    ? [analysis.grade.style, analysis.grade.title, explain(analysis)]
    : failure ? describe(failure) : ["waiting", "Solving…", "Waiting for the answer."];
  byId("verdict", HTMLElement).className = style;
  byId("outcome", HTMLElement).textContent = title;
  byId("reason", HTMLElement).textContent = reason;
  const figures = analysis ? figuresOf(analysis) : [];
  byId("figures", HTMLElement).replaceChildren(
    ...figures.flatMap(([name, value]) => (name && value ? [html("dt", {}, name), html("dd", {}, value)] : [])),
  );
  if (analysis || failure) byId("token-form", HTMLElement).hidden = !failure?.needsToken;
}

/** @type {(failure: Failure) => [string, string, string]} */
function describe({ message, needsToken, isTransient }) {
  const sentence = message.endsWith(".") ? message : `${message}.`;
  if (isTransient) return ["waiting", "No answer", `${sentence} The page keeps trying.`];
  return ["miss", needsToken ? "Needs a token" : "Refused", sentence];
}

/** @param {Analysis} analysis */
function figuresOf({ request, response, flight: { end }, grade }) {
  const { outcome, shot, strategy } = response;
  const { target, projectile } = request;
  return [
    ["Outcome", grade.title !== formatEnum(outcome) && outcome],
    ["Direction", !isBomb(projectile) && formatVector(vec(shot.direction))],
    ["Muzzle speed", projectile.speed === undefined && !projectile.hitscan && formatNumber(muzzleSpeed(request, shot))],
    ["Impact point", outcome !== MISS && formatVector(vec(shot.impactPoint))],
    ["Miss distance", outcome === MISS && target && formatLength(scalar(shot.missDistance))],
    ["Launch time", formatSeconds(scalar(shot.launchTime))],
    ["Flight time", formatSeconds(scalar(shot.flightTime))],
    ["Yaw, pitch", shot.yaw !== undefined && `${formatDegrees(shot.yaw)}, ${formatDegrees(scalar(shot.pitch))}`],
    ["Hitbox", shot.hitbox],
    ["Burst point", shot.burstPoint && formatVector(vec(shot.burstPoint))],
    ["Expiry point", outcome === EXPIRED && formatVector(end.position)],
    ["Contact", !shot.burstPoint && end.contact && formatVector(end.position)],
    [target?.history ? "Expected damage" : "Damage", shot.damage !== undefined && formatLength(shot.damage)],
    [projectile.splash ? "Chance of damage" : "Chance of a hit", shot.hitProbability !== undefined && formatPercent(shot.hitProbability)],
    ["Solved by", formatEnum(strategy)],
  ];
}
