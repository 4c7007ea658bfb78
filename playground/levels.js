// The menu of the levels that leadshot has loaded.

/** @import { Service } from "./service.js" */
import { byId, html } from "./dom.js";
import { GEOMETRY } from "./service.js";

export class LevelMenu {
  #select = byId("level", HTMLSelectElement);
  #service;
  /** @type {string[]} */
  #names = [];
  /** The scene's level, which the server may not have. */
  #current = "";
  #isStale = true;

  /**
   * @param {Service} service
   * @param {(level: string) => void} pick Given an empty name for no level.
   */
  constructor(service, pick) {
    this.#service = service;
    this.#select.addEventListener("input", () => pick(this.#select.value));
    // The user may have been away adding a file.
    addEventListener("focus", () => this.#isStale || void this.refresh());
  }

  /** @param {string} [level] */
  show(level = "") {
    if (level === this.#current) return;
    this.#current = level;
    this.#fill();
  }

  /** A server that has been out of reach may be back with other levels. @param {boolean} isReachable */
  noteServer(isReachable) {
    if (!isReachable) this.#isStale = true;
    else if (this.#isStale) void this.refresh();
  }

  async refresh() {
    this.#isStale = false;
    try {
      this.#names = /** @type {string[]} */ (await this.#service.post(GEOMETRY, "{}"));
      this.#fill();
    } catch {
      this.#isStale = true;
    }
  }

  #fill() {
    const names = [...new Set(["", ...this.#names, this.#current])];
    this.#select.replaceChildren(...names.map((name) => html("option", { value: name }, name || "None")));
    this.#select.value = this.#current;
    byId("level-field", HTMLElement).hidden = names.length === 1;
  }
}
