// Starts a real server and a headless Chromium that shows its playground.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BINARY = process.env.LEADSHOT_BINARY ?? fileURLToPath(new URL("../../target/release/leadshot", import.meta.url));

/** @param {string} name */
export const findProgram = (name) =>
  process.env.PATH?.split(delimiter).map((folder) => join(folder, name)).find(existsSync);

/** Serves on a free loopback port, unless the flags name one. @param {string[]} flags */
export async function startServer(...flags) {
  const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const child = spawn(BINARY, ["serve", "--playground", ...listen, ...flags]);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  /** @type {string[]} */
  const log = [];
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        log.push(line);
        const listening = /: listening address=(\S+)/.exec(line);
        if (listening) resolve(listening[1]);
      });
    }
    child.on("error", reject);
    child.on("close", () => reject(new Error(`${BINARY} ended before it listened:\n${log.join("\n")}`)));
  });
  const closed = once(child, "close");
  return {
    address,
    origin: `http://${address}`,
    async stop() {
      process.off("exit", kill);
      kill();
      await closed;
    },
  };
}

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium");
  if (!executablePath) throw new Error("needs chromium on PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the page shows the answer to its latest edit, and the scenery around it. @param {Page} page */
export const settled = (page) => page.locator("#page[aria-busy=false] #views[aria-busy=false]").waitFor({ state: "attached" });

/**
 * With reduced motion the playback rests at its end, so that what is drawn does not depend on timing.
 * @type {BrowserContextOptions}
 */
export const PAGE_OPTIONS = { viewport: { width: 1440, height: 860 }, reducedMotion: "reduce" };
