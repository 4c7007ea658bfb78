// The top view or the side view: layers of drawing in one SVG element.

/** @import { Analysis } from "./analysis.js" */
/** @import { Camera } from "./camera.js" */
/** @import { InterceptRequest } from "./messages.js" */
import { targetPosition } from "./bodies.js";
import { byId, svg } from "./dom.js";
import { drawGrid } from "./draw-grid.js";
import { drawHandles } from "./draw-handles.js";
import { drawHitboxes } from "./draw-hitboxes.js";
import { drawMoment } from "./draw-moment.js";
import { drawObstacles } from "./draw-obstacles.js";
import { drawShots } from "./draw-shots.js";
import { handleName } from "./gestures.js";
import { Projection } from "./projection.js";

const NAMES_BLOCKER = ["OUTCOME_BLOCKED", "OUTCOME_UNSAFE"];

/** Labels lie over the lines, and the small handles over both. @param {Element} element */
const layerOf = (element) => (element.matches(".handle:not(.obstacle)") ? 2 : element.matches(".label") ? 1 : 0);

export class View {
  #vertical;
  #moment = svg("g");

  /**
   * @param {string} id
   * @param {"up" | "away"} vertical
   */
  constructor(id, vertical) {
    this.element = byId(id, SVGSVGElement);
    this.#vertical = vertical;
  }

  get size() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  /** @param {Camera} camera */
  projection(camera) {
    return new Projection(camera, this.#vertical, this.size);
  }

  /**
   * @param {Camera} camera
   * @param {InterceptRequest} request
   * @param {Analysis | undefined} analysis
   */
  drawScene(camera, request, analysis) {
    const projection = this.projection(camera);
    const focused = this.element.contains(document.activeElement) && handleName(document.activeElement);
    const response = analysis?.response;
    const blocker = response && NAMES_BLOCKER.includes(response.outcome) ? (response.blockedBy ?? "") : undefined;
    const drawn = [
      ...drawGrid(projection),
      ...drawObstacles(projection, request, blocker),
      drawHitboxes(projection, "body-at-start", request.target, targetPosition(request)),
      ...(analysis ? [...drawShots(projection, analysis), this.#moment] : []),
      ...drawHandles(projection, request),
    ];
    this.element.replaceChildren(...drawn.sort((a, b) => layerOf(a) - layerOf(b)));
    const successor = focused && this.element.querySelector(`[data-handle="${CSS.escape(focused)}"]`);
    if (successor instanceof SVGElement) successor.focus({ preventScroll: true });
  }

  /**
   * @param {Camera} camera
   * @param {Analysis} analysis
   * @param {number} time
   */
  drawMoment(camera, analysis, time) {
    this.#moment.replaceChildren(...drawMoment(this.projection(camera), analysis, time));
  }
}
