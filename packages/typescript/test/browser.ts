// Drives this package in Chromium, for the tests. Its arguments are Chromium's path, a folder and a bundle in that.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const [executablePath, folder, bundle] = process.argv.slice(2);
const server = createServer(({ url = "/" }, response) => {
  response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
  if (url === "/") response.end("<!doctype html>");
  else readFile(join(folder, basename(url))).then((data) => response.end(data), () => response.writeHead(404).end());
});
await once(server.listen(0, "127.0.0.1"), "listening");

// An unoptimised module is larger than a page may instantiate at once. A released one is not.
const args = ["--disable-gpu", "--enable-features=WebAssemblyUnlimitedSyncCompilation"];
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
page.on("console", (message) => {
  if (message.type() === "log") console.log(message.text());
});
await page.evaluate(`import("/${bundle}").then((bundle) => void Object.assign(globalThis, bundle))`);
for await (const line of createInterface({ input: process.stdin })) {
  const reply = await page.evaluate<string | undefined>(`answerLine(${JSON.stringify(line)})`);
  if (reply) console.log(reply);
}
await browser.close();
server.close();
