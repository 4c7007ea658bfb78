// The paths in an answer.

/** @import { Analysis } from "./analysis.js" */
/** @import { Flight } from "./flight.js" */
/** @import { Shot } from "./messages.js" */
/** @import { OtherShot } from "./other-shots.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { drawBlast, drawContacts } from "./draw-impacts.js";
import { formatEnum, formatSeconds } from "./format.js";
import { EXPIRED, HIT, MISS, impactTime, scalar } from "./messages.js";
import { pathOf } from "./path.js";
import { circle, cross, label, polyline, shifted } from "./shapes.js";
import { vec } from "./vec.js";

/** Keeps a label clear of a view's edges and of its title. */
const LABEL_INSET = { across: 70, down: 30 };

/**
 * @param {Projection} projection
 * @param {Analysis} analysis
 */
export function drawShots(projection, { request, response: { outcome, shot }, flight, grade, otherShots, forecast, struck }) {
  const result = grade.style;
  const flown = flight.flown.map(projection.toPixel);
  const mark = projection.toPixel(outcome === MISS ? flight.end.position : markOf(shot, flight));
  const impact = grade.isSpoiled ? projection.toPixel(flight.end.position) : mark;
  const { time, contact } = flight.end;
  const note = `${grade.title.toLowerCase()} · ${formatSeconds(time)}`;
  // Above a burst on the floor stands the target.
  const noteAt = shifted(impact, 0, contact && shot.burstPoint ? 30 : -26);
  return [
    ...drawBlast(projection, "blast", request, shot),
    polyline("forecast", (forecast?.points ?? []).map(projection.toPixel)),
    ...otherShots.flatMap((other) => drawOtherShot(projection, other)),
    polyline("target-path", pathOf(shot, "targetPath").points.map(projection.toPixel)),
    polyline(`unflown ${result}`, flight.unflown.map(projection.toPixel)),
    polyline("gap", [flown.at(-1) ?? mark, mark]),
    polyline(`glow ${result}`, flown),
    polyline(`shot ${result}`, flown),
    // Beside a hitbox, a ring would pass for another.
    ...(struck === undefined ? [circle(`impact ${result}`, impact, 12)] : []),
    ...(outcome === EXPIRED ? [cross(`expiry ${result}`, projection.toPixel(flight.end.position), 6)] : []),
    ...drawContacts(projection, flight),
    ...flight.bounces.map((bounce) => {
      const when = formatSeconds(flight.path.start + scalar(bounce.time));
      return label(`bounce ${result}`, shifted(projection.toPixel(vec(bounce.position)), 0, -12), `bounce · ${when}`);
    }),
    label(`verdict ${result}`, noteAt, note),
  ];
}

/** Where a shot is stopped or does its damage, or else the target's centre. @type {(shot: Shot, flight: Flight) => Vec} */
function markOf(shot, { end: { position, contact }, unflown }) {
  return contact || unflown.length > 0 || shot.damage ? position : vec(shot.impactPoint);
}

/**
 * @param {Projection} projection
 * @param {OtherShot} other
 */
function drawOtherShot(projection, { name, outcome, shot, flight }) {
  const { across, down } = LABEL_INSET;
  const style = outcome === HIT ? "other" : "other ruled-out";
  const flown = flight.flown.map(projection.toPixel);
  const inView = flown.filter(([x, y]) => x > across && x < projection.width - across && y > down && y < projection.height);
  const middle = inView[Math.floor(inView.length / 2)];
  const note = outcome === HIT ? formatSeconds(impactTime(shot)) : formatEnum(outcome).toLowerCase();
  return [
    polyline(`shot ${style}`, flown),
    circle(`impact ${style}`, projection.toPixel(markOf(shot, flight)), 5),
    ...drawContacts(projection, flight),
    ...(middle ? [label(style, shifted(middle, 0, -10), `${name} · ${note}`)] : []),
  ];
}
