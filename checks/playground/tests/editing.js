// Dragging, choosing and the settings.

import assert from "node:assert/strict";
import { CROSSING, assertNear } from "../checks.js";
import { settled } from "../harness.js";
import { scenario } from "../scenario.js";

scenario("dragging the target changes the aim", async (user) => {
  await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50 } });
  assert.deepEqual(await user.figure("Direction"), [1, 0, 0]);
  const start = await user.place("top", "target");
  await user.drag("top", "target", -200, 90);
  await user.drag("side", "target", 0, -60);
  const end = await user.place("top", "target");
  assertNear(end.x, start.x - 200, 1);
  assertNear(end.y, start.y + 90, 1);
  const { x, y, z } = (await user.request()).target.position;
  assert.ok(x < 90 && y > 5 && z > 5);
  (await user.figure("Direction")).forEach((part, axis) => assertNear(part, [x, y, z][axis] / Math.hypot(x, y, z), 1e-4));
});

scenario("the shooter, the velocity and a waypoint are dragged too", async (user) => {
  await user.paste(CROSSING);
  await user.drag("side", "shooter", 0, -50);
  assert.ok((await user.figure("Direction"))[1] < -0.05);
  await user.drag("top", "target's velocity", -40, 0);
  assert.ok((await user.figure("Impact point"))[0] < 90);
  await user.click("Tower-defence mortar");
  const [before] = await user.figure("Impact point");
  await user.drag("top", "waypoint 2", -60, 0);
  assert.ok((await user.figure("Impact point"))[0] < before - 1);
});

scenario("a wall is added, moved, stretched and deleted", async (user, page) => {
  await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50 } });
  await user.click("Add a wall");
  assert.equal(await user.outcome(), "Blocked");
  await user.drag("top", "obstacle 1", 0, 90);
  assert.equal(await user.outcome(), "Hit");
  await user.drag("top", "corner of obstacle 1", 0, -90);
  assert.equal(await user.outcome(), "Blocked");
  await user.drag("top", "obstacle 1", 10, 0);
  await page.keyboard.press("Delete");
  await settled(page);
  assert.equal(await user.outcome(), "Hit");
});

scenario("arrow keys move a handle, which keeps the focus", async (user, page) => {
  await user.paste(CROSSING);
  await page.focus('#side [data-handle="target"]');
  const start = await user.place("side", "target");
  for (let presses = 0; presses < 3; presses += 1) await page.keyboard.press("ArrowUp");
  await settled(page);
  assertNear((await user.place("side", "target")).y, start.y - 24, 2);
});

scenario("a target with a history is dragged by moving all its samples", async (user) => {
  const history = { up: { y: 1 }, times: [0, 0.5, 1], positions: [30, 0, 0, 30, 0, 2, 30, 0, 4] };
  await user.paste({ target: { radius: 0.5, history }, projectile: { speed: 40 } });
  await user.drag("top", "target", -100, 0);
  const { target } = await user.request();
  const [x] = target.history.positions;
  assert.ok(x < 28);
  assert.deepEqual(target, { radius: 0.5, history: { ...history, positions: [x, 0, 0, x, 0, 2, x, 0, 4] } });
  assertNear((await user.figure("Impact point"))[0], x, 0.5);
  assert.ok((await user.figure("Chance of a hit"))[0] > 0);
});

scenario("settings set the least range and the splash, and keep the splash's other fields", async (user, page) => {
  await user.paste({ ...CROSSING, shooter: { velocity: { x: 40 } } });
  await user.type("Least range", "80");
  assert.equal(await user.outcome(), "Too close");
  assert.equal(await user.reason(), "The shot ends 75 from the shooter, and min_range is 80.");
  await user.paste({
    shooter: { position: { y: 2 } },
    target: { position: { x: 10, y: 1, z: 1 }, radius: 0.5 },
    projectile: { speed: 30, splash: { radius: 3, edge_damage: 0.2 } },
    surroundings: { obstacles: [{ id: "floor", half_space: { normal: { y: 1 } } }] },
  });
  assert.match(await user.reason(), /bursts on the target/);
  await page.getByLabel("Aim for").selectOption("A floor or wall");
  await settled(page);
  assert.match(await user.reason(), /bursts on “floor”/);
  await user.type("Splash radius", "0");
  assert.match(await user.reason(), /meets the target/);
  assert.ok(await page.getByLabel("Aim for").isHidden());
  await user.type("Splash radius", "4");
  assert.deepEqual((await user.request()).projectile.splash, { radius: 4, edgeDamage: 0.2, preferSurface: true });
});

