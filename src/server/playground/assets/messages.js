// The parts of aim.proto that the page reads, in protobuf JSON. A request keeps its other fields too.

/** @typedef {number | string} Scalar Protobuf JSON allows a number in quotes. */
/** @typedef {{x?: Scalar, y?: Scalar, z?: Scalar}} Vec3 */
/** @typedef {Vec3 & {w?: Scalar}} Orientation */

/**
 * @typedef {object} InterceptRequest
 * @property {Shooter} [shooter]
 * @property {Target} target
 * @property {Projectile} projectile
 * @property {string | number} [strategy]
 * @property {string | number} [arc]
 * @property {{maxTime?: Scalar, tolerance?: Scalar}} [limits]
 * @property {{level?: string, obstacles?: Obstacle[]}} [surroundings]
 * @property {object} [handicap]
 * @property {Scalar} [pathPoints]
 * @property {boolean} [includeAlternatives]
 * @property {string[]} [ignoreObstacles]
 * @property {Scalar} [minRange]
 */

/**
 * @typedef {object} Shooter
 * @property {Vec3} [position]
 * @property {Vec3} [velocity]
 * @property {Scalar} [delay]
 * @property {Scalar} [barrelLength]
 * @property {{up?: Vec3, [field: string]: unknown}} [turret]
 */

/**
 * @typedef {object} Target
 * @property {Vec3} [position]
 * @property {Vec3} [velocity]
 * @property {Scalar} [radius]
 * @property {Vec3} [acceleration]
 * @property {{axis?: Vec3, rate?: Scalar}} [turn]
 * @property {{waypoints?: Vec3[], speed?: Scalar, looped?: boolean}} [route]
 * @property {{up?: Vec3, gravity?: Vec3, maxSidestep?: Scalar, height?: Scalar}} [walker]
 * @property {{up?: Vec3, positions?: Scalar[]}} [history]
 * @property {Hitbox[]} [hitboxes]
 */

/** @typedef {Solid & {id?: string, value?: Scalar}} Hitbox */

/**
 * @typedef {object} Projectile
 * @property {Scalar} [speed]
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
 */

/**
 * @typedef {object} Solid
 * @property {Cuboid} [cuboid]
 * @property {{center?: Vec3, radius?: Scalar}} [sphere]
 * @property {{start?: Vec3, end?: Vec3, radius?: Scalar}} [capsule]
 */

/** @typedef {{point?: Vec3, normal?: Vec3}} HalfSpace */
/** @typedef {Solid & {id?: string, halfSpace?: HalfSpace, velocity?: Vec3, friendly?: boolean}} Obstacle */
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

/** What aim.proto gives for an unset Limits.tolerance. */
const DEFAULT_TOLERANCE = 0.001;

// Both are in the order of the enum's numbers, which a request may give instead of names.
export const STRATEGIES = [
  "STRATEGY_UNSPECIFIED",
  "STRATEGY_CLOSED_FORM",
  "STRATEGY_FORWARD_INTEGRATION",
  "STRATEGY_STEP_HALVING",
  "STRATEGY_BRACKETING",
];
export const ARCS = ["ARC_CHOICE_UNSPECIFIED", "ARC_CHOICE_LOW", "ARC_CHOICE_HIGH"];

/** The fields of the oneof ProjectileSpec.launch. */
export const LAUNCHES = /** @type {const} */ (["speed", "flightTime", "apexHeight", "elevation", "minSpeed", "hitscan"]);

/** @param {Scalar | undefined} field */
export const scalar = (field) => Number(field ?? 0);

/** @param {Projectile} projectile */
export const launchOf = (projectile) => LAUNCHES.find((launch) => launch in projectile) ?? "speed";

/** @param {InterceptRequest} request */
export const obstaclesOf = (request) => request.surroundings?.obstacles ?? [];

/** @param {InterceptRequest} request */
export const toleranceOf = (request) => scalar(request.limits?.tolerance) || DEFAULT_TOLERANCE;

/** @param {Shot} shot */
export const impactTime = (shot) => scalar(shot.launchTime) + scalar(shot.flightTime);

/**
 * Reads a request that the service has accepted, and respells its fields in camel case.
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
