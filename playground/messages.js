// The parts of aim.proto that the page reads, in protobuf JSON. A request keeps its other fields too.

/** @typedef {number | string} Scalar Protobuf JSON allows a number in quotes. */
/** @typedef {{x?: Scalar, y?: Scalar, z?: Scalar}} Vec3 */
/** @typedef {Vec3 & {w?: Scalar}} Orientation */

/**
 * @typedef {object} InterceptRequest
 * @property {Shooter} [shooter]
 * @property {Target} [target] Only a request with an aim can do without.
 * @property {Projectile} projectile
 * @property {string | number} [strategy]
 * @property {string | number} [arc]
 * @property {{maxIterations?: Scalar, maxTime?: Scalar, tolerance?: Scalar}} [limits]
 * @property {Surroundings} [surroundings]
 * @property {{leadFraction?: Scalar}} [handicap]
 * @property {Scalar} [pathPoints]
 * @property {boolean} [includeAlternatives]
 * @property {string[]} [ignoreObstacles]
 * @property {Scalar} [minRange]
 * @property {Vec3} [aim]
 * @property {Vec3} [planeNormal]
 */

/**
 * @typedef {object} Shooter
 * @property {Vec3} [position]
 * @property {Vec3} [velocity]
 * @property {Scalar} [delay]
 * @property {Scalar} [barrelLength]
 * @property {Turret} [turret]
 * @property {{turn?: Turn, pivotOffset?: Vec3, steers?: boolean, parts?: Hitbox[]}} [hull]
 * @property {Scalar} [maxWait]
 * @property {Vec3} [previousDirection]
 */

/**
 * @typedef {object} Turret
 * @property {Vec3} [forward]
 * @property {Vec3} [up]
 * @property {Scalar} [yaw]
 * @property {Scalar} [pitch]
 * @property {Scalar} [yawRate]
 * @property {Scalar} [pitchRate]
 * @property {Scalar} [minYaw]
 * @property {Scalar} [maxYaw]
 * @property {Scalar} [minPitch]
 * @property {Scalar} [maxPitch]
 * @property {Scalar} [muzzleSide]
 * @property {Scalar} [muzzleRise]
 */

/** @typedef {{axis?: Vec3, rate?: Scalar}} Turn */

/**
 * @typedef {object} Target
 * @property {Vec3} [position]
 * @property {Vec3} [velocity]
 * @property {Scalar} [radius]
 * @property {Vec3} [acceleration]
 * @property {Turn} [turn]
 * @property {{waypoints?: Vec3[], speed?: Scalar, looped?: boolean}} [route]
 * @property {{up?: Vec3, gravity?: Vec3, maxSidestep?: Scalar, height?: Scalar, planeNormal?: Vec3}} [walker]
 * @property {{up?: Vec3, positions?: Scalar[], model?: string}} [history]
 * @property {Projectile} [flight]
 * @property {Hitbox[]} [hitboxes]
 * @property {Turn} [rotation]
 */

/** @typedef {Solid & {id?: string, value?: Scalar}} Hitbox */

/**
 * @typedef {object} Projectile
 * @property {Scalar} [speed]
 * @property {{min?: Scalar, max?: Scalar}} [speedRange]
 * @property {boolean} [hitscan]
 * @property {Scalar} [flightTime]
 * @property {Scalar} [apexHeight]
 * @property {Scalar} [elevation]
 * @property {boolean} [minSpeed]
 * @property {Vec3} [gravity]
 * @property {Vec3} [wind]
 * @property {Scalar} [inheritVelocity]
 * @property {Scalar} [linearDrag]
 * @property {Scalar} [quadraticDrag]
 * @property {Scalar} [radius]
 * @property {Scalar} [lifetime]
 * @property {{radius?: Scalar, preferSurface?: boolean}} [splash]
 * @property {Scalar} [thrust]
 * @property {Scalar} [burnTime]
 * @property {{discrete?: boolean}} [stepping]
 * @property {Scalar} [fuse]
 * @property {{count?: Scalar, restitution?: Scalar}} [bounce]
 * @property {{turnRate?: Scalar, delay?: Scalar}} [homing]
 * @property {Scalar} [maxSpeed]
 * @property {object[]} [dragCurve]
 * @property {{lift?: Scalar, curve?: Scalar}} [spin]
 * @property {Scalar} [friction]
 * @property {Scalar} [airScaleHeight]
 * @property {Attractor[]} [attractors]
 * @property {Scalar} [proximity]
 * @property {Vec3} [acceleration]
 */

/** @typedef {{center?: Vec3, strength?: Scalar, radius?: Scalar, id?: string}} Attractor */

/**
 * @typedef {object} Solid
 * @property {Cuboid} [cuboid]
 * @property {{center?: Vec3, radius?: Scalar}} [sphere]
 * @property {{start?: Vec3, end?: Vec3, radius?: Scalar}} [capsule]
 */

/** @typedef {{point?: Vec3, normal?: Vec3}} HalfSpace */
/** @typedef {{mesh?: object, heightfield?: {up?: Vec3, [field: string]: unknown}, voxels?: object}} Terrain */
/** @typedef {{level?: string, obstacles?: Obstacle[]}} Surroundings */
/** @typedef {Solid & Terrain & {id?: string, halfSpace?: HalfSpace, velocity?: Vec3, friendly?: boolean}} Obstacle */
/** @typedef {{center?: Vec3, halfExtents?: Vec3, rotation?: Orientation}} Cuboid */

