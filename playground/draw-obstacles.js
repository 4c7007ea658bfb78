// Obstacles, as a view sees them.

/** @import { InterceptRequest, Obstacle } from "./messages.js" */
/** @import { Pixel, Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { svg } from "./dom.js";
import { obstacleName } from "./handles.js";
import { obstaclesOf } from "./messages.js";
import { labelPlace, outlineOf } from "./outline.js";
import { draggable, label, polygon, polyline, shifted } from "./shapes.js";
import { ZERO, add, dot, length, scale, subtract, tryNormalize, vec } from "./vec.js";

/** With more obstacles than this, only the one that blocks is labelled. */
const MOST_LABELS = 24;
/** A plane that faces the view more squarely than this would hide it all, and is left out. */
const LEAST_FORESHORTENING = 0.3;

/**
 * @param {Projection} projection
 * @param {InterceptRequest} request
 * @param {string | undefined} blocker The name of what blocks the shot, or of the friend that it endangers.
 */
export function drawObstacles(projection, request, blocker) {
  const obstacles = obstaclesOf(request);
  const drawn = obstacles.flatMap((obstacle, index) => {
    if (!obstacle.halfSpace && !isSolid(obstacle)) return [];
    const shape = obstacle.halfSpace ? halfSpace(projection, obstacle.halfSpace) : solid(projection, obstacle, ZERO);
    if (!shape) return [];
    const id = obstacle.id ?? "";
    const state = request.ignoreObstacles?.includes(id) ? "ignored" : obstacleName(index) === blocker ? "blocking" : "";
    const named = obstacles.length <= MOST_LABELS || state === "blocking";
    const parts = [svg("title", {}, id), ...shape.parts, ...(named ? [label("", shape.labelAt, id)] : [])];
    const style = `obstacle ${sideOf(request, obstacle)} ${state}`;
    return [{ behind: Boolean(obstacle.halfSpace), element: draggable(obstacleName(index), style, parts) }];
  });
  return drawn.sort((a, b) => Number(b.behind) - Number(a.behind)).map(({ element }) => element);
}

/**
 * The outlines of the solids that move, where they are at `time`.
 * @param {Projection} projection
 * @param {InterceptRequest} request
 * @param {number} time
 */
export const drawMovedObstacles = (projection, request, time) =>
  obstaclesOf(request)
    .filter((obstacle) => isSolid(obstacle) && length(vec(obstacle.velocity)) > 0)
    .map((obstacle) => {
      const { parts } = solid(projection, obstacle, scale(vec(obstacle.velocity), time));
      return svg("g", { class: `moved ${sideOf(request, obstacle)}` }, ...parts);
    });

/** @type {(obstacle: Obstacle) => boolean} */
const isSolid = ({ cuboid, sphere, capsule }) => Boolean(cuboid ?? sphere ?? capsule);

/** An ignored obstacle is not a friend. @type {(request: InterceptRequest, obstacle: Obstacle) => string} */
const sideOf = ({ ignoreObstacles }, { id = "", friendly }) => (friendly && !ignoreObstacles?.includes(id) ? "friendly" : "");

/**
 * @param {Projection} projection
 * @param {Obstacle} obstacle
 * @param {Vec} offset
 */
function solid(projection, obstacle, offset) {
  const outline = outlineOf(projection, obstacle, (point) => add(point, offset));
  return { parts: [polygon("body", outline)], labelAt: labelPlace(outline) };
}

/**
 * Cut at the depth of the camera's centre. Only its surface is dragged, so that the ground still pans.
 * @param {Projection} projection
 * @param {NonNullable<Obstacle["halfSpace"]>} plane
 */
function halfSpace(projection, plane) {
  const { width, height, camera } = projection;
  const normal = tryNormalize(vec(plane.normal)) ?? ZERO;
  const seen = projection.foreshortening(normal);
  if (seen < LEAST_FORESHORTENING) return undefined;
  const [outX, outY] = projection.offsetInPixels(scale(normal, 1 / seen / camera.zoom));
  const above = (dot(subtract(camera.centre, vec(plane.point)), normal) / seen) * camera.zoom;
  const far = width + height;
  const surface = Math.min(Math.max(-above, -far), far);
  /** @type {(along: number, out: number) => Pixel} */
  const at = (along, out) => [width / 2 - outY * along + outX * out, height / 2 + outX * along + outY * out];
  const edge = [at(-far, surface), at(far, surface)];
  return {
    parts: [polygon("fill", [...edge, at(far, -far), at(-far, -far)]), polyline("surface", edge), polyline("grip", edge)],
    labelAt: shifted(at(-Math.min(width, height) / 2, surface - 16), 0, 4),
  };
}
