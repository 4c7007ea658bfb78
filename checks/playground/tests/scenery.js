// Levels and terrain.

/** @import { Page } from "playwright-core" */
/** @import { Pixel } from "../driver.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { RED, assertNear } from "../checks.js";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

/** A room from x = -10 to 110, 30 high and 60 wide, and a screen across half of it at x = 60. */
const ROOM = `
v -10 0 -30\nv 110 0 -30\nv 110 0 30\nv -10 0 30\nv -10 30 -30\nv 110 30 -30\nv 110 30 30\nv -10 30 30
f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 1 4 8 5\nf 2 3 7 6
v 60 0 -5\nv 60 0 30\nv 60 20 30\nv 60 20 -5\nf 9 10 11 12`;
const LEVEL_SHOT = { shooter: { position: { y: 5 } }, target: { position: { x: 100, y: 5 } }, projectile: { speed: 50 } };

/** The backdrop's opacity at a view's pixel. @type {(page: Page, view: string, pixel: Pixel) => Promise<number>} */
const paintAt = (page, view, { x, y }) =>
  page.locator(`#${view}-backdrop`).evaluate(
    (/** @type {HTMLCanvasElement} */ canvas, { x, y }) => (canvas.hidden ? 0 : Number(canvas.getContext("2d")?.getImageData(x, y, 1, 1).data[3])),
    { x, y },
  );

/** Heights of zero, but for a ridge at x = 50. @type {(cells: number, height: number) => object} */
const ridge = (cells, height) => ({
  origin: { z: -50 }, columnStep: { x: 100 / cells }, rowStep: { z: 100 / cells }, up: { y: 1 }, columns: cells + 1,
  heights: Array.from({ length: (cells + 1) ** 2 }, (_, index) => (index % (cells + 1) === cells / 2 ? height : 0)),
});

test("a level is drawn without its roof, and a shot stops at the face that turns red", TIMEOUT, async (context) => {
  const { origin } = await serverWithFile(context, "--levels", "room.obj", ROOM);
  await visit(async (user, page) => {
    await user.paste({ ...LEVEL_SHOT, surroundings: { level: "room" } });
    assert.equal(await user.reason(), "The shot is blocked by “room” at 1.2 s.");
    for (const view of ["top", "side"]) {
      const [start, stop] = await user.ends(`#${view} .shot.miss`);
      const unit = (stop.x - start.x) / 60;
      const [room, struck] = [await user.bounds(`#${view} .terrain > .section`), await user.bounds(`#${view} .blocking .section`)];
      assertNear(room.width, 120 * unit, 1);
      assertNear(room.height, (view === "top" ? 60 : 30) * unit, 1);
      assertNear(struck.x, stop.x, 0.5);
      assertNear(struck.width, 0, 0.5);
      assert.equal(await user.strokeColour(`#${view} .blocking .section`), RED);
      assert.notEqual(await user.strokeColour(`#${view} .terrain > .section`), RED);
      assert.ok((await paintAt(page, view, start)) > 0, "the floor or the far wall is painted");
    }
    const [start, stop] = await user.ends("#side .shot.miss");
    assert.equal(await paintAt(page, "side", { x: start.x, y: start.y + (stop.x - start.x) / 6 }), 0, "nothing is under the floor");
    await user.drag("top", "target", 0, -90);
    assert.deepEqual([await user.outcome(), await user.count(".blocking")], ["Hit", 0]);
  }, { origin });
});

scenario("a heightfield, a mesh and voxels are drawn, and can be chosen and deleted", async (user, page) => {
  const obstacles = [
    { heightfield: ridge(10, 10) },
    { mesh: { vertices: [70, 0, -9, 70, 0, 9, 70, 15, 0], triangles: [0, 1, 2] } },
    { voxels: { origin: { x: 80, z: -4 }, size: 8, countX: 1, countY: 1, countZ: 1, runs: [0, 1] } },
  ];
  await user.paste({ ...LEVEL_SHOT, surroundings: { obstacles } });
  for (const x of [45, 70, 80]) {
    assert.deepEqual(await user.figure("Contact"), [x, 5, 0]);
    assert.deepEqual([await user.count("#side .blocking"), await user.count('#side [data-handle="obstacle 1"] .blocking')], [1, 1]);
    const stop = (await user.ends("#side .shot.miss"))[1];
    const struck = await user.bounds(`#side .blocking ${x === 80 ? ".slice" : ".section"}`);
    assert.ok(Math.abs(struck.x - stop.x) <= struck.width / 2 + 0.5 && Math.abs(struck.y - stop.y) <= struck.height / 2);
    await page.click("#side", { position: { x: stop.x + 2, y: stop.y } });
    await user.click("Delete the obstacle");
  }
  assert.deepEqual([await user.outcome(), await user.count(".terrain"), await user.count("canvas:visible")], ["Hit", 0, 0]);
});

scenario("terrain with too many triangles is drawn along the shot, and says so", async (user, page) => {
  await user.paste({ ...LEVEL_SHOT, surroundings: { obstacles: [{ heightfield: ridge(120, 1) }] } });
  assert.match(await user.text("#scenery-remark:visible"), /too many parts/);
  const [start, end] = await user.ends("#top .shot.hit");
  const middle = (start.x + end.x) / 2 + 30;
  assert.ok((await paintAt(page, "top", { x: middle, y: start.y })) > 0);
  assert.equal(await paintAt(page, "top", { x: middle, y: 2 }), 0);
});

scenario("scenery that cannot be fetched is reported, and fetched again unasked", async (user, page) => {
  await page.route("**/playground/geometry", (route) => route.abort());
  await user.click("Over a ridge");
  assert.deepEqual([await user.outcome(), await user.count(".terrain")], ["Hit", 0]);
  assert.match(await user.text("#scenery-remark"), /could not be fetched/);
  await page.unrouteAll();
  await page.locator("#side .terrain").waitFor();
  assert.deepEqual([await user.count(".terrain"), await user.text("#scenery-remark")], [2, ""]);
}, { failedCalls: /net::ERR_FAILED/ });
