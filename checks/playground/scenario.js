// Runs each test on a new page. All share one browser and, unless they start their own, one server.

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Driver } from "./driver.js";
import { PAGE_OPTIONS, launchBrowser, settled, startServer } from "./harness.js";

/** @typedef {(user: Driver, page: Page) => Promise<void>} Steps */
/** @typedef {BrowserContextOptions & {origin?: string, address?: string, failedCalls?: RegExp}} Options */

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
after(() => Promise.all([browser.close(), server.stop()]));

/**
 * Runs `steps` on a new page. A request to another origin fails the test, and so does an error on
 * the console, but for the browser's own line about a failed call where it matches `failedCalls`.
 * With the `address` of a static page, any request but for that page fails it.
 * @param {Steps} steps
 * @param {Options} [options]
 */
export async function visit(steps, { origin = server.origin, address, failedCalls, ...options } = {}) {
  const page = await browser.newPage({ ...PAGE_OPTIONS, permissions: ["clipboard-read", "clipboard-write"], ...options });
  /** @type {unknown[]} */
  const faults = [];
  /** @param {string} url */
  const isOwn = (url) => (address ? url === address || url.startsWith("blob:") : new URL(url).origin === origin);
  page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !failedCalls?.test(message.text())) faults.push(message.text());
  });
  try {
    await page.goto(address ?? origin);
    await settled(page);
    await steps(new Driver(page), page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export const TIMEOUT = { timeout: 60_000 };

/** @type {(name: string, steps: Steps, options?: Options & {skip?: string | false}) => Promise<void>} */
export const scenario = (name, steps, options) => test(name, { ...TIMEOUT, skip: options?.skip }, () => visit(steps, options));

/**
 * A server for one test, with a flag that names a file, or the folder that it is in.
 * @param {TestContext} context
 * @param {string} flag
 * @param {string} name
 * @param {string} text
 */
export async function serverWithFile(context, flag, name, text) {
  const folder = await mkdtemp(join(tmpdir(), "leadshot-"));
  context.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), text);
  const own = await startServer(flag, flag.endsWith("-file") ? join(folder, name) : folder);
  context.after(own.stop);
  return { ...own, folder };
}
