import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vec, type Vec } from "./vec.js";

/** Of the projectile, which is a ball, unless `Flight.radius` is given. */
export const RADIUS = 0.1;

/** Solid below y = 0. The ball has the same material. */
export interface Floor {
  restitution: number;
  friction: number;
  /** Whether the ball has continuous collision detection. */
  swept: boolean;
}

export interface State {
  position: Vec;
  velocity: Vec;
}

/** The force for each unit of mass that the game applies for the tick that begins at `time`. */
export type Push = (state: State, time: number) => Vec;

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
  radius?: number;
  floor?: Floor;
  push?: Push;
}

/** A way to set up a bouncing ball, and how far leadshot may then be from it half a second after the bounce. */
export interface Ball extends Omit<Floor, "restitution"> {
  /** Metres, plus so many ticks of flight at the speed at which it lands. */
  maxError: { metres: number; ticks?: number };
}

export interface Contacts {
  balls: Ball[];
  /** Friction acts as a ball is stopped, and in some engines as it rebounds too. */
  rubsOnRebound: boolean;
  /** Present if a ball goes astray once its centre has sunk below the surface. */
  losesSunkenBalls?: true;
  /** Present if leadshot is told `stepping.discrete` for a ball that is not swept. */
  takesDiscrete?: true;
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
  /** Present if it takes `Flight.floor` and `Flight.radius`. */
  contacts?: Contacts;
  /** Present if it takes `Flight.push`. */
  takesPush?: true;
  /** Why it cannot run on this machine, if it cannot. */
  unavailable?: string;
  /** For each flight, the body's position at launch and after every tick. */
  fly(flights: Flight[]): Promise<Vec[][]>;
}

export function record(flight: Flight, step: (time: number) => void, position: () => Partial<Vec>): Vec[] {
  const path = [vec(position())];
  while (path.length <= flight.ticks) {
    step((path.length - 1) * flight.tick);
    path.push(vec(position()));
  }
  return path;
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}
