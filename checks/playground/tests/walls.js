// Adding a wall, and the view that follows the shot.

/** @import { Driver } from "../driver.js" */
import assert from "node:assert/strict";
import { scenario } from "../scenario.js";

const LOB = { target: { position: { x: 40, z: 1 } }, projectile: { speed: 40, gravity: { y: -10 } } };

/** @type {(user: Driver, view: string) => Promise<boolean>} */
async function showsShot(user, view) {
  const { width, height } = await user.box(`#${view}`);
  return (await user.points(`#${view} .shot:not(.other)`)).every(({ x, y }) => x >= 0 && x <= width && y >= 0 && y <= height);
}

scenario("in every preset, a new wall stands in the shot's way, and the new shot is in view", async (user, page) => {
  for (const preset of await page.locator("#presets button").allTextContents()) {
    await user.click(preset);
    const { shot } = await user.ask(await user.request());
    await user.click("Add a wall");
    const again = await user.ask({ ...(await user.request()), aim: shot.direction });
    assert.equal(again.shot.contacts?.[0].obstacle, "wall 1", preset);
    if ((await user.outcome()) !== "Blocked") assert.match(await user.reason(), /blocked by “wall 1”.* takes over/, preset);
    assert.ok(await showsShot(user, "side"), preset);
  }
});

scenario("a shot straight up gets a roof, and a second wall blocks the lob over the first", async (user) => {
  await user.paste({ target: { position: { y: 30 } }, projectile: { speed: 40, gravity: { y: -10 } } });
  await user.click("Add a wall");
  assert.ok((await user.figure("Contact"))[1] > 10);
  await user.paste(LOB);
  await user.click("Add a wall");
  assert.match(await user.reason(), /the lob takes over/);
  await user.click("Add a wall");
  assert.match(await user.reason(), /high arc is blocked by “wall 2”/);
});

scenario("the view follows a setting that moves the shot out of it, unless the user has zoomed", async (user, page) => {
  await user.paste(LOB);
  await user.select("Arc", "High");
  assert.ok(await showsShot(user, "side"));
  await page.hover("#side");
  await page.mouse.wheel(0, -100);
  await page.waitForTimeout(100);
  await user.type("Muzzle speed", "80");
  assert.ok(!(await showsShot(user, "side")));
});
