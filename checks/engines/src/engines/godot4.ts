// Godot 4's two 3D engines, stepped in turn with this process so that a force can follow the body's state.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { RADIUS, findProgram, type Engine, type Flight, type State } from "../engine.js";
import type { Vec } from "../vec.js";

const PROGRAM = "godot4";
const PROJECT = fileURLToPath(new URL("../../godot4", import.meta.url));
const TICKS_A_SECOND = 60;
const MARKER = "state: ";

async function fly(backend: string, flights: Flight[]): Promise<Vec[][]> {
  // A setting can be overridden only by a file in the project's folder.
  const project = await mkdtemp(join(tmpdir(), "leadshot-godot-"));
  await cp(PROJECT, project, { recursive: true });
  await writeFile(join(project, "override.cfg"), `[physics]\n3d/physics_engine="${backend}"\n`);
  // With --fixed-fps, Godot does not wait for the clock.
  const flags = ["--headless", "--path", project, "--fixed-fps", `${TICKS_A_SECOND}`, "-s", "fly.gd"];
  const child = spawn(PROGRAM, flags, { stdio: ["pipe", "pipe", "inherit"], timeout: 120_000 });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const receive = async (): Promise<State> => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith(MARKER)) return JSON.parse(line.value.slice(MARKER.length)) as State;
    }
    throw new Error(`${PROGRAM} ended in the middle of a flight`);
  };

  const paths: Vec[][] = [];
  for (const { push, ...flight } of flights) {
    send({ radius: RADIUS, ...flight, pushed: push !== undefined });
    let state = await receive();
    const path = [state.position];
    for (let tick = 0; tick < flight.ticks; tick += 1) {
      if (push) send(push(state, tick * flight.tick));
      state = await receive();
      path.push(state.position);
    }
    paths.push(path);
  }
  child.stdin.end("\n");
  await closed;
  await rm(project, { recursive: true });
  return paths;
}

export const godot4: Engine = {
  name: "Godot 4 (3D)",
  dimensions: 3,
  stepping: { engine: "PHYSICS_ENGINE_GODOT", tick: 1 / TICKS_A_SECOND },
  defaultDamping: 0.1,
  hasSubsteps: false,
  contacts: {
    // No swept ball: `continuous_cd` stops one short by cutting its speed, and never gives that back.
    balls: [{ swept: false, friction: 0, maxError: { metres: 0.001 } }],
    rubsOnRebound: true,
    losesSunkenBalls: true,
  },
  takesPush: true,
  unavailable: findProgram(PROGRAM) ? undefined : `${PROGRAM} is not on PATH: see checks/install-engines.sh`,
  fly: (flights) => fly("GodotPhysics3D", flights),
};

export const godotJolt: Engine = {
  ...godot4,
  name: "Godot 4 (Jolt)",
  stepping: { ...godot4.stepping, engine: "PHYSICS_ENGINE_GODOT_JOLT" },
  cap: { default: 500, fixed: true },
  contacts: {
    balls: [
      // It lifts a ball that has sunk deep by less than plain Jolt does, and by no steady amount.
      { swept: false, friction: 0, maxError: { metres: 0.04 } },
      { swept: true, friction: 0, maxError: { metres: 0.01 } },
    ],
    rubsOnRebound: true,
    takesDiscrete: true,
  },
  fly: (flights) => fly("Jolt Physics", flights),
};
