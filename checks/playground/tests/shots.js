// The presets, the reach, the playback and the table of strategies.

import assert from "node:assert/strict";
import { CROSSING, assertNear, gapToReach } from "../checks.js";
import { scenario } from "../scenario.js";

const BALL_PRESETS = ["Runner at a wall", "Tower-defence mortar", "Tank turret", "Space shooter", "Archer", "Over a ridge"];

scenario("each preset with a ball for a target hits, and its reach meets the target in both views", async (user) => {
  for (const preset of BALL_PRESETS) {
    await user.click(preset);
    assert.equal(await user.outcome(), "Hit", preset);
    for (const view of ["top", "side"]) assertNear(await gapToReach(user, view), 0, 0.5);
  }
});

scenario("the runner's path bends at the wall, and both arcs are drawn", async (user) => {
  const { target, surroundings } = await user.request();
  const { center, halfExtents } = surroundings.obstacles.find((/** @type {{id: string}} */ { id }) => id === "wall").cuboid;
  assertNear((await user.figure("Impact point"))[2], center.z + halfExtents.z + target.radius, 0.01);
  const path = (await user.points("#top .target-path")).map(({ y }) => y);
  assert.ok(path[0] - path[10] > 5, "it starts toward the wall");
  assertNear(path[path.length - 10], path[path.length - 1], 0.2);
  const top = async (/** @type {string} */ selector) => (await user.box(selector)).y;
  assert.ok((await top("#side .shot.other")) < (await top("#side .shot.hit")) - 100);
});

scenario("the strategies agree, each with its own count of iterations", async (user, page) => {
  await user.paste(CROSSING);
  const rows = await page.locator("#comparison tr").evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
  assert.deepEqual(
    rows.map((row) => row.slice(0, 3)),
    ["Closed form", "Forward integration", "Step halving", "Bracketing", "Shooting"].map((name) => [name, "Hit", "2.5 s"]),
  );
  assert.equal(rows[0][3], "1");
  assert.ok(Number(rows[1][3]) >= 2.5 * 60);
});

scenario("the playback runs, and the reach grows with the slider", async (user, page) => {
  await user.paste(CROSSING);
  const shown = await user.text("#clock");
  await page.locator("#clock", { hasNotText: shown }).waitFor();
  await page.fill("#playhead", "1");
  const { radius } = await user.circle("#top .reach.front");
  await page.fill("#playhead", "0.5");
  assert.equal(await user.text("#clock"), "1.25 s");
  assertNear((await user.circle("#top .reach.front")).radius, radius / 2, 0.5);
}, { reducedMotion: "no-preference" });
