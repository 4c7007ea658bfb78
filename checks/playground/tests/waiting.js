// A slow server, and one that has gone.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { CROSSING, blockedBy } from "../checks.js";
import { settled, startServer } from "../harness.js";
import { TIMEOUT, scenario, visit } from "../scenario.js";

/** Holds back the page's calls until the returned function is called. @param {Page} page */
async function holdCalls(page) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  await page.route("**/InterceptBatch", (route) => released.then(() => route.continue()));
  return async () => {
    release();
    await settled(page);
  };
}

const ANSWER = ".shot, .blocking, #figures dd, #comparison tr";

scenario("a new scene shows that it waits, with nothing of the old answer", async (user, page) => {
  await user.paste(blockedBy("rock"));
  const release = await holdCalls(page);
  const atOnce = await page.getByRole("button", { name: "Archer" }).evaluate((/** @type {HTMLElement} */ button, selector) => {
    button.click();
    return [document.querySelector("#outcome")?.textContent, document.querySelectorAll(selector).length];
  }, ANSWER);
  assert.deepEqual(atOnce, ["Solving…", 0]);
  await release();
  assert.equal(await user.outcome(), "Hit");
});

scenario("an edit takes the old answer away if the new one is slow, and a late answer is not shown", async (user, page) => {
  await user.paste(CROSSING);
  const release = await holdCalls(page);
  const speed = page.getByRole("spinbutton", { name: "Muzzle speed" });
  await speed.fill("10");
  await speed.fill("60");
  await page.locator("#outcome", { hasText: "Solving…" }).waitFor();
  assert.equal(await user.count(ANSWER), 0);
  const titles = await page.locator("#outcome").evaluateHandle((outcome) => {
    /** @type {(string | null)[]} */
    const seen = [];
    new MutationObserver(() => seen.push(outcome.textContent)).observe(outcome, { childList: true });
    return seen;
  });
  await release();
  assert.deepEqual(await titles.jsonValue(), ["Hit"], "at a speed of 10 it is unreachable");
});

test("a server that has gone is reported, and the page recovers by itself when it is back", TIMEOUT, async (context) => {
  const brief = await startServer();
  context.after(brief.stop);
  await visit(async (user, page) => {
    await brief.stop();
    await user.drag("top", "target", 20, 0);
    assert.equal(await user.reason(), "The server did not answer. The page keeps trying.");
    assert.equal(await user.count(ANSWER), 0);
    const again = await startServer("--listen", brief.address);
    context.after(again.stop);
    await page.locator("#outcome", { hasText: "Hit" }).waitFor();
    assert.equal(await user.count("#top .shot.hit"), 1);
  }, { origin: brief.origin, failedCalls: /net::ERR_/ });
});
