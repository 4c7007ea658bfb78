// The firing range that every check shares.

import type { Engine, Flight } from "./engine.js";
import type { Shot } from "./leadshot.js";
import { addScaled, distance, lerp, vec, type Vec } from "./vec.js";

export const GRAVITY = vec({ y: -9.81 });
export const SHOOTER = vec({ y: 2 });
export const ARCS = { flat: "ARC_CHOICE_LOW", lob: "ARC_CHOICE_HIGH" };
/** Metres, at 100 m, for a shot whose engine leadshot is told about. */
export const MAX_MISS = 0.005;

export interface Target {
  position: Vec;
  velocity: Vec;
}

/** How the body is set up in the engine. */
export type Body = Pick<Flight, "damping" | "substeps" | "maxSpeed" | "radius" | "floor">;

/** Level with the shooter, and in the plane of a 2D engine. */
export function targetAt(engine: Engine, range: number, moving = false): Target {
  const flat = engine.dimensions === 2;
  return {
    position: addScaled(SHOOTER, vec(flat ? { x: 1 } : { x: 0.8, z: 0.6 }), range),
    velocity: vec(!moving ? {} : flat ? { x: -4, y: 3 } : { x: -4, z: 3 }),
  };
}

/** What the manual says to tell leadshot about such a body. */
export function recipe(engine: Engine, { damping, substeps, floor }: Body): object {
  const discrete = engine.contacts?.takesDiscrete && floor && !floor.swept;
  return { linearDrag: damping ?? engine.defaultDamping, stepping: { ...engine.stepping, substeps, discrete } };
}

/** It lasts up to the first tick after the shot's flight time. */
export function flightOf(engine: Engine, body: Body, { position, velocity, flightTime }: Shot): Flight {
  const { tick } = engine.stepping;
  return { position, velocity, gravity: GRAVITY, tick, ticks: Math.floor(flightTime / tick) + 1, ...body };
}

/** Each shot's path in the engine. */
export function fly(engine: Engine, body: Body, shots: Shot[]): Promise<Vec[][]> {
  return engine.fly(shots.map((shot) => flightOf(engine, body, shot)));
}

/** How far `path` is from the target at the shot's flight time. */
export function missOf(engine: Engine, path: Vec[], { flightTime }: Shot, target: Target): number {
  return distance(
    positionAt(path, flightTime / engine.stepping.tick),
    addScaled(target.position, target.velocity, flightTime),
  );
}

/** Flies each shot, and gives its miss. */
export async function misses(engine: Engine, body: Body, shots: [Shot, Target][]): Promise<number[]> {
  const paths = await fly(engine, body, shots.map(([shot]) => shot));
  return shots.map(([shot, target], index) => missOf(engine, paths[index] ?? [], shot, target));
}

export function positionAt(path: Vec[], ticks: number): Vec {
  const [before, after] = path.slice(Math.floor(ticks));
  if (!before || !after) throw new Error(`a path of ${path.length} points ends before tick ${ticks}`);
  return lerp(before, after, ticks % 1);
}