/**
 * @typedef {object} InterceptResponse
 * @property {string} outcome
 * @property {Shot} shot
 * @property {string} strategy
 * @property {number} [iterations]
 * @property {Shot[]} [alternatives]
 * @property {string} [blockedBy]
 * @property {Shot} [idealShot]
 */

/**
 * @typedef {object} Shot
 * @property {Vec3} [direction]
 * @property {Vec3} [launchVelocity]
 * @property {Vec3} [impactPoint]
 * @property {number} [launchTime]
 * @property {number} [flightTime]
 * @property {number} [missDistance]
 * @property {number} [yaw]
 * @property {number} [pitch]
 * @property {number} [hitProbability]
 * @property {number} [modelWeight]
 * @property {Vec3[]} [projectilePath]
 * @property {Vec3[]} [targetPath]
 * @property {string} [hitbox]
 * @property {Contact[]} [contacts]
 * @property {Vec3} [burstPoint]
 * @property {number} [damage]
 */

/** @typedef {{time?: number, position?: Vec3, normal?: Vec3, obstacle?: string}} Contact */

/** @typedef {{response?: InterceptResponse, error?: {message: string}}} InterceptResult */

export const HIT = "OUTCOME_HIT";
export const MISS = "OUTCOME_MISS";
export const BLOCKED = "OUTCOME_BLOCKED";
export const EXPIRED = "OUTCOME_EXPIRED";
export const UNSAFE = "OUTCOME_UNSAFE";
export const UNREACHABLE = "OUTCOME_UNREACHABLE";
export const ITERATION_LIMIT = "OUTCOME_ITERATION_LIMIT";
/** With these there is no shot, only a nearest attempt. */
export const NO_SHOT = [UNREACHABLE, ITERATION_LIMIT];
export const SHOOTING = "STRATEGY_SHOOTING";

/** What aim.proto gives for unset Limits. */
const DEFAULT_LIMITS = { maxTime: 60, tolerance: 0.001 };
/** The service refuses any larger number. */
export const MAX_MAGNITUDE = 1e12;

// Both are in the order of the enum's numbers, which a request may give instead of names.
export const STRATEGIES = [
  "STRATEGY_UNSPECIFIED",
  "STRATEGY_CLOSED_FORM",
  "STRATEGY_FORWARD_INTEGRATION",
  "STRATEGY_STEP_HALVING",
  "STRATEGY_BRACKETING",
  SHOOTING,
];
export const ARCS = ["ARC_CHOICE_UNSPECIFIED", "ARC_CHOICE_LOW", "ARC_CHOICE_HIGH"];

/** The fields of the oneof ProjectileSpec.launch. */
export const LAUNCHES = /** @type {const} */ (["speed", "speedRange", "flightTime", "apexHeight", "elevation", "minSpeed", "hitscan"]);
/** @typedef {typeof LAUNCHES[number]} Launch */

/** A refused request is drawn too, so "NaN" and "Infinity" become numbers that can be. @param {Scalar | undefined} field */
export const scalar = (field) => Math.min(Math.max(Number(field) || 0, -MAX_MAGNITUDE), MAX_MAGNITUDE);

/** @type {(names: string[], field: string | number | undefined) => string} */
export const enumName = (names, field) => names.find((name) => name === field) ?? names[scalar(field)] ?? "";

/** @param {Projectile} projectile */
export const launchOf = (projectile) => LAUNCHES.find((launch) => launch in projectile) ?? "speed";

/** The muzzle speed, or the most that it may be. @param {Projectile} projectile */
export const topSpeedOf = ({ speed, speedRange }) => scalar(speed ?? speedRange?.max);

/** Whether it is only let go, so that it has no direction. @param {Projectile} projectile */
export const isBomb = (projectile) => launchOf(projectile) === "speed" && !scalar(projectile.speed) && !scalar(projectile.thrust);

/** @param {InterceptRequest} request */
export const obstaclesOf = (request) => request.surroundings?.obstacles ?? [];

/** @param {InterceptRequest} request */
export const toleranceOf = (request) => scalar(request.limits?.tolerance) || DEFAULT_LIMITS.tolerance;

/** @param {InterceptRequest} request */
export const maxTimeOf = (request) => scalar(request.limits?.maxTime) || DEFAULT_LIMITS.maxTime;

/** Whether it has many parts, which the server lists. @param {Obstacle} obstacle */
export const isTerrain = ({ mesh, heightfield, voxels }) => Boolean(mesh ?? heightfield ?? voxels);

/** @param {Shot} shot */
export const impactTime = (shot) => scalar(shot.launchTime) + scalar(shot.flightTime);

/**
 * Reads a request that the service could read, and respells its fields in camel case.
 * @param {string} text
 * @returns {InterceptRequest}
 */
export function parseRequest(text) {
  return JSON.parse(text.trim(), revive);
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function revive(key, value, context) {
  if (value === null) return undefined;
  // A 64-bit seed does not fit in a JavaScript number.
  if (key === "seed" && typeof value === "number" && !Number.isSafeInteger(value)) return context?.source ?? value;
  if (typeof value !== "object" || Array.isArray(value)) return value;
  const camelCase = (/** @type {string} */ name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [camelCase(name), field]));
}
