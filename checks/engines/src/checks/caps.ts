// Fires shots that meet the engine's speed cap, aimed with that cap and as if there were none.

import { millimetres, type Check } from "../check.js";
import type { Engine } from "../engine.js";
import type { Shot } from "../leadshot.js";
import { ARCS, GRAVITY, MAX_MISS, SHOOTER, misses, recipe, targetAt, type Body } from "../range.js";
import { addScaled, vec } from "../vec.js";

interface Case {
  name: string;
  arc: keyof typeof ARCS;
  speed: number;
  cap: number;
  body: Body;
  /** How far the target is below the shooter. */
  drop: number;
}

function cases({ cap, hasSubsteps }: Engine): Case[] {
  const own = cap?.default;
  const atDefault: Case[] = own
    ? [{ name: "flat, default cap", arc: "flat", speed: 1.5 * own, cap: own, body: { damping: 0.3 }, drop: 0 }]
    : [];
  if (!cap || cap.fixed) return atDefault;
  const chosen = (name: string, arc: Case["arc"], speed: number, drop: number, body: Body): Case => {
    return { name, arc, speed, cap: 40, body: { ...body, maxSpeed: 40 }, drop };
  };
  return [
    ...atDefault,
    chosen("lob, capped at launch", "lob", 60, 0, { damping: 0.05 }),
    chosen("flat, capped as it falls", "flat", 38, 60, { damping: 0.05 }),
    ...(hasSubsteps ? [chosen("lob, capped as it falls, 3 substeps", "lob", 38, 60, { substeps: 3 })] : []),
  ];
}

export const caps: Check = {
  columns: ["Shot", "Speed (m/s)", "Cap (m/s)", "Miss (mm)", "As if uncapped (mm)"],
  async *rows(engine, server) {
    for (const { name, arc, speed, cap, body, drop } of cases(engine)) {
      const level = targetAt(engine, 100, true);
      const target = { ...level, position: addScaled(level.position, vec({ y: -1 }), drop) };
      const aim = (maxSpeed: number): Shot =>
        server.solve({
          shooter: { position: SHOOTER },
          target,
          projectile: { speed, gravity: GRAVITY, maxSpeed, ...recipe(engine, body) },
          arc: ARCS[arc],
        });
      const [told = NaN, untold = NaN] = await misses(engine, body, [
        [aim(cap), target],
        [aim(1e9), target],
      ]);
      yield {
        cells: [name, `${speed}`, `${cap}`, millimetres(told, 2), millimetres(untold)],
        // A shot that hits without being told of the cap never met it, and shows nothing.
        passed: told <= MAX_MISS && untold > MAX_MISS,
      };
    }
  },
};
