// Fires leadshot's answer and the plain parabola's in each real engine, and prints how far each misses.

import type { Engine, Flight } from "./engine.js";
import { box2dV2 } from "./engines/box2d-v2.js";
import { box2dV3 } from "./engines/box2d-v3.js";
import { godot2d, godot3d } from "./engines/godot.js";
import { jolt } from "./engines/jolt.js";
import { physx } from "./engines/physx.js";
import { oldRapier, rapier } from "./engines/rapier.js";
import { solve, type Shot } from "./leadshot.js";
import { addScaled, distance, lerp, vec, type Vec } from "./vec.js";

const ENGINES = [physx, jolt, rapier, oldRapier, box2dV2, box2dV3, godot3d, godot2d];

const MAX_MISS = 0.005;
/** `npm test -- 60` fires every shot at that speed. */
const FORCED_SPEED = process.argv[2] === undefined ? undefined : Number(process.argv[2]);
const GRAVITY = vec({ y: -9.81 });
const SHOOTER = vec({ y: 2 });
/** By dimensions. Both targets start 100 m away. */
const TARGETS = {
  2: { position: vec({ x: 100, y: 2 }), velocity: vec({ x: -4, y: 3 }) },
  3: { position: vec({ x: 80, y: 2, z: 60 }), velocity: vec({ x: -4, z: 3 }) },
};

interface Case {
  arc: "flat" | "lob";
  speed: number;
  moving: boolean;
  damping?: number;
  substeps?: number;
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

function positionAt(path: Vec[], ticks: number): Vec {
  const [before, after] = path.slice(Math.floor(ticks));
  if (!before || !after) throw new Error(`a path of ${path.length} points ends before tick ${ticks}`);
  return lerp(before, after, ticks % 1);
}

/** The misses of leadshot's shot and of the parabola's, each at its own flight time. */
async function misses(engine: Engine, { arc, speed, moving, damping, substeps }: Case): Promise<number[]> {
  const { tick } = engine.stepping;
  const target = { ...TARGETS[engine.dimensions], ...(moving ? {} : { velocity: vec({}) }) };
  const aim = (settings: object): Shot =>
    solve({
      shooter: { position: SHOOTER },
      target,
      projectile: { speed, gravity: GRAVITY, ...settings },
      arc: arc === "lob" ? "ARC_CHOICE_HIGH" : "ARC_CHOICE_LOW",
    });
  const stepped = {
    linearDrag: damping ?? engine.defaultDamping,
    stepping: { ...engine.stepping, substeps },
  };
  const shots = [aim(stepped), aim({})];

  const flights = shots.map(({ position, velocity, flightTime }): Flight => {
    const ticks = Math.floor(flightTime / tick) + 1;
    return { position, velocity, gravity: GRAVITY, tick, ticks, damping, substeps };
  });
  const paths = await engine.fly(flights);
  return shots.map(({ flightTime }, index) =>
    distance(
      positionAt(paths[index] ?? [], flightTime / tick),
      addScaled(target.position, target.velocity, flightTime),
    ),
  );
}

function describe(engine: Engine, { arc, speed, moving, damping, substeps }: Case): string[] {
  return [
    engine.name,
    [arc, ...(moving ? ["moving target"] : []), ...(substeps ? [`${substeps} substeps`] : [])].join(", "),
    `${speed}`,
    damping === undefined ? `${engine.defaultDamping} (default)` : `${damping}`,
  ];
}

function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

let passed = 0;
let failed = 0;
printRow(["Engine", "Shot", "Speed (m/s)", "Damping", "leadshot's miss (mm)", "Parabola's miss (mm)"]);
printRow(["---", "---", "---:", "---", "---:", "---:"]);
for (const engine of ENGINES.filter(({ unavailable }) => !unavailable)) {
  for (const planned of CASES.filter(({ substeps }) => !substeps || engine.hasSubsteps)) {
    const shot = { ...planned, speed: FORCED_SPEED ?? planned.speed };
    const [ours = NaN, parabola = NaN] = await misses(engine, shot);
    const hit = ours <= MAX_MISS;
    if (hit) passed += 1;
    else failed += 1;
    const verdict = hit ? "" : " FAILED";
    printRow([...describe(engine, shot), (ours * 1000).toFixed(2) + verdict, (parabola * 1000).toFixed(0)]);
  }
}
console.log();
for (const { name, unavailable } of ENGINES) {
  if (unavailable) console.log(`skipped ${name}: ${unavailable}`);
}
console.log(`engines: ${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
