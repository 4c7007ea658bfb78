// Fetches the parts of the level and of terrain that are near the shot.

/** @import { InterceptRequest } from "./messages.js" */
/** @import { Service } from "./service.js" */
/** @import { Vec } from "./vec.js" */
import { roundUp } from "./format.js";
import { MAX_MAGNITUDE, isTerrain, obstaclesOf } from "./messages.js";
import { Failure, GEOMETRY, RETRY_MS } from "./service.js";
import { zip } from "./vec.js";

/** @typedef {[Vec, Vec, Vec]} Triangle */

/**
 * @typedef {object} Shape
 * @property {number} [index] Its place among the request's obstacles. The level has none.
 * @property {Triangle[]} triangles
 * @property {Triangle[][]} blocks The faces of each solid box of voxels.
 */

/** @typedef {{shapes: Shape[], remark?: string}} Scenery The remark says what is left out. */
/** @typedef {{radius: number, shapes: Record<string, {triangles: Triangle[], boxes: [Vec, Vec][]}>}} Reply */

/** Ids may be repeated, so each obstacle is sent under its place, behind this. No level's name has a slash. */
const PREFIX = "/";
/** The ends of the line are rounded to this share of the radius, so that a short drag fetches nothing. */
const SNAP = 1 / 50;

export class SceneryLoader {
  /** @type {Scenery} */
  scenery = { shapes: [] };
  isLoading = false;
  #service;
  #onLoad;
  /** As JSON, and empty if there is nothing to fetch. */
  #surroundings = "";
  /** @type {{body: string, radius: number} | undefined} */
  #wanted;
  #retry = 0;

  /**
   * @param {Service} service
   * @param {() => void} onLoad
   */
  constructor(service, onLoad) {
    this.#service = service;
    this.#onLoad = onLoad;
  }

  /** Drops what was fetched for other surroundings. @param {InterceptRequest} request */
  use(request) {
    const level = request.surroundings?.level;
    const obstacles = obstaclesOf(request).flatMap((obstacle, index) => (isTerrain(obstacle) ? [{ ...obstacle, id: PREFIX + index }] : []));
    const surroundings = level || obstacles.length > 0 ? JSON.stringify({ level, obstacles }) : "";
    if (surroundings === this.#surroundings) return;
    this.#surroundings = surroundings;
    this.#wanted = undefined;
    this.scenery = { shapes: [] };
  }

  /** Has the next call of `fetchNear` fetch, even for the same place. */
  invalidate() {
    this.#wanted = undefined;
  }

  /** @type {(from: Vec, to: Vec, within: number) => void} */
  fetchNear(from, to, within) {
    if (!this.#surroundings) return;
    const radius = Math.min(roundUp(within), MAX_MAGNITUDE);
    const snapped = (/** @type {Vec} */ point) => zip(point, point, (part) => Math.round(part / radius / SNAP) * radius * SNAP);
    const body = `{"from":[${snapped(from)}],"to":[${snapped(to)}],"radius":${radius},"surroundings":${this.#surroundings}}`;
    if (body === this.#wanted?.body) return;
    this.#wanted = { body, radius };
    if (!this.isLoading) void this.#load();
  }

  async #load() {
    clearTimeout(this.#retry);
    this.isLoading = true;
    for (let asked; this.#wanted && this.#wanted !== asked; ) {
      asked = this.#wanted;
      const surroundings = this.#surroundings;
      try {
        const reply = /** @type {Reply} */ (await this.#service.post(GEOMETRY, asked.body));
        if (surroundings === this.#surroundings) this.scenery = sceneryOf(reply, asked.radius);
      } catch (error) {
        if (asked !== this.#wanted) continue;
        const { message, isTransient } = Failure.of(error);
        this.scenery = { ...this.scenery, remark: `The level and terrain could not be fetched: ${message}` };
        if (isTransient) this.#retry = setTimeout(() => void this.#load(), RETRY_MS);
        else this.invalidate();
      }
    }
    this.isLoading = false;
    this.#onLoad();
  }
}

/** @type {(reply: Reply, wanted: number) => Scenery} */
const sceneryOf = ({ radius, shapes }, wanted) => ({
  shapes: Object.entries(shapes).map(([id, { triangles, boxes }]) => ({
    index: id.startsWith(PREFIX) ? Number(id.slice(PREFIX.length)) : undefined,
    triangles,
    blocks: boxes.map(facesOf),
  })),
  remark: radius < wanted
    ? "The level or terrain has too many parts to draw. Those nearest the shot are shown."
    : Object.keys(shapes).length === 0 ? "No part of the level or terrain is in view. Zoom out to find it." : undefined,
});

/** A box's corners are numbered with a bit for each axis, and these go around each face. */
const FACES = /** @type {const} */ ([[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]);

/** @type {(box: [Vec, Vec]) => Triangle[]} */
function facesOf([least, most]) {
  /** @type {(bits: number) => Vec} */
  const at = (bits) => [(bits & 1 ? most : least)[0], (bits & 2 ? most : least)[1], (bits & 4 ? most : least)[2]];
  return FACES.flatMap(([a, b, c, d]) => /** @type {Triangle[]} */ ([[at(a), at(b), at(c)], [at(a), at(c), at(d)]]));
}
