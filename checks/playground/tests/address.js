// The scene in the address.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { CROSSING, blockedBy } from "../checks.js";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

/** @type {(page: Page, fields: Record<string, string>) => string} */
const linkTo = (page, fields) => `${new URL(page.url()).origin}/#${new URLSearchParams(fields)}`;

scenario("a reload and a link keep the scene and its view", async (user, page) => {
  await user.paste(blockedBy("50% & #1 é+"));
  await user.select("View", "3D, z up");
  await user.drag("side", "target", -40, 0);
  const seen = async () => [await user.request(), await user.reason(), await page.inputValue("#view")];
  const [before, link] = [await seen(), page.url()];
  await user.reload();
  assert.deepEqual(await seen(), before);
  await user.click("Archer");
  await page.goto(link);
  await page.locator("#reason", { hasText: "é+" }).waitFor();
  assert.deepEqual(await seen(), before, "in the same tab");
  await user.open(link);
  assert.deepEqual(await seen(), before, "in a new one");
});

scenario("a scene that the server refuses survives a reload, to be mended", async (user, page) => {
  await user.type("Muzzle speed", "-3");
  await page.waitForURL(/speed%22%3A-3/);
  await user.reload();
  assert.deepEqual([await user.outcome(), (await user.request()).projectile.speed], ["Refused", -3]);
  const unusable = { target: { position: { x: "NaN", y: 1e300 }, radius: "Infinity" }, projectile: { speed: 1 } };
  await user.open(linkTo(page, { request: JSON.stringify(unusable) }));
  assert.match(await user.reason(), /finite/);
}, { failedCalls: /status of 400/ });

scenario("an address that holds no scene is offered as text, beside the first preset", async (user, page) => {
  const first = await user.request();
  const wrongType = JSON.stringify({ ...CROSSING, target: { history: { positions: { length: 1e9 } } } });
  for (const request of ['{"target":', "null", "{}", wrongType, '{"__proto__": {"<b>a</b>": 1}}']) {
    await user.open(linkTo(page, { request, view: "constructor" }));
    assert.match(await user.text("#paste-problem:visible"), /^The scene in the address cannot be opened: ./);
    assert.deepEqual([await page.inputValue("#paste-text"), await user.request(), await user.count("b")], [request, first, 0]);
  }
}, { failedCalls: /status of 400/ });

scenario("a scene that is too large for the address says so, and leaves no other there", async (user, page) => {
  const ignoreObstacles = Array.from({ length: 2500 }, () => "x".repeat(200));
  await user.paste({ ...CROSSING, ignoreObstacles });
  assert.deepEqual([await user.outcome(), new URL(page.url()).hash, await page.isVisible("#unsaved")], ["Hit", "", true]);
  await user.click("Undo");
  assert.ok(page.url().includes("request=") && (await page.isHidden("#unsaved")));
});

test("a link waits for the token, and never holds it", TIMEOUT, async (context) => {
  const token = "playground-test-token";
  const guarded = await serverWithFile(context, "--token-file", "tokens", token);
  await visit(async (user, page) => {
    await user.open(linkTo(page, { request: JSON.stringify(CROSSING) }));
    assert.equal(await user.outcome(), "Needs a token");
    await page.fill("#token", token);
    await user.press("Enter");
    assert.deepEqual([await user.outcome(), await user.request()], ["Hit", CROSSING]);
    await user.drag("top", "target", -20, 0);
    assert.deepEqual([...new URLSearchParams(new URL(page.url()).hash.slice(1)).keys()], ["view", "request"]);
    assert.ok(!page.url().includes(token));
  }, { origin: guarded.origin, failedCalls: /status of 401/ });
});
