// Times the WebAssembly module for in_process.py, which describes the exchange. With --sizes, it prints the module's.

import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { WasmEngine } from "../../packages/typescript/src/wasm.js";

const module = readFileSync(process.env.LEADSHOT_WASM ?? "");

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function readRequests(): Uint8Array[] {
  const bytes = readFileSync("requests");
  const requests = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32LE(at);
    requests.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return requests;
}

function withLength(reply: Uint8Array): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(reply.length);
  return Buffer.concat([length, reply]);
}

function time(engine: WasmEngine, method: string, encoding: 0 | 1, least: number): number {
  function call(request: Uint8Array): Uint8Array {
    const { status, reply } = engine.call(method, encoding, request);
    if (status !== 0) throw new Error(`leadshot refused a request with status ${status}`);
    return reply;
  }
  const requests = readRequests();
  writeFileSync("replies", Buffer.concat(requests.map(call).map(withLength)));

  const start = processorSeconds();
  for (let passes = 1; ; passes++) {
    for (const request of requests) call(request);
    const spent = processorSeconds() - start;
    if (spent >= least) return spent / passes;
  }
}

if (process.argv.includes("--sizes")) {
  const [gzip, brotli] = [gzipSync(module, { level: 9 }).length, brotliCompressSync(module).length];
  console.log(`\nThe module is ${module.length} bytes, ${gzip} with gzip and ${brotli} with brotli. The target is under 1 MB compressed.`);
} else {
  const engine = new WasmEngine(new WebAssembly.Module(module));
  for await (const line of createInterface({ input: process.stdin })) {
    const [method = "", encoding, least] = line.split(" ");
    console.log(time(engine, method, encoding === "1" ? 1 : 0, Number(least)));
  }
}
