// "#platform" in Node.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { GrpcConnection } from "./grpc.js";
import type { Connection, Server } from "./transport.js";

let compiled: WebAssembly.Module | undefined;

export const connect = (server: Server): Connection => new GrpcConnection(server);

export const readFile = (path: string): Uint8Array => readFileSync(path);

export function wasmModule(): WebAssembly.Module {
  if (compiled) return compiled;
  const named = process.env.LEADSHOT_WASM ?? "";
  const path = named === "" ? fileURLToPath(new URL("leadshot_c.wasm", import.meta.url)) : named;
  if (!existsSync(path)) {
    throw new Error(
      `to run in process, leadshot needs its WebAssembly module, and there is none at ${path}. ` +
        "Install a tarball that packages/release.sh has built, set LEADSHOT_WASM to the module's path, or give a server's address",
    );
  }
  return (compiled = new WebAssembly.Module(readFileSync(path)));
}
