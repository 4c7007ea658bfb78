// The playback's clock, with its button and its slider.

import { byId } from "./dom.js";

/** Every shot takes this long on screen, be it a bullet's or a mortar's. */
const PLAY_MS = 2600;
const HOLD_MS = 1400;

export class Player {
  #button = byId("play", HTMLButtonElement);
  #slider = byId("playhead", HTMLInputElement);
  #frame = 0;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#button.addEventListener("click", () => (this.#frame ? this.#pause() : this.#play()));
    this.#slider.addEventListener("input", () => {
      this.#pause();
      onMove();
    });
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#play();
  }

  /** How much of the shot has been played, from 0 to 1. */
  get share() {
    return this.#slider.valueAsNumber;
  }

  #play() {
    const start = performance.now() - (this.share % 1) * PLAY_MS;
    const advance = () => {
      const share = Math.min(((performance.now() - start) % (PLAY_MS + HOLD_MS)) / PLAY_MS, 1);
      this.#frame = requestAnimationFrame(advance);
      if (share === this.share) return;
      this.#slider.valueAsNumber = share;
      this.#onMove();
    };
    this.#frame = requestAnimationFrame(advance);
    this.#button.textContent = "Pause";
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#button.textContent = "Play";
  }
}
