// Logs three flights, calibrates from them alone, and fires the result at twice their range.

import { millimetres, type Check } from "../check.js";
import type { Engine } from "../engine.js";
import { calibrate, type Shot, type Spec } from "../leadshot.js";
import { ARCS, SHOOTER, fly, misses, targetAt, type Body, type Target } from "../range.js";
import { vec, type Vec } from "../vec.js";

const MAX_MISS = 0.01;
/** Metres along the ground, at which each logged flight is cut off. */
const LOGGED_RANGE = 50;
/** Degrees. */
const ELEVATIONS = [5, 30, 55];

interface Case {
  speed: number;
  body: Body;
  /** Whether the log is in millimetres and milliseconds, and lacks every third tick. */
  rough: boolean;
}

const CASES: Case[] = [
  { speed: 47.5, body: { damping: 0.137 }, rough: false },
  { speed: 47.5, body: { damping: 0.137 }, rough: true },
  { speed: 60, body: { damping: 0.2718281828, substeps: 3 }, rough: false },
  { speed: 60, body: { damping: 0.08, maxSpeed: 45 }, rough: false },
];

async function log(engine: Engine, { speed, body, rough }: Case): Promise<string> {
  const shots = ELEVATIONS.map((degrees, index): Shot => {
    const elevation = (degrees * Math.PI) / 180;
    const heading = engine.dimensions === 2 ? index * Math.PI : index + 0.4;
    const run = speed * Math.cos(elevation);
    const velocity = { x: run * Math.cos(heading), y: speed * Math.sin(elevation), z: run * Math.sin(heading) };
    return { position: SHOOTER, velocity: vec(velocity), flightTime: 4 };
  });
  const write = (number: number) => (rough ? number.toFixed(3) : `${number}`);
  const rows = (path: Vec[], track: number) =>
    path.flatMap(({ x, y, z }, tick) =>
      Math.hypot(x, z) > LOGGED_RANGE || (rough && tick % 3 === 2)
        ? []
        : [[track, ...[tick * engine.stepping.tick, x, y, z].map(write)].join(",")],
    );
  return ["track,t,x,y,z", ...(await fly(engine, body, shots)).flatMap(rows)].join("\n");
}

function describe({ body, rough }: Case): string {
  const extras = [body.substeps && `${body.substeps} substeps`, body.maxSpeed && "capped, with `--speed` and `--rule`"];
  return [rough ? "rough" : "exact", ...extras.filter(Boolean)].join(", ");
}

function ruleOf(spec: Pick<Spec, "stepping">): string {
  return spec.stepping?.engine.replace("PHYSICS_ENGINE_", "") ?? "none";
}

/** Gives the muzzle speed only if the flights do not decide without it, and then also returns a note of that. */
function calibrateAsAsked(csv: string, speed: number): [Spec, string] {
  try {
    return [calibrate(csv, []), ""];
  } catch (error) {
    if (!/do not decide.*--speed/.test(String(error))) throw error;
    return [calibrate(csv, [`--speed=${speed}`]), ", with `--speed`"];
  }
}

export const calibration: Check = {
  columns: ["Log", "Damping", "Damping found", "Rule found", "Flat shot's miss (mm)", "Lob's miss (mm)"],
  async *rows(engine, server) {
    for (const each of CASES) {
      const { body } = each;
      if (body.substeps && !engine.hasSubsteps) continue;
      if (body.maxSpeed && (!engine.cap || engine.cap.fixed)) continue;
      // No log shows a speed that is cut before the first move, or what bent the launch until then.
      const known = [`--speed=${each.speed}`, `--rule=${ruleOf(engine)}`];
      const csv = await log(engine, each);
      const [projectile, note] = body.maxSpeed ? [calibrate(csv, known), ""] : calibrateAsAsked(csv, each.speed);
      const target = targetAt(engine, 2 * LOGGED_RANGE);
      const shots = Object.values(ARCS).map((arc): [Shot, Target] => [
        server.solve({ shooter: { position: SHOOTER }, target, projectile, arc }),
        target,
      ]);
      const found = await misses(engine, body, shots);
      yield {
        cells: [
          describe(each) + note,
          `${body.damping ?? engine.defaultDamping}`,
          `${projectile.linearDrag ?? 0}`,
          ruleOf(projectile),
          ...found.map((miss) => millimetres(miss, 2)),
        ],
        passed: found.every((miss) => miss <= MAX_MISS),
      };
    }
  },
};
