// The game: a gun at the origin, four targets and a boulder. It knows nothing of leadshot.

export interface Vec {
  x: number;
  y: number;
  z: number;
}

export interface Target {
  position: Vec;
  velocity: Vec;
}

export interface Launch {
  delay: number;
  position: Vec;
  velocity: Vec;
}

const vec = (x: number, y: number, z: number): Vec => ({ x, y, z });
const plus = (a: Vec, b: Vec, factor: number): Vec => vec(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
const distance = (a: Vec, b: Vec): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

export const ZERO = vec(0, 0, 0);
export const GUN = { speed: 60, gravity: vec(0, -9.81, 0), lifetime: 3 };
export const BOULDER = { center: vec(-20, 0, 0), radius: 4 };
const TARGET_RADIUS = 0.5;
/** Short enough that a projectile cannot skip over a target. */
const FLIGHT_STEP = 1 / 240;

export const TARGETS: ReadonlyMap<string, Target> = new Map([
  ["runner", { position: vec(40, 0, 0), velocity: vec(0, 0, 5) }],
  ["drone", { position: vec(30, 20, -10), velocity: vec(-4, 0, -8) }],
  ["sentry", { position: vec(-30, 0, 0), velocity: ZERO }], // Behind the boulder.
  ["jet", { position: vec(100, 50, 0), velocity: vec(90, 0, 0) }], // It outruns the shot.
]);

export function after(target: Target, seconds: number): Target {
  return { ...target, position: plus(target.position, target.velocity, seconds) };
}

/** Flies a projectile until it meets the target or the boulder, or expires. */
export function hits(launch: Launch, target: Target): boolean {
  for (let age = 0; age < GUN.lifetime; age += FLIGHT_STEP) {
    const position = plus(plus(launch.position, launch.velocity, age), GUN.gravity, (age * age) / 2);
    if (distance(position, BOULDER.center) < BOULDER.radius) return false;
    if (distance(position, after(target, launch.delay + age).position) < TARGET_RADIUS) return true;
  }
  return false;
}

/** The fallback: leads the target and allows for drop, blind to cover and range. */
export function linearLead(target: Target): Launch {
  let aim = target.position;
  for (let pass = 0; pass < 3; pass++) {
    const time = distance(aim, ZERO) / GUN.speed;
    aim = plus(after(target, time).position, GUN.gravity, (-time * time) / 2);
  }
  return { delay: 0, position: ZERO, velocity: plus(ZERO, aim, GUN.speed / distance(aim, ZERO)) };
}
