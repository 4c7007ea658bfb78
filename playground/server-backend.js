// Calls the server that served the page. The static page has wasm-backend.js in this file's place.

/** @import { Backend } from "./service.js" */
import { Failure } from "./service.js";

const TIMEOUT_MS = 20_000;
/** What a server that is stopping answers, or a proxy that has none behind it. */
const UNAVAILABLE = [502, 503, 504];

/** @type {Backend} */
export const backend = {
  origin: location.origin,

  async post(path, body, token) {
    if (/[^ -~]/.test(token)) throw new Failure("A token is printable ASCII.", "UNAUTHENTICATED");
    const lost = () => Promise.reject(new Failure("The server did not answer.", "UNAVAILABLE"));
    const response = await fetch(path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(lost);
    if (response.ok) return response.json().catch(lost);
    const { message, details } = await response.json().catch(() => ({}));
    const reason = UNAVAILABLE.includes(response.status) ? "UNAVAILABLE" : reasonIn(details);
    throw new Failure(message ?? `The server answered with status ${response.status}.`, reason);
  },
};

/**
 * An encoded ErrorInfo begins with its reason: a tag, a length and then the text.
 * @param {{type: string, value: string}[]} [details]
 */
function reasonIn(details) {
  const bytes = atob(details?.find(({ type }) => type === "google.rpc.ErrorInfo")?.value ?? "");
  return bytes.slice(2, 2 + bytes.charCodeAt(1));
}
