// Has leadshot find shots that bounce once to pass a screen, and measures how far they stray and miss.

import { medianAndWorst, type Check } from "../check.js";
import { GRAVITY, flightOf, positionAt, recipe } from "../range.js";
import { distance, vec, type Vec } from "../vec.js";
import { describe } from "./bounces.js";

const SPEED = 25;
const RESTITUTION = 0.7;
/** Large enough that its centre stays above the surface, which Godot needs. */
const RADIUS = 0.25;
const SHOOTER = vec({ y: 2.5 });
/** Metres. They are spaced so that the contacts fall all through a tick. */
const RANGES = Array.from({ length: 8 }, (_, index) => 16 + index * 0.53);
/** The surface is always y = 0, so it is a wall when gravity runs along it. */
const GRAVITIES = { floor: GRAVITY, wall: vec({ z: GRAVITY.y }) };

/** The screen only rules out the direct shot, so the engine is given just the surface. */
function obstacles(target: Vec): object[] {
  return [
    { cuboid: { center: { y: -5 }, halfExtents: { x: 200, y: 5, z: 200 } } },
    { cuboid: { center: { x: target.x * 0.6, y: 101.4 }, halfExtents: { x: 0.1, y: 100, z: 100 } } },
  ];
}

export const banks: Check = {
  columns: ["Ball", "Off a", "Found", "Median error (mm)", "Worst error (mm)", "Median miss (mm)", "Worst miss (mm)"],
  async *rows(engine, server) {
    for (const ball of engine.contacts?.balls.filter(({ friction }) => !friction) ?? []) {
      const body = { radius: RADIUS, floor: { restitution: RESTITUTION, friction: 0, swept: ball.swept } };
      for (const [surface, gravity] of Object.entries(GRAVITIES)) {
        const trials = RANGES.flatMap((range) => {
          const target = vec({ x: range, y: 1.2, z: 1 });
          const shot = server.search({
            shooter: { position: SHOOTER },
            target: { position: target },
            projectile: {
              speed: SPEED,
              gravity,
              radius: RADIUS,
              bounce: { count: 1, restitution: RESTITUTION },
              ...recipe(engine, body),
            },
            surroundings: { obstacles: obstacles(target) },
            pathPoints: 2,
          });
          return shot ? [{ target, shot }] : [];
        });
        const paths = await engine.fly(trials.map(({ shot }) => ({ ...flightOf(engine, body, shot), gravity })));
        const results = trials.map(({ target, shot }, index) => {
          const real = positionAt(paths[index] ?? [], shot.flightTime / engine.stepping.tick);
          return { error: distance(real, shot.path.at(-1) ?? SHOOTER), miss: distance(real, target) };
        });
        yield {
          cells: [
            describe(ball),
            surface,
            `${trials.length} of ${RANGES.length}`,
            ...medianAndWorst(results.map(({ error }) => error)),
            ...medianAndWorst(results.map(({ miss }) => miss)),
          ],
          // A path jumps as its contact moves to the next tick, so the best shot may only graze the target.
          passed:
            trials.length === RANGES.length &&
            results.every(({ error, miss }) => error <= ball.maxError.metres && miss <= RADIUS),
        };
      }
    }
  },
};
