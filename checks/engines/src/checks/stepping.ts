// Fires leadshot's answer and the plain parabola's, and measures how far each misses.

import { millimetres, type Check } from "../check.js";
import type { Shot } from "../leadshot.js";
import { ARCS, GRAVITY, MAX_MISS, SHOOTER, misses, recipe, targetAt, type Body } from "../range.js";

/** `npm test -- 60` fires every shot here at that speed. */
const FORCED_SPEED = process.argv[2] === undefined ? undefined : Number(process.argv[2]);

interface Case extends Body {
  arc: keyof typeof ARCS;
  speed: number;
  moving: boolean;
}

// The speeds are below every engine's cap: the lowest is Box2D 2.4's 120 a second. The lob at default
// damping is slower because at 60 it can last 12 s, and the engines' own f32 rounding then reaches 6 mm.
const CASES: Case[] = [
  { arc: "flat", speed: 60, moving: false },
  { arc: "lob", speed: 40, moving: false },
  { arc: "flat", speed: 60, moving: true, damping: 0.3 },
  { arc: "lob", speed: 60, moving: true, damping: 0.3 },
  { arc: "lob", speed: 60, moving: true, damping: 0.3, substeps: 3 },
];

export const stepping: Check = {
  columns: ["Shot", "Speed (m/s)", "Damping", "leadshot's miss (mm)", "Parabola's miss (mm)"],
  async *rows(engine, server) {
    for (const { arc, speed: planned, moving, ...body } of CASES) {
      const { damping, substeps } = body;
      if (substeps && !engine.hasSubsteps) continue;
      const speed = FORCED_SPEED ?? planned;
      const target = targetAt(engine, 100, moving);
      const aim = (settings: object): Shot =>
        server.solve({
          shooter: { position: SHOOTER },
          target,
          projectile: { speed, gravity: GRAVITY, ...settings },
          arc: ARCS[arc],
        });
      const [ours = NaN, parabola = NaN] = await misses(engine, body, [
        [aim(recipe(engine, body)), target],
        [aim({}), target],
      ]);
      const shot = [arc, ...(moving ? ["moving target"] : []), ...(substeps ? [`${substeps} substeps`] : [])];
      yield {
        cells: [
          shot.join(", "),
          `${speed}`,
          damping === undefined ? `${engine.defaultDamping} (default)` : `${damping}`,
          millimetres(ours, 2),
          millimetres(parabola),
        ],
        passed: ours <= MAX_MISS,
      };
    }
  },
};
