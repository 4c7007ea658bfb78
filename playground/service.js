// Calls the server that served the page.

/** @import { InterceptRequest, InterceptResult, Surroundings } from "./messages.js" */

export const SERVICE = "leadshot.v1.AimService";
export const GEOMETRY = "/playground/geometry";
/** The pause before a call that may yet succeed is made again. */
export const RETRY_MS = 1000;
const TIMEOUT_MS = 20_000;
/** What a server that is stopping answers, or a proxy that has none behind it. */
const UNAVAILABLE = [502, 503, 504];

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

  /**
   * Throws a Failure, with the server's own message if it gave one.
   * @param {string} path
   * @param {string} body
   * @returns {Promise<unknown>}
   */
  async post(path, body) {
    if (/[^ -~]/.test(this.token)) throw new Failure("A token is printable ASCII.", "UNAUTHENTICATED");
    const lost = () => Promise.reject(new Failure("The server did not answer.", "UNAVAILABLE"));
    const response = await fetch(path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(this.token && { authorization: `Bearer ${this.token}` }) },
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(lost);
    if (response.ok) return response.json().catch(lost);
    const { message, details } = await response.json().catch(() => ({}));
    const reason = UNAVAILABLE.includes(response.status) ? "UNAVAILABLE" : reasonIn(details);
    const failure = new Failure(message ?? `The server answered with status ${response.status}.`, reason);
    this.wantsToken ||= failure.needsToken;
    throw failure;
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

/**
 * An encoded ErrorInfo begins with its reason: a tag, a length and then the text.
 * @param {{type: string, value: string}[]} [details]
 */
function reasonIn(details) {
  const bytes = atob(details?.find(({ type }) => type === "google.rpc.ErrorInfo")?.value ?? "");
  return bytes.slice(2, 2 + bytes.charCodeAt(1));
}
