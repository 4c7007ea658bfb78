// Replays calls through the WebAssembly module, and compares its replies with the native library's. Run it by replay.sh.

import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { WasmEngine } from "../../packages/typescript/src/wasm.js";
import { compare } from "./differences.js";

type Line = { method: string; request: string; status: number; reply: string } | { load: string } | { new: true };

const JSON_ENCODING = 1;
/** Of one line's differences. A batch can have thousands. */
const MOST_LISTED = 10;

const [modulePath = "", callsPath = "", allowance = ""] = process.argv.slice(2);
const bytes = readFileSync(modulePath);
const module = new WebAssembly.Module(bytes);
console.log(`the module is ${bytes.length} bytes, and ${gzipSync(bytes, { level: 9 }).length} with gzip`);

const files: [string, Uint8Array][] = [];
let engine = new WasmEngine(module);
const tally = { calls: 0, identical: 0, differing: 0, directions: 0, widestGap: 0 };

function replay(line: Line, lineNumber: number): void {
  if ("load" in line) {
    const data = readFileSync(resolve(dirname(callsPath), line.load));
    engine.load(line.load, data);
    files.push([line.load, data]);
    return;
  }
  if ("new" in line) {
    engine.free();
    engine = new WasmEngine(module);
    for (const [name, data] of files) engine.load(name, data);
    return;
  }
  const answer = engine.call(line.method, JSON_ENCODING, new TextEncoder().encode(line.request));
  const reply = new TextDecoder().decode(answer.reply);
  const { differences, gaps } = compare(line.reply, reply);
  if (answer.status !== line.status) differences.unshift(`the status is ${answer.status}, and natively ${line.status}`);
  tally.calls++;
  if (reply === line.reply) tally.identical++;
  if (differences.length === 0) {
    tally.directions += gaps.length;
    tally.widestGap = gaps.reduce((widest, gap) => Math.max(widest, gap), tally.widestGap);
    return;
  }
  tally.differing++;
  console.log(`line ${lineNumber}, ${line.method}:`);
  for (const difference of differences.slice(0, MOST_LISTED)) console.log(`  ${difference}`);
  if (differences.length > MOST_LISTED) console.log(`  and ${differences.length - MOST_LISTED} more`);
}

for (const [index, text] of readFileSync(callsPath, "utf8").split("\n").entries()) {
  if (text.trim()) replay(JSON.parse(text) as Line, index + 1);
}

console.log(`${tally.calls} calls: ${tally.identical} replies are the same to the byte, and ${tally.differing} differ (${allowance} may)`);
console.log(`in those that agree, ${tally.directions} directions are within ${tally.widestGap.toExponential(1)}`);
if (tally.differing > Number(allowance) || tally.directions === 0) {
  console.error(tally.directions === 0 ? "no direction was found to agree" : "too many replies differ");
  process.exitCode = 1;
}
