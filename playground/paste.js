// The dialog that takes a request as text.

/** @import { InterceptRequest } from "./messages.js" */
/** @import { Service } from "./service.js" */
import { byId } from "./dom.js";
import { formatJson } from "./format.js";
import { parseRequest } from "./messages.js";
import { Failure } from "./service.js";

export class PasteDialog {
  #dialog = byId("paste-dialog", HTMLDialogElement);
  #text = byId("paste-text", HTMLTextAreaElement);
  #problem = byId("paste-problem", HTMLElement);
  #submit = byId("paste-load", HTMLButtonElement);
  /** The request that the text stands for. There is none while it holds a draft, which only its author may replace. @type {string | undefined} */
  #shown = "";

  /**
   * @param {Service} service
   * @param {() => InterceptRequest} current
   * @param {(request: InterceptRequest) => void} load
   */
  constructor(service, current, load) {
    const showCurrent = () => {
      this.#shown = this.#text.value = formatJson(current());
      this.#problem.textContent = "";
    };
    byId("paste", HTMLButtonElement).addEventListener("click", () => {
      if (this.#shown !== undefined && this.#shown !== formatJson(current())) showCurrent();
      this.#dialog.showModal();
      this.#text.select();
    });
    this.#text.addEventListener("input", () => (this.#shown = undefined));
    byId("paste-current", HTMLButtonElement).addEventListener("click", showCurrent);
    byId("paste-cancel", HTMLButtonElement).addEventListener("click", () => this.#dialog.close());
    this.#submit.addEventListener("click", async () => {
      if (this.#submit.ariaDisabled === "true") return;
      const pasted = this.#text.value;
      this.#problem.textContent = "";
      this.#setWaiting(true);
      try {
        // Sent as typed, so that the service judges it, and its lines and columns are the user's.
        await service.intercept(pasted);
        if (!this.#dialog.open) return;
        load(parseRequest(pasted));
        if (this.#text.value === pasted) this.#shown = formatJson(current());
        this.#dialog.close();
      } catch (error) {
        this.#problem.textContent = Failure.of(error).message;
      } finally {
        this.#setWaiting(false);
      }
    });
  }

  /** @param {boolean} isWaiting */
  #setWaiting(isWaiting) {
    // Not `disabled`, which would take the focus out of the dialog.
    this.#submit.ariaDisabled = String(isWaiting);
    this.#submit.textContent = isWaiting ? "Solving…" : "Solve it";
  }

  /** Opens on a text that could not be loaded, for it to be mended. @type {(text: string, problem: string) => void} */
  offer(text, problem) {
    this.#text.value = text;
    this.#problem.textContent = problem;
    this.#shown = undefined;
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