scenario("a chosen obstacle looks chosen in both views, and its button deletes it and no other", async (user, page) => {
  /** @type {(view: string, number: number) => Promise<string>} */
  const look = (view, number) => user.style(`#${view} [data-handle="obstacle ${number}"] .body`, "stroke-width");
  const ids = async () => (await user.request()).surroundings.obstacles.map((/** @type {{id: string}} */ { id }) => id);
  const [plain, before] = [await look("top", 3), await user.request()];
  assert.ok(await page.isHidden("#delete"));
  await user.drag("top", "obstacle 3", 1, 0);
  assert.deepEqual(await user.request(), before, "a click moves nothing");
  await user.type("Muzzle speed", "30");
  for (const view of ["top", "side"]) assert.ok(parseFloat(await look(view, 3)) > 2 * parseFloat(plain));
  assert.equal(await look("top", 2), plain);
  await user.press("Backspace");
  assert.deepEqual(await ids(), ["ground", "wall", "crate"], "a key in a field is the field's");
  await user.click("Delete “crate”");
  assert.deepEqual(await ids(), ["ground", "wall"]);
  assert.equal(await user.count(".chosen, #delete:visible"), 0);
  await page.focus('#top [data-handle="obstacle 2"]');
  await user.press("Tab");
  await user.press("Shift+Tab");
  assert.equal(await user.text("#delete:visible"), "Delete “wall”");
  await page.click("#top", { position: { x: 100, y: 40 } });
  assert.equal(await user.count(".chosen, #delete:visible"), 0);
});

scenario("changing the launch drops the settings that do not go with it, and says which", async (user, page) => {
  const projectile = { speed: 60, gravity: { y: -10 }, quadraticDrag: 0.001, wind: { z: 2 }, thrust: 1, burnTime: 1, radius: 0.1 };
  const request = { shooter: { barrelLength: 1 }, target: { position: { x: 100, z: 5 } }, projectile, arc: "ARC_CHOICE_HIGH", strategy: 3 };
  await user.paste(request);
  for (const launch of ["Flight time", "Apex height", "Elevation", "Least speed", "Hitscan"]) {
    await user.select("Launch", launch);
    assert.equal(await user.outcome(), "Hit", launch);
    const forces = launch === "Hitscan" ? "thrust, burn_time, quadratic_drag, wind, gravity, " : "";
    assert.equal(await user.text("#notice"), `Dropped what does not go with this launch: ${forces}arc, strategy.`);
    assert.equal(await page.getByRole("combobox", { name: "Arc" }).inputValue(), "Earliest clear");
    await user.click("Undo");
    assert.deepEqual(await user.request(), request);
  }
  await user.select("Launch", "Hitscan");
  assert.deepEqual((await user.request()).projectile, { radius: 0.1, hitscan: true });
  assert.equal(await page.getByRole("spinbutton", { name: "Gravity" }).count(), 0);
  await user.select("Launch", "Least speed");
  assert.deepEqual([await user.outcome(), await user.text("#notice")], ["Hit", "Added gravity, which this launch needs."]);
  await user.select("Launch", "Muzzle speed");
  assert.equal((await user.request()).projectile.speed, 60);
});

scenario("a refusal is shown until it is mended", async (user) => {
  await user.type("Muzzle speed", "-1");
  assert.equal(await user.outcome(), "Refused");
  assert.match(await user.reason(), /projectile.speed must not be negative/);
  await user.type("Muzzle speed", "30");
  assert.equal(await user.outcome(), "Hit");
});
