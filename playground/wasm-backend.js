// Calls the engine that the static page holds. It runs in a worker, so that a costly request cannot freeze the page.

/** @import { Backend } from "./service.js" */
/** @import { Answer, Task } from "./wasm-worker.js" */
import { byId } from "./dom.js";
import { Failure, GEOMETRY } from "./service.js";

/** One of the blocks that bundle.mjs puts in the page. @param {string} id */
const block = (id) => byId(id, HTMLScriptElement).text;

// A page that is opened from disk can start a worker from a Blob, but not from a file.
const worker = new Worker(URL.createObjectURL(new Blob([block("engine-worker")], { type: "text/javascript" })));
/** The worker answers in order. @type {((answer: Answer) => void)[]} */
const waiting = [];
/** Set if the worker itself has failed, and will answer nothing. @type {Answer | undefined} */
let breakdown;

worker.addEventListener("message", ({ data }) => waiting.shift()?.(data));
worker.addEventListener("error", () => {
  breakdown = { error: { message: "This browser could not start the engine's worker." } };
  for (const answer of waiting.splice(0)) answer(breakdown);
});
worker.postMessage(block("engine-module"));

/** @param {Task} task */
async function ask(task) {
  /** @type {Answer} */
  const { response, error } = breakdown ?? (await new Promise((resolve) => {
    waiting.push(resolve);
    worker.postMessage(task);
  }));
  if (error) throw new Failure(reworded(error.message), reasonOf(error));
  // A request in a batch is refused alone.
  for (const result of /** @type {{results?: Answer[]} | undefined} */ (response)?.results ?? []) {
    if (result.error) result.error.message = reworded(result.error.message);
  }
  return response;
}

/** The engine names the server's flag for a file that it lacks. @param {string} message */
const reworded = (message) => message.replace(/ \(--(levels|models)\)$/, ": drop its file on the page");

/**
 * A RequestError has no reason, and of a local one the page needs only to know whether the whole request was read.
 * It was if a field is blamed, unless that broke a ceiling, which can stop the reading.
 * @param {{message: string, field?: string}} error
 */
const reasonOf = ({ message, field }) => (field && !message.includes("(--max-") ? "INVALID_VALUE" : "");

/** @type {Backend} */
export const backend = {
  post: (path, body) => ask(path === GEOMETRY ? { body } : { body, method: path.slice(path.lastIndexOf("/") + 1) }),
  load: async (file) => void (await ask({ file })),
};
