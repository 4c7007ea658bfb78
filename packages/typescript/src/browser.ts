// "#platform" in a browser or a worker.

import { FetchConnection } from "./fetch.js";
import type { Connection, Server } from "./transport.js";

async function download(): Promise<WebAssembly.Module> {
  // Bundlers know a file by this very pattern.
  const response = await fetch(new URL("./leadshot_c.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave HTTP ${response.status}`);
  // Compiling it as a stream would depend on the host's content type.
  return WebAssembly.compile(await response.arrayBuffer());
}

// The import waits, so that `new Engine()` need not. A page that only asks a server can do without the module.
const compiled = await download().catch(String);

export const connect = (server: Server): Connection => new FetchConnection(server);

export function readFile(path: string): Uint8Array {
  throw new Error(`a browser cannot read ${path}: fetch it, and give load its bytes`);
}

export function wasmModule(): WebAssembly.Module {
  if (typeof compiled !== "string") return compiled;
  throw new Error(`to run in process, leadshot needs leadshot_c.wasm beside the bundle: ${compiled}`);
}
