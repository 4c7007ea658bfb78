import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { findProgram, type Engine, type Flight } from "../engine.js";
import type { Vec } from "../vec.js";

const PROGRAM = "godot3-server";
const PROJECT = fileURLToPath(new URL("../../godot", import.meta.url));
const TICKS_A_SECOND = 60;
const MARKER = "path: ";

function fly(flight: Flight, dimensions: number): Vec[] {
  // With --fixed-fps, Godot does not wait for the clock.
  const output = execFileSync(
    PROGRAM,
    ["--path", PROJECT, "--fixed-fps", `${TICKS_A_SECOND}`, "-s", "fly.gd"],
    {
      env: { ...process.env, FLIGHT: JSON.stringify({ ...flight, dimensions }) },
      encoding: "utf8",
      stdio: "pipe",
      timeout: 20_000,
    },
  );
  const line = output.split("\n").find((text) => text.startsWith(MARKER));
  if (!line) throw new Error(`${PROGRAM} printed no path:\n${output}`);
  return JSON.parse(line.slice(MARKER.length)) as Vec[];
}

function godot(dimensions: 2 | 3, rule: { engine: string; order?: string }): Engine {
  return {
    name: `Godot 3 (${dimensions}D)`,
    dimensions,
    stepping: { ...rule, tick: 1 / TICKS_A_SECOND },
    defaultDamping: 0.1,
    hasSubsteps: false,
    unavailable: findProgram(PROGRAM) ? undefined : `${PROGRAM} is not on PATH`,
    fly: (flights) => Promise.resolve(flights.map((flight) => fly(flight, dimensions))),
  };
}

export const godot2d = godot(2, { engine: "PHYSICS_ENGINE_GODOT" });

// In 3D, Godot 3 gives a new body neither drag nor gravity in its first tick. "Move, then drag, gravity,
// move for ever" is the same as "move, drag, gravity for ever".
export const godot3d = godot(3, { engine: "PHYSICS_ENGINE_CUSTOM", order: "STEP_ORDER_MOVE_DRAG_GRAVITY" });
