// Fires shots under forces that no engine has, which the game adds in each tick, and measures how far they miss.

import { millimetres, type Check } from "../check.js";
import type { Push } from "../engine.js";
import { GRAVITY, MAX_MISS, SHOOTER, flightOf, missOf, recipe, targetAt, type Body } from "../range.js";
import { addScaled, cross, length, scaled, unit, vec, type Vec } from "../vec.js";

/** Fields of a `ProjectileSpec`. */
interface Forces {
  thrust?: number;
  burnTime?: number;
  quadraticDrag?: number;
  wind?: Vec;
  airScaleHeight?: number;
  spin?: { lift: number; curve: number };
  acceleration?: Vec;
  attractors?: { center: Vec; strength: number; radius: number }[];
}

interface Case {
  name: string;
  forces: Forces;
  body: Body;
}

const UP = unit(scaled(GRAVITY, -1));

const ROCKET = { thrust: 12, burnTime: 0.71 };
const WIND = vec({ x: -5, y: 0.5, z: 7 });
const AIR = { quadraticDrag: 0.004, wind: WIND };
const THIN_AIR = { ...AIR, airScaleHeight: 40 };
const SPIN = { spin: { lift: 0.05, curve: 0.08 } };
const STEADY = { acceleration: vec({ x: 1.5, y: 1, z: -2 }) };
const PLANETS = {
  attractors: [
    { center: vec({ x: 60, y: 10, z: -10 }), strength: 4000, radius: 3 },
    { center: vec({ x: 10, y: -20, z: 50 }), strength: -2000, radius: 3 },
  ],
};
const EVERYTHING = { ...ROCKET, ...THIN_AIR, ...SPIN, ...STEADY, ...PLANETS };

const CASES: Case[] = [
  { name: "thrust", forces: { thrust: 4 }, body: {} },
  { name: "thrust that burns out", forces: ROCKET, body: {} },
  { name: "thrust that burns out on a tick", forces: { ...ROCKET, burnTime: 0.5 }, body: {} },
  { name: "damping in a wind", forces: { wind: WIND }, body: { damping: 0.3 } },
  { name: "quadratic drag in a wind", forces: AIR, body: {} },
  { name: "air that thins", forces: THIN_AIR, body: { damping: 0 } },
  { name: "spin", forces: SPIN, body: {} },
  { name: "acceleration", forces: STEADY, body: {} },
  { name: "attractors", forces: PLANETS, body: {} },
  { name: "thrust, drag, wind and spin", forces: { ...ROCKET, ...AIR, ...SPIN }, body: { damping: 0.1 } },
  { name: "all", forces: EVERYTHING, body: { damping: 0.1 } },
  { name: "all, 3 substeps", forces: EVERYTHING, body: { damping: 0.1, substeps: 3 } },
];

const LAUNCHES = {
  speed: { speed: 60 },
  elevation: { elevation: 30 },
  flight_time: { flightTime: 2.51 },
  apex_height: { apexHeight: 25 },
};

/** The contract's forces, but for gravity and the engine's own damping. `direction` is the barrel's. */
function pushOf(forces: Forces, damping: number, direction: Vec): Push {
  const { thrust = 0, burnTime = Infinity, quadraticDrag = 0, airScaleHeight = Infinity } = forces;
  const { wind = vec({}), acceleration = vec({}), spin = { lift: 0, curve: 0 }, attractors = [] } = forces;
  const axis = addScaled(scaled(unit(cross(direction, UP)), spin.lift), UP, spin.curve);
  return ({ position, velocity }, time) => {
    const throughAir = addScaled(velocity, wind, -1);
    const density = Math.exp(-position.y / airScaleHeight);
    const pulls = attractors.map(({ center, strength }) => {
      const toward = addScaled(center, position, -1);
      return scaled(toward, strength / length(toward) ** 3);
    });
    return [
      scaled(direction, time < burnTime ? thrust : 0),
      scaled(throughAir, -density * (damping + quadraticDrag * length(throughAir))),
      // The engine takes this much off by itself.
      scaled(velocity, damping),
      cross(axis, throughAir),
      ...pulls,
    ].reduce((sum, force) => addScaled(sum, force, 1), acceleration);
  };
}

export const forces: Check = {
  columns: [
    "Forces",
    ...Object.keys(LAUNCHES).map((launch) => `Miss with \`${launch}\` (mm)`),
    "Least miss if not applied (mm)",
  ],
  async *rows(engine, server) {
    if (!engine.takesPush) return;
    const target = targetAt(engine, 100, true);
    const cases = CASES.filter(({ body }) => engine.hasSubsteps || !body.substeps);
    const trials = cases.flatMap(({ name, forces, body }) =>
      Object.values(LAUNCHES).flatMap((launch) => {
        const shot = server.solve({
          shooter: { position: SHOOTER },
          target,
          projectile: { ...launch, gravity: GRAVITY, ...forces, ...recipe(engine, body) },
        });
        const bare = flightOf(engine, body, shot);
        const pushed = { ...bare, push: pushOf(forces, body.damping ?? engine.defaultDamping, shot.direction) };
        return [pushed, bare].map((flight) => ({ name, shot, flight }));
      }),
    );
    // All in one call, because Godot is slow to start.
    const paths = await engine.fly(trials.map(({ flight }) => flight));
    for (const { name } of cases) {
      const missesIf = (pushed: boolean) =>
        trials.flatMap(({ shot, flight, ...trial }, index) =>
          trial.name === name && "push" in flight === pushed ? [missOf(engine, paths[index] ?? [], shot, target)] : [],
        );
      const [found, bare] = [missesIf(true), Math.min(...missesIf(false))];
      yield {
        cells: [name, ...found.map((miss) => millimetres(miss, 2)), millimetres(bare)],
        // A shot that hits without the forces shows nothing.
        passed: found.every((miss) => miss <= MAX_MISS) && bare > MAX_MISS,
      };
    }
  },
};
