// The scenes that Undo and Redo go between.

/** @import { Scene } from "./frame.js" */

const MOST_STEPS = 100;
/** Of all the steps' JSON together. Terrain makes a scene large. */
const MOST_CHARACTERS = 16e6;

/** @typedef {{text: string, isNew: boolean}} Step `isNew` if it was loaded, and not edited from the one before. */

export class UndoStack {
  /** @type {Step[]} */
  #steps = [];
  #place = -1;
  /** @type {unknown} */
  #gesture;

  /**
   * @param {Scene} scene
   * @param {{isNew?: boolean, gesture?: unknown}} change Successive changes by one gesture are one step.
   */
  record(scene, { isNew = false, gesture }) {
    const text = JSON.stringify(scene);
    if (text === this.#steps[this.#place]?.text) return;
    const continues = gesture !== undefined && gesture === this.#gesture;
    this.#gesture = gesture;
    this.#steps.splice(this.#place + (continues ? 0 : 1), Infinity, { text, isNew });
    const characters = () => this.#steps.reduce((sum, step) => sum + step.text.length, 0);
    while (this.#steps.length > MOST_STEPS + 1 || (this.#steps.length > 2 && characters() > MOST_CHARACTERS)) this.#steps.shift();
    this.#place = this.#steps.length - 1;
  }

  endGesture() {
    this.#gesture = undefined;
  }

  /** @param {-1 | 1} way Back or forward. */
  canGo(way) {
    return this.#place + way in this.#steps;
  }

  /**
   * @param {-1 | 1} way
   * @returns {{scene: Scene, isNew: boolean} | undefined}
   */
  go(way) {
    const [from, to] = [this.#steps[this.#place], this.#steps[this.#place + way]];
    if (!from || !to) return undefined;
    this.#place += way;
    this.endGesture();
    return { scene: JSON.parse(to.text), isNew: (way < 0 ? from : to).isNew };
  }
}
