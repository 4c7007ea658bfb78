// The static page's worker. Its first message is the module, gzipped and in base64, and each later one is a task.

import { WasmEngine } from "../packages/typescript/src/wasm.js";

/** @typedef {{file: File} | {method?: string, body: string}} Task With no method, the body is a geometry query. */
/** @typedef {{response?: unknown, error?: {message: string, field?: string}}} Answer */

const JSON_ENCODING = 1;

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} packed */
async function start(packed) {
  try {
    const text = atob(packed);
    const gzipped = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const bytes = new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")));
    return new WasmEngine(await WebAssembly.compile(await bytes.arrayBuffer()));
  } catch (error) {
    return `This browser could not start the engine: ${messageOf(error)}`;
  }
}

/** @type {(engine: WasmEngine, task: Task) => Promise<Answer>} */
async function run(engine, task) {
  if ("file" in task) {
    const { file } = task;
    const data = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name}: it cannot be read as a file`)));
    engine.load(file.name, new Uint8Array(data));
    return {};
  }
  const body = new TextEncoder().encode(task.body);
  const { status, reply } = task.method === undefined ? engine.geometry(body) : engine.call(task.method, JSON_ENCODING, body);
  const message = JSON.parse(new TextDecoder().decode(reply));
  return status === 0 ? { response: message } : { error: message };
}

/** The engine, or why there is none, once the earlier tasks have been answered. @type {Promise<WasmEngine | string> | undefined} */
let ready;

addEventListener("message", ({ data }) => {
  ready = ready?.then(async (engine) => {
    const answer = typeof engine === "string" ? Promise.reject(engine) : run(engine, data);
    postMessage(await answer.catch((error) => ({ error: { message: messageOf(error) } })));
    return engine;
  }) ?? start(data);
});
