// The shots that are drawn beside the answer.

/** @import { Flight } from "./flight.js" */
/** @import { InterceptRequest, InterceptResponse, Shot } from "./messages.js" */
import { flightOf } from "./flight.js";
import { HIT, NO_SHOT, impactTime } from "./messages.js";

/**
 * @typedef {object} OtherShot
 * @property {string} name
 * @property {string} outcome
 * @property {string} [blockedBy]
 * @property {Shot} shot
 * @property {Flight} flight
 * @property {boolean} [isIdeal] The answer without its handicap.
 * @property {boolean} [isSimpler] It would have been the answer, had it hit.
 */

/** Shots that land within this share of each other's time are one shot, found twice. */
const SAME_TIME = 1e-3;

/** @type {(a: Shot, b: Shot) => boolean} */
const same = (a, b) => Math.abs(impactTime(a) - impactTime(b)) <= SAME_TIME * impactTime(a);

/**
 * @param {InterceptRequest} request
 * @param {InterceptResponse} response
 * @param {{low?: InterceptResponse, high?: InterceptResponse, direct?: InterceptResponse}} answers For each arc, and with no bounce.
 * @returns {OtherShot[]}
 */
export function otherShotsOf(request, { outcome, shot: answer, idealShot }, { low, high, direct }) {
  const isChosenFreely = !request.aim && (!request.arc || request.arc === "ARC_CHOICE_UNSPECIFIED");
  /** @type {Omit<OtherShot, "flight">[]} */
  const found = [
    ...(idealShot ? [{ name: "ideal shot", outcome, shot: idealShot, isIdeal: true }] : []),
    ...(direct ? [{ ...direct, name: "direct shot", isSimpler: true }] : []),
    ...(low ? [{ ...low, name: high ? "low arc" : "earliest shot", isSimpler: isChosenFreely }] : []),
    ...(high ? [{ ...high, name: "high arc" }] : []),
    ...(low?.alternatives ?? []).map((shot) => ({ name: "later shot", outcome: HIT, shot })),
  ].filter((other) => !NO_SHOT.includes(other.outcome));
  return found
    .filter(({ shot }, index) => !found.slice(0, index).some((earlier) => same(earlier.shot, shot)) && (idealShot || !same(answer, shot)))
    .map((other) => ({ ...other, flight: flightOf(request, other.outcome, other.shot) }));
}
