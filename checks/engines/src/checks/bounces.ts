// Bounces shots once off a level floor, under a hanging wall, and measures how far they then miss.

import { millimetres, type Check } from "../check.js";
import { RADIUS, type Engine, type Floor } from "../engine.js";
import type { Server, Shot } from "../leadshot.js";
import { GRAVITY, SHOOTER, fly, missOf, recipe, type Target } from "../range.js";
import { distanceToSegment, vec, type Vec } from "../vec.js";

const SPEED = 25;
const RESTITUTION = 0.6;
/** Metres. 0.6 farther is a tick later, so this spacing puts the contact at every point of a tick. */
const RANGES = Array.from({ length: 41 }, (_, index) => 16 + index * 0.107);

const CASES: Record<string, Floor> = {
  swept: { restitution: RESTITUTION, friction: 0, swept: true },
  "not swept": { restitution: RESTITUTION, friction: 0, swept: false },
  "swept, friction 0.5": { restitution: RESTITUTION, friction: 0.5, swept: true },
};

/** The wall is only there to rule out the direct shot, so the engine is not given it. */
function obstacles(range: number): object[] {
  return [
    { halfSpace: { normal: { y: 1 } } },
    { cuboid: { center: { x: range / 2, y: 101.4 }, halfExtents: { x: 0.1, y: 100, z: 100 } } },
  ];
}

/** The manual's rule for `slide`, at the angle at which `shot` meets the floor. */
function slideOf(engine: Engine, { friction, restitution }: Floor, { position, velocity }: Shot): number {
  const falling = Math.sqrt(velocity.y ** 2 - 2 * GRAVITY.y * (position.y - RADIUS));
  const grip = friction * (engine.contacts?.rubsOnRebound ? 1 + restitution : 1);
  return Math.max(5 / 7, 1 - (grip * falling) / velocity.x);
}

function aim(engine: Engine, server: Server, floor: Floor, target: Target): Shot {
  const withSlide = (slide: number): Shot =>
    server.solve({
      shooter: { position: SHOOTER },
      target,
      projectile: {
        speed: SPEED,
        gravity: GRAVITY,
        radius: RADIUS,
        bounce: { count: 1, restitution: floor.restitution, slide },
        ...recipe(engine, {}),
      },
      surroundings: { obstacles: obstacles(target.position.x) },
    });
  const slippery = withSlide(1);
  return floor.friction ? withSlide(slideOf(engine, floor, slippery)) : slippery;
}

function nearest(path: Vec[], point: Vec): number {
  return Math.min(...path.map((end, tick) => distanceToSegment(point, path[tick - 1] ?? end, end)));
}

function medianAndWorst(values: number[]): string[] {
  const sorted = [...values].sort((one, other) => one - other);
  return [sorted[Math.floor(sorted.length / 2)], sorted.at(-1)].map((value) => millimetres(value ?? NaN));
}

export const bounces: Check = {
  columns: ["Ball", "Median miss (mm)", "Worst miss (mm)", "Median off the path (mm)", "Worst off the path (mm)"],
  async *rows(engine, server) {
    const { tick } = engine.stepping;
    for (const [name, floor] of engine.contacts ? Object.entries(CASES) : []) {
      const [misses, offPath]: [number[], number[]] = [[], []];
      for (const range of RANGES) {
        const target = { position: vec({ x: range, y: 0.7 }), velocity: vec({}) };
        const shot = aim(engine, server, floor, target);
        // Flown a tick longer, so that a late ball passes the target too.
        const longer = { ...shot, flightTime: shot.flightTime + tick };
        const [path = []] = await fly(engine, { floor }, [longer]);
        misses.push(missOf(engine, path, shot, target));
        offPath.push(nearest(path, target.position));
      }
      yield {
        cells: [name, ...medianAndWorst(misses), ...medianAndWorst(offPath)],
        // As the manual says, a bounce is off by at most one tick's flight.
        passed: misses.every((miss) => miss <= SPEED * tick),
      };
    }
  },
};
