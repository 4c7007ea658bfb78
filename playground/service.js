// The page's calls, whether a server answers them or an engine in the page.

/** @import { InterceptRequest, InterceptResult, Surroundings } from "./messages.js" */

export const SERVICE = "leadshot.v1.AimService";
export const GEOMETRY = "/playground/geometry";
/** The pause before a call that may yet succeed is made again. */
export const RETRY_MS = 1000;

/**
 * @typedef {object} Backend Its functions throw a Failure, with leadshot's own message if it gave one.
 * @property {string} [origin] Its server's. There is none if the engine is in the page.
 * @property {(path: string, body: string, token: string) => Promise<unknown>} post Takes JSON as text, and parses the reply.
 * @property {(file: File) => Promise<void>} [load] Takes in a level or a model. A server reads its own.
 */

/** A call that got no answer. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {string} reason The server's own, such as "MALFORMED", or "UNAVAILABLE" if it is not there.
   */
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }

  /** @param {unknown} error */
  static of(error) {
    return error instanceof Failure ? error : new Failure(String(error), "");
  }

  get needsToken() {
    return this.reason === "UNAUTHENTICATED";
  }

  /** Whether the same call may succeed later. */
  get isTransient() {
    return this.reason === "UNAVAILABLE" || this.reason === "OVERLOADED";
  }
}

export class Service {
  token = "";
  /** Set once the server has asked for a token. */
  wantsToken = false;
  #backend;

  /** @param {Backend} backend */
  constructor(backend) {
    this.#backend = backend;
  }

  /**
   * Throws a Failure.
   * @param {string} path
   * @param {string} body
   * @returns {Promise<unknown>}
   */
  async post(path, body) {
    try {
      return await this.#backend.post(path, body, this.token);
    } catch (error) {
      this.wantsToken ||= Failure.of(error).needsToken;
      throw error;
    }
  }

  /** @param {string} text A request as its author wrote it. */
  intercept(text) {
    return this.post(`/${SERVICE}/Intercept`, text);
  }

  /**
   * @param {InterceptRequest[]} requests
   * @param {Surroundings} [surroundings] For those that have none.
   */
  async interceptBatch(requests, surroundings) {
    const reply = await this.post(`/${SERVICE}/InterceptBatch`, JSON.stringify({ requests, surroundings }));
    return /** @type {{results: InterceptResult[]}} */ (reply).results;
  }
}
