// Takes the picture in docs/playground.png.

import { fileURLToPath } from "node:url";
import { PAGE_OPTIONS, launchBrowser, settled, startServer } from "./harness.js";

const server = await startServer();
const browser = await launchBrowser();
// Tall enough for the settings not to scroll.
const page = await browser.newPage({ ...PAGE_OPTIONS, viewport: { width: 1440, height: 900 } });
await page.goto(server.origin);
await page.getByRole("button", { name: "Over a ridge" }).click();
await settled(page);
await page.screenshot({ path: fileURLToPath(new URL("../../docs/playground.png", import.meta.url)) });
await browser.close();
await server.stop();
