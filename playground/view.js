// The top view or the side view: layers of drawing in one SVG element, over a canvas for the backdrop.

/** @import { Analysis } from "./analysis.js" */
/** @import { Camera } from "./camera.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Shape } from "./scenery.js" */
import { paintBackdrop } from "./backdrop.js";
import { targetPosition } from "./bodies.js";
import { cutFor, lineOfFire } from "./cut.js";
import { byId, svg } from "./dom.js";
import { drawFixtures } from "./draw-fixtures.js";
import { drawGrid } from "./draw-grid.js";
import { drawHandles } from "./draw-handles.js";
import { drawHitboxes } from "./draw-hitboxes.js";
import { drawMoment } from "./draw-moment.js";
import { drawMount } from "./draw-mount.js";
import { drawObstacles } from "./draw-obstacles.js";
import { drawSection } from "./draw-sections.js";
import { drawShots } from "./draw-shots.js";
import { handleName } from "./gestures.js";
import { spreadLabels } from "./labels.js";
import { obstaclesOf } from "./messages.js";
import { Projection } from "./projection.js";

/** Labels lie over the lines, and the small handles over both. @param {Element} element */
const layerOf = (element) => (element.matches(".handle:not(.obstacle)") ? 2 : element.matches(".label, .ruler") ? 1 : 0);

export class View {
  #isTop;
  #canvas;
  #moment = svg("g");
  /** What the backdrop was last painted from. @type {{shapes?: Shape[], viewpoint?: string}} */
  #painted = {};

  /** @param {"top" | "side"} id */
  constructor(id) {
    this.element = byId(id, SVGSVGElement);
    this.#canvas = byId(`${id}-backdrop`, HTMLCanvasElement);
    this.#isTop = id === "top";
  }

  get size() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  /** @param {Camera} camera */
  projection(camera) {
    return new Projection(camera, this.#isTop, this.size);
  }

  /**
   * @param {Camera} camera
   * @param {InterceptRequest} request
   * @param {Analysis | undefined} analysis
   * @param {Shape[]} shapes
   */
  drawScene(camera, request, analysis, shapes) {
    const projection = this.projection(camera);
    const focused = this.element.contains(document.activeElement) && handleName(document.activeElement);
    const line = lineOfFire(request, analysis);
    const cut = cutFor(projection, line);
    const blocker = analysis?.blocker && { ...analysis.blocker, at: line[1] };
    const drawn = [
      ...drawGrid(projection),
      ...shapes.map((shape) => drawSection(projection, cut, request, shape, blocker)),
      ...drawObstacles(projection, request, blocker?.solid),
      ...drawFixtures(projection, request, blocker?.solid),
      ...drawMount(projection, request.shooter ?? {}, analysis?.response.shot),
      drawHitboxes(projection, "body-at-start", request.target, targetPosition(request), 0),
      ...(analysis ? [...drawShots(projection, analysis), this.#moment] : []),
      ...drawHandles(projection, request),
    ];
    this.element.replaceChildren();
    for (const element of drawn.sort((a, b) => layerOf(a) - layerOf(b))) this.element.append(element);
    spreadLabels(this.element, projection);
    // What had the focus may have been deleted.
    if (focused) (this.handle(focused) ?? this.handle("shooter"))?.focus({ preventScroll: true });

    const viewpoint = JSON.stringify([projection, cut]);
    if (shapes === this.#painted.shapes && viewpoint === this.#painted.viewpoint) return;
    this.#painted = { shapes, viewpoint };
    const groups = shapes.map(({ index = -1, triangles, blocks }) => ({
      triangles: triangles.concat(blocks.flat()),
      // Nothing is under a heightfield, so its hills hide nothing from above.
      isWhole: this.#isTop && Boolean(obstaclesOf(request)[index]?.heightfield),
    }));
    paintBackdrop(this.#canvas, projection, cut, groups);
  }

  /**
   * @param {Camera} camera
   * @param {Analysis} analysis
   * @param {number} time
   */
  drawMoment(camera, analysis, time) {
    this.#moment.replaceChildren(...drawMoment(this.projection(camera), analysis, time));
  }

  /** @param {string} name */
  handle(name) {
    const element = this.element.querySelector(`[data-handle="${CSS.escape(name)}"]`);
    return element instanceof SVGElement ? element : undefined;
  }

  /** @param {string | undefined} name */
  markChosen(name) {
    this.element.querySelector(".chosen")?.classList.remove("chosen");
    if (name) this.handle(name)?.classList.add("chosen");
  }
}
