// The paths in an answer.

/** @import { Analysis, OtherShot } from "./analysis.js" */
/** @import { Shot } from "./messages.js" */
/** @import { Projection } from "./projection.js" */
import { drawBlast, drawContacts } from "./draw-impacts.js";
import { formatEnum, formatSeconds } from "./format.js";
import { HIT, impactTime } from "./messages.js";
import { endOf, pathOf, splitFlight } from "./path.js";
import { circle, label, polyline, shifted } from "./shapes.js";
import { vec } from "./vec.js";

/** Keeps a label clear of a view's edges and of its title. */
const LABEL_INSET = { across: 70, down: 30 };

/**
 * @param {Projection} projection
 * @param {Analysis} analysis
 */
export function drawShots(projection, { request, response, otherShots, forecast, struck }) {
  const { shot, outcome } = response;
  const result = outcome === HIT ? "hit" : "miss";
  const { flown, unflown } = splitFlight(shot);
  const flight = flown.map(projection.toPixel);
  const impact = projection.toPixel(markOf(shot));
  const { time, contact } = endOf(shot);
  const note = `${formatEnum(outcome).toLowerCase()} · ${formatSeconds(time)}`;
  // Above a burst on the floor stands the target.
  const noteAt = shifted(impact, 0, contact && shot.burstPoint ? 30 : -26);
  return [
    ...drawBlast(projection, "blast", request, shot),
    polyline("forecast", (forecast?.points ?? []).map(projection.toPixel)),
    ...otherShots.flatMap((other) => drawOtherShot(projection, other)),
    polyline("target-path", pathOf(shot, "targetPath").points.map(projection.toPixel)),
    polyline(`unflown ${result}`, unflown.map(projection.toPixel)),
    polyline("gap", [flight.at(-1) ?? impact, impact]),
    polyline(`glow ${result}`, flight),
    polyline(`shot ${result}`, flight),
    // Beside a hitbox, a ring would pass for another.
    ...(struck === undefined ? [circle(`impact ${result}`, impact, 12)] : []),
    ...drawContacts(projection, shot),
    label(result, noteAt, note),
  ];
}

/** Where a shot is stopped or does its damage, or else the target's centre. @param {Shot} shot */
function markOf(shot) {
  const { position, contact } = endOf(shot);
  return contact || shot.damage ? position : vec(shot.impactPoint);
}

/**
 * @param {Projection} projection
 * @param {OtherShot} other
 */
function drawOtherShot(projection, { name, outcome, shot }) {
  const { across, down } = LABEL_INSET;
  const style = outcome === HIT ? "other" : "other ruled-out";
  const flight = splitFlight(shot).flown.map(projection.toPixel);
  const inView = flight.filter(([x, y]) => x > across && x < projection.width - across && y > down && y < projection.height);
  const middle = inView[Math.floor(inView.length / 2)];
  const note = outcome === HIT ? formatSeconds(impactTime(shot)) : formatEnum(outcome).toLowerCase();
  return [
    polyline(`shot ${style}`, flight),
    circle(`impact ${style}`, projection.toPixel(markOf(shot)), 5),
    ...drawContacts(projection, shot),
    ...(middle ? [label(style, shifted(middle, 0, -10), `${name} · ${note}`)] : []),
  ];
}
