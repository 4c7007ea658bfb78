// The menu of the models that have been loaded into the page.

import { byId, html } from "./dom.js";

export class ModelMenu {
  #select = byId("model", HTMLSelectElement);
  /** @type {Set<string>} */
  #names = new Set();

  /** @param {(model: string) => void} pick Given an empty name for no model. */
  constructor(pick) {
    this.#select.addEventListener("input", () => pick(this.#select.value));
  }

  /** They appear at the next `show`. @param {string[]} names */
  add(names) {
    for (const name of names) this.#names.add(name);
  }

  /** @param {{model?: string}} [history] The target's, without which no model can be used. */
  show(history) {
    if (this.#names.size === 0) return;
    const current = history?.model ?? "";
    const names = [...new Set(["", ...this.#names, current])];
    this.#select.replaceChildren(...names.map((name) => html("option", { value: name }, name || "None")));
    this.#select.value = current;
    this.#select.disabled = !history;
    this.#select.title = history ? "" : "A model needs a target that has a history";
    byId("model-field", HTMLElement).hidden = false;
  }
}
