// Keeps the scene in the address's fragment, which a browser sends to no server.

/** @import { Scene } from "./frame.js" */
/** @import { InterceptRequest } from "./messages.js" */
/** @import { Service } from "./service.js" */
import { byId } from "./dom.js";
import { parseRequest } from "./messages.js";
import { Failure } from "./service.js";

/** Characters. Firefox takes an address of twice this. */
const LONGEST = 500_000;
/** Browsers refuse a page that changes its address at every step of a drag. */
const QUIET_MS = 400;
/** With these refusals the server has read the request, and found every field to be of the contract's type. */
const READABLE = ["INVALID_VALUE", "CONFLICTING_FIELDS", "MISSING_FIELD", "UNKNOWN_LEVEL", "UNKNOWN_MODEL", "UNKNOWN_TRACK"];

/** What the address holds. Anyone may have written it. */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = fields.get("request");
  return text === null ? undefined : { text, view: fields.get("view") };
}

/**
 * Has the server read a stranger's text before the page does. A request that it can read but not solve is
 * still a scene, to be mended on the page. Throws a Failure for anything else.
 * @param {Service} service
 * @param {string} text
 * @returns {Promise<InterceptRequest>}
 */
export async function checkedRequest(service, text) {
  if (text.length > LONGEST) throw new Failure(`It is longer than ${LONGEST} characters.`, "TOO_LARGE");
  const refusal = await service.intercept(text).then(() => undefined, Failure.of);
  if (refusal && !READABLE.includes(refusal.reason)) throw refusal;
  const request = parseRequest(text);
  if (!(request.target ?? request.aim) || !request.projectile) throw refusal;
  return request;
}

export class AddressWriter {
  /** @type {Scene | undefined} */
  #unwritten;
  #timer = 0;

  constructor() {
    // The end of a drag or a key press may be followed at once by a reload.
    for (const type of ["pointerup", "keyup"]) addEventListener(type, this.#flush);
    addEventListener("hashchange", () => (this.#unwritten = undefined));
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isGradual Whether more changes are likely to follow at once.
   */
  write(scene, isGradual) {
    this.#unwritten = scene;
    clearTimeout(this.#timer);
    if (isGradual) this.#timer = setTimeout(this.#flush, QUIET_MS);
    else this.#flush();
  }

  #flush = () => {
    if (!this.#unwritten) return;
    const { request, view } = this.#unwritten;
    const fragment = `#${new URLSearchParams({ view, request: JSON.stringify(request) })}`;
    const wanted = fragment.length <= LONGEST ? fragment : "";
    byId("unsaved", HTMLElement).hidden = wanted !== "";
    try {
      history.replaceState(null, "", location.href.replace(/#.*/, "") + wanted);
    } catch {
      // Past a browser's limit on changes, as when Ctrl+Z is held down, one throws and another does nothing.
    }
    if (location.hash === wanted) this.#unwritten = undefined;
    else this.write(this.#unwritten, true);
  };
}
