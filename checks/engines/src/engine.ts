import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vec, type Vec } from "./vec.js";

/** Of the projectile, which is a ball. */
export const RADIUS = 0.1;

/** Solid below y = 0. The ball has the same material. */
export interface Floor {
  restitution: number;
  friction: number;
  /** Whether the ball has continuous collision detection. */
  swept: boolean;
}

/** One body alone in a world. A setting that is absent is left at the engine's own default. */
export interface Flight {
  position: Vec;
  velocity: Vec;
  gravity: Vec;
  tick: number;
  ticks: number;
  damping?: number;
  substeps?: number;
  maxSpeed?: number;
  floor?: Floor;
}

export interface Engine {
  name: string;
  dimensions: 2 | 3;
  /** What leadshot is told, as the manual gives it. */
  stepping: { engine: string; order?: string; tick: number };
  /** What the manual says that the engine damps by when nobody sets it. */
  defaultDamping: number;
  hasSubsteps: boolean;
  /** Its speed cap, if it has one: `fixed` if `Flight.maxSpeed` cannot change it. */
  cap?: { default?: number; fixed?: true };
  /** Present if it takes `Flight.floor`. Friction acts as a ball is stopped, and in some as it rebounds too. */
  contacts?: { rubsOnRebound: boolean };
  /** Why it cannot run on this machine, if it cannot. */
  unavailable?: string;
  /** For each flight, the body's position at launch and after every tick. */
  fly(flights: Flight[]): Promise<Vec[][]>;
}

export function record(flight: Flight, step: () => void, position: () => Partial<Vec>): Vec[] {
  const path = [vec(position())];
  while (path.length <= flight.ticks) {
    step();
    path.push(vec(position()));
  }
  return path;
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}
