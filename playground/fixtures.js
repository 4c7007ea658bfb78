// The solids that block a shot and are not among the obstacles: planets, and the parts of the shooter's hull.

/** @import { InterceptRequest, Solid } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { hullCentreAt } from "./mount.js";
import { turned } from "./turning.js";
import { add, subtract } from "./vec.js";

/**
 * @typedef {object} Fixture
 * @property {string} name Unique in the request.
 * @property {"planet" | "hull-part"} kind
 * @property {string} id
 * @property {Solid} solid
 * @property {(point: Vec) => Vec} toWorld From the solid's own coordinates.
 * @property {(point: Vec) => Vec} toLocal
 */

/** @param {Vec} point */
const unmoved = (point) => point;

/** As they stand at `time`. @type {(request: InterceptRequest, time: number) => Fixture[]} */
export function fixturesOf({ shooter, target, projectile }, time) {
  // A target in flight usually lists the projectile's planets again.
  const planets = new Map(
    [...(target?.flight?.attractors ?? []), ...(projectile.attractors ?? [])].map((planet) => [JSON.stringify([planet.center, planet.radius]), planet]),
  );
  const [centre, turn] = [hullCentreAt(shooter, time), shooter?.hull?.turn];
  return [
    ...[...planets.values()].map(({ id = "", center, radius }, index) => /** @satisfies {Fixture} */ ({
      name: `planet ${index + 1}`,
      kind: "planet",
      id,
      solid: { sphere: { center, radius } },
      toWorld: unmoved,
      toLocal: unmoved,
    })),
    ...(shooter?.hull?.parts ?? []).map((part, index) => /** @satisfies {Fixture} */ ({
      name: `hull part ${index + 1}`,
      kind: "hull-part",
      id: part.id ?? "",
      solid: part,
      toWorld: (point) => add(centre, turned(turn, point, time)),
      toLocal: (point) => turned(turn, subtract(point, centre), -time),
    })),
  ];
}
