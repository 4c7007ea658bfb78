// Usage: node bundle.mjs MODULE.wasm PAGE.html
// Writes the playground as one file that fetches nothing, since a page that is opened from disk cannot.

import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const [modulePath, pagePath] = argv.slice(2);
/** @param {string} name */
const source = (name) => join(dirname(fileURLToPath(import.meta.url)), name);

/** @type {import("esbuild").Plugin} */
const wasmBackend = {
  name: "wasm-backend",
  setup: (bundler) => bundler.onResolve({ filter: /\/server-backend\.js$/ }, () => ({ path: source("wasm-backend.js") })),
};

/** A script with its imports, or a style sheet, as text that can stand inside its element. @param {string} name */
async function bundle(name) {
  const { outputFiles } = await build({ entryPoints: [source(name)], bundle: true, minify: true, write: false, target: "es2022", plugins: [wasmBackend] });
  // esbuild escapes closing tags, but a comment's opening would also change where a script ends.
  if (outputFiles[0].text.includes("<!--")) throw new Error(`${name} cannot be inlined: it contains <!--`);
  return outputFiles[0].text;
}

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const wasm = await readFile(modulePath);
if (wasm.toString("latin1", 0, 4) !== "\0asm") throw new Error(`${modulePath} is not a WebAssembly module`);
const [main, worker, pageStyle, sceneStyle] = await Promise.all(["main.js", "wasm-worker.js", "page.css", "scene.css"].map(bundle));
const icon = `data:image/svg+xml;base64,${await readFile(source("icon.svg"), "base64")}`;
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(main)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(pageStyle)} ${hashOf(sceneStyle)}`,
  "img-src data:",
  "worker-src blob:",
].join("; ");

let page = await readFile(source("index.html"), "utf8");
for (const [served, inlined] of [
  ["<title>", `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<title>`],
  ["/playground/icon.svg", icon],
  ['<link rel="stylesheet" href="/playground/page.css">', `<style>${pageStyle}</style>`],
  ['<link rel="stylesheet" href="/playground/scene.css">', `<style>${sceneStyle}</style>`],
  ['<script type="module" src="/playground/main.js"></script>', `<script type="module">${main}</script>`],
  ["</body>", `<script type="text/plain" id="engine-worker">${worker}</script>
<script type="text/plain" id="engine-module">${gzipSync(wasm).toString("base64")}</script>\n</body>`],
]) {
  if (!page.includes(served)) throw new Error(`index.html has no ${served}`);
  // A function, so that a dollar sign in a script is not taken for a pattern.
  page = page.replaceAll(served, () => inlined);
}
await writeFile(pagePath, page);
