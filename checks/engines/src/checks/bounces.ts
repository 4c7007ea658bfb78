// Throws balls at floors and walls from every angle, and measures how far they stray from leadshot's path.

import { medianAndWorst, type Check } from "../check.js";
import type { Ball, Contacts, Engine, Flight, Floor } from "../engine.js";
import type { Prediction, Server } from "../leadshot.js";
import { GRAVITY, flightOf, positionAt, recipe } from "../range.js";
import { addScaled, distance, distanceToSegment, length, scaled, vec, type Vec } from "../vec.js";

/** One for each degree from 5 to 90. */
const THROWS = 86;
/** Whole ticks before the one in which the ball lands. */
const TICKS_BEFORE = 3;
/** Seconds for which it is followed after that tick. */
const TIME_AFTER = 0.5;
/** Metres a second off a floor. A slower ball would land again while it is followed. */
const LEAST_REBOUND = 3.6;
/** The surface is always y = 0, so it is a wall when gravity runs along it. */
const GRAVITIES = [vec({ x: -GRAVITY.y }), GRAVITY, vec({ x: GRAVITY.y }), GRAVITY];

interface Throw {
  /** Its velocity as it lands. */
  landing: Vec;
  /** How far through a tick it lands, from 0 to 1. */
  phase: number;
  gravity: Vec;
  radius: number;
  restitution: number;
  damping: number;
}

/** Each setting but the angle steps by its own irrational share of its range, so that they mix evenly. */
function throwAt(index: number): Throw {
  const spread = (prime: number, least: number, most: number) =>
    least + (most - least) * ((index * Math.sqrt(prime)) % 1);
  const angle = ((5 + index) * Math.PI) / 180;
  return {
    landing: scaled(vec({ x: Math.cos(angle), y: -Math.sin(angle) }), spread(2, 5, 50)),
    phase: spread(3, 0.01, 0.99),
    gravity: GRAVITIES[index % GRAVITIES.length] ?? GRAVITY,
    radius: spread(5, 0.05, 0.5),
    restitution: spread(7, 0.3, 1),
    damping: spread(11, 0, 0.3),
  };
}

function throws({ losesSunkenBalls }: Contacts, tick: number): Throw[] {
  return Array.from({ length: THROWS }, (_, index) => throwAt(index)).filter(
    ({ landing, gravity, radius, restitution }) =>
      (gravity.y === 0 || -landing.y * restitution > LEAST_REBOUND) &&
      !(losesSunkenBalls && -landing.y * tick > radius),
  );
}

/** The manual's rule for `slide`. */
function slideOf({ rubsOnRebound }: Contacts, { friction }: Ball, { landing, restitution }: Throw): number {
  const grip = friction * (rubsOnRebound ? 1 + restitution : 1);
  return Math.max(5 / 7, 1 + (grip * landing.y) / landing.x);
}

function predict(engine: Engine, server: Server, thrown: Throw, floor: Floor, slide: number): Prediction {
  const { landing, phase, gravity, radius, restitution, damping } = thrown;
  const { tick } = engine.stepping;
  const approach = (TICKS_BEFORE + phase) * tick;
  const velocity = addScaled(landing, gravity, -approach);
  const ticks = TICKS_BEFORE + 1 + Math.round(TIME_AFTER / tick);
  return server.predict({
    shooter: { position: { y: radius - ((velocity.y + landing.y) / 2) * approach } },
    aim: velocity,
    projectile: {
      speed: length(velocity),
      gravity,
      radius,
      lifetime: ticks * tick,
      bounce: { count: 1, restitution, slide },
      ...recipe(engine, { damping, floor }),
    },
    surroundings: { obstacles: [{ halfSpace: { normal: { y: 1 } } }] },
    pathPoints: ticks + 1,
  });
}

/** How far the end of `predicted` is from the real ball at that time, and from the real ball's path. */
function errorsOf(predicted: Prediction, path: Vec[], tick: number): { atTime: number; offPath: number } {
  const end = predicted.path.at(-1);
  if (!end || predicted.flightTime < TIME_AFTER) throw new Error(`a path ends after ${predicted.flightTime} s`);
  return {
    atTime: distance(end, positionAt(path, predicted.flightTime / tick)),
    offPath: Math.min(...path.map((to, index) => distanceToSegment(end, path[index - 1] ?? to, to))),
  };
}

export function describe({ swept, friction }: Ball): string {
  return (swept ? "swept" : "not swept") + (friction ? `, friction ${friction}` : "");
}

export const bounces: Check = {
  columns: [
    "Ball",
    "Throws",
    "Median error (mm)",
    "Worst error (mm)",
    "Worst error (ticks of flight)",
    "Median off the path (mm)",
    "Worst off the path (mm)",
  ],
  async *rows(engine, server) {
    const { contacts, stepping } = engine;
    if (!contacts) return;
    const { tick } = stepping;
    for (const ball of contacts.balls) {
      const { swept, friction, maxError } = ball;
      const cases = throws(contacts, tick).map((thrown) => {
        const slide = friction ? slideOf(contacts, ball, thrown) : 1;
        const floor = { restitution: thrown.restitution, friction, swept };
        return { ...thrown, floor, predicted: predict(engine, server, thrown, floor, slide) };
      });
      const flights = cases.map(({ predicted, gravity, radius, floor, damping }): Flight => {
        // Flown longer, so that a late ball passes the predicted point too.
        const longer = { ...predicted, flightTime: predicted.flightTime + 3 * tick };
        return { ...flightOf(engine, { damping, radius, floor }, longer), gravity };
      });
      const paths = await engine.fly(flights);
      const errors = cases.map(({ predicted, landing }, index) => {
        return { ...errorsOf(predicted, paths[index] ?? [], tick), tickOfFlight: length(landing) * tick };
      });
      yield {
        cells: [
          describe(ball),
          `${cases.length}`,
          ...medianAndWorst(errors.map(({ atTime }) => atTime)),
          Math.max(...errors.map(({ atTime, tickOfFlight }) => atTime / tickOfFlight)).toFixed(3),
          ...medianAndWorst(errors.map(({ offPath }) => offPath)),
        ],
        passed: errors.every(
          ({ atTime, tickOfFlight }) => atTime <= maxError.metres + (maxError.ticks ?? 0) * tickOfFlight,
        ),
      };
    }
  },
};
