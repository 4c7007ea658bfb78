// What is in view, and labels.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

const SMALL = { viewport: { width: 960, height: 720 } };

/**
 * Those of the selectors whose element is hidden, cut off or covered.
 * @type {(page: Page, selectors: string[]) => Promise<string[]>}
 */
const outOfView = (page, selectors) =>
  page.evaluate((all) =>
    all.filter((selector) => {
      const element = document.querySelector(selector);
      if (!element) return true;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return [[left + 4, top + 4], [right - 4, bottom - 4]].some(([x, y]) => !element.contains(document.elementFromPoint(x, y)));
    }), selectors);

test("the verdict, the token box and both views are in view at 960 by 720", TIMEOUT, async (context) => {
  const guarded = await serverWithFile(context, "--token-file", "tokens", "playground-test-token");
  await visit(async (user, page) => {
    assert.deepEqual(await outOfView(page, ["#token", "#outcome", "#reason"]), []);
    await page.fill("#token", "playground-test-token");
    await user.click("Use");
    await user.click("Tank turret");
    await user.click("Add a wall");
    assert.deepEqual(await outOfView(page, ["#outcome", "#reason", "#figures", "#top", "#side", "#delete", "#fit", "#play", "#paste"]), []);
  }, { ...SMALL, origin: guarded.origin, failedCalls: /status of 401/ });
});

/** The labels that overlap another or leave their view, as the browser lays them out. @param {Page} page */
const collisions = (page) =>
  page.locator("svg:visible").evaluateAll((views) =>
    views.flatMap((view) => {
      const labels = [...view.querySelectorAll("text")].map((label) => ({ text: label.textContent, box: label.getBBox() }));
      /** @type {(a: DOMRect, b: DOMRect) => boolean} */
      const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      /** @param {DOMRect} box */
      const isOutside = ({ x, y, width, height }) => x < 0 || y < 0 || x + width > view.clientWidth || y + height > view.clientHeight;
      return labels.filter((one) => isOutside(one.box) || labels.some((other) => other !== one && overlap(one.box, other.box))).map(({ text }) => text);
    }));

scenario("labels do not collide, in any preset or in a crowd, and those that matter are kept", async (user, page) => {
  /** @param {string} name */
  const check = async (name) => {
    assert.deepEqual(await collisions(page), [], name);
    assert.equal(await user.count("#side .label:is(.verdict, .shooter, .target)"), 3, name);
  };
  for (const preset of await page.locator("#presets button").allTextContents()) {
    await user.click(preset);
    await check(preset);
  }
  const obstacles = Array.from({ length: 20 }, (_, index) => ({ id: `barrel number ${index}`, sphere: { center: { x: 80 + index, z: 2 }, radius: 3 } }));
  await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50, gravity: { y: -1 } }, surroundings: { obstacles } });
  await check("the crowd");
  assert.equal(await user.count("#top .blocking .label"), 1);
}, SMALL);
