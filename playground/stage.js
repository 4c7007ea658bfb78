// The views of one scene, with their camera, their scenery and the playback.

/** @import { Analysis } from "./analysis.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./frame.js" */
/** @import { Service } from "./service.js" */
import { shooterPosition } from "./bodies.js";
import { fitCamera } from "./camera.js";
import { byId } from "./dom.js";
import { frameFor } from "./frame.js";
import { showLegend } from "./legend.js";
import { Player } from "./player.js";
import { SceneryLoader } from "./scenery.js";
import { distanceToSegment, vec } from "./vec.js";
import { View } from "./view.js";

export class Stage {
  #element = byId("views", HTMLElement);
  #side = new View("side");
  views = [new View("top"), this.#side];
  #player = new Player(() => this.#drawMoment());
  #loader;
  #scene;
  /** @type {Analysis | undefined} */
  #analysis;
  /** A new scene is framed again once its paths are known. */
  #awaitsFit = false;
  /** The camera as it was last fitted. Once the user has panned or zoomed, it is another. @type {Camera | undefined} */
  #fitted;
  /** A view that moved during a drag would slip from under the pointer. */
  #isDrag = false;
  /** The handle of the obstacle that is chosen. @type {string | undefined} */
  #chosen;
  /** @type {Camera} */
  camera;

  /**
   * @param {Service} service
   * @param {Scene} scene
   */
  constructor(service, scene) {
    this.#loader = new SceneryLoader(service, () => this.#draw());
    this.#scene = scene;
    this.camera = fitCamera(frameFor(scene), this.#side.size, scene.request);
    new ResizeObserver(() => this.fit()).observe(this.#element);
  }

  /**
   * @param {Scene} scene
   * @param {{isNew?: boolean, isGradual: boolean, isDrag?: boolean, refits?: boolean}} change
   */
  showScene(scene, { isNew, isGradual, isDrag = false, refits }) {
    const turns = scene.view !== this.#scene.view;
    this.#scene = scene;
    this.#awaitsFit ||= Boolean(isNew || refits) || turns;
    this.#isDrag = isDrag;
    if (!isGradual) {
      this.#analysis = undefined;
      this.#loader.use(scene.request);
    }
    if (isNew || turns) this.fit();
    else this.#draw();
  }

  /** @param {Analysis | undefined} analysis */
  showAnalysis(analysis) {
    if (!analysis && !this.#analysis) return;
    this.#analysis = analysis;
    const follows = this.camera === this.#fitted && !this.#isDrag;
    if (analysis && (this.#awaitsFit || (follows && !this.#shows(analysis)))) {
      this.#awaitsFit = false;
      this.fit();
    } else this.look(this.camera);
  }

  /** Whether the whole of the shot is in view. @param {Analysis} analysis */
  #shows({ flight }) {
    return this.#shownViews.every((view) => {
      const { toPixel, width, height } = view.projection(this.camera);
      return flight.flown.map(toPixel).every(([x, y]) => x >= 0 && x <= width && y >= 0 && y <= height);
    });
  }

  /** For when there may be another version of the level. */
  invalidateScenery() {
    this.#loader.invalidate();
  }

  /** @param {string | undefined} name */
  markChosen(name) {
    this.#chosen = name;
    for (const view of this.views) view.markChosen(name);
  }

  fit() {
    const frame = frameFor(this.#scene);
    this.#element.classList.toggle("flat", frame.is2d);
    this.#fitted = fitCamera(frame, this.#side.size, this.#scene.request, this.#analysis);
    this.look(this.#fitted);
  }

  /** @param {Camera} camera */
  look(camera) {
    this.camera = camera;
    if (this.#analysis) {
      const [from, to] = [shooterPosition(this.#scene.request), vec(this.#analysis.response.shot.impactPoint)];
      const { width, height } = this.#side.size;
      // Far enough to fill the views, wherever they have been panned to.
      this.#loader.fetchNear(from, to, distanceToSegment(camera.centre, from, to) + Math.max(width, height, 1) / 2 / camera.zoom);
    }
    this.#draw();
  }

  get #shownViews() {
    return this.camera.frame.is2d ? [this.#side] : this.views;
  }

  #draw() {
    const { scenery, isLoading } = this.#loader;
    for (const view of this.views) {
      if (this.#shownViews.includes(view)) view.drawScene(this.camera, this.#scene.request, this.#analysis, scenery.shapes);
      else view.element.replaceChildren();
    }
    this.markChosen(this.#chosen);
    this.#element.ariaBusy = String(isLoading);
    byId("scenery-remark", HTMLElement).textContent = scenery.remark ?? "";
    showLegend(this.#analysis);
    this.#drawMoment();
  }

  #drawMoment() {
    const time = this.#player.share * (this.#analysis?.duration ?? 0);
    byId("clock", HTMLElement).textContent = `${time.toFixed(2)} s`;
    for (const view of this.#shownViews) if (this.#analysis) view.drawMoment(this.camera, this.#analysis, time);
  }
}
