// Shots that the user aims.

import assert from "node:assert/strict";
import { CROSSING, RED, assertNear, assertSamePixel, blockedBy } from "../checks.js";
import { scenario } from "../scenario.js";

/** It lands 40 away after 2.829 s, and peaks 10 above the ground at half way. */
const LOB = {
  aim: { x: 1, y: 1 },
  projectile: { speed: 20, gravity: { y: -10 } },
  shooter: { position: { y: 0.001 } },
  surroundings: { obstacles: [{ id: "ground", halfSpace: { normal: { y: 1 } } }] },
};

scenario("aiming by hand starts from the solved shot, misses once the arrow is dragged, and can be given back", async (user, page) => {
  const before = await user.request();
  await user.click("Aim by hand");
  assert.equal(await page.getAttribute("#aim", "aria-pressed"), "true");
  assert.match(await user.reason(), /^The shot strikes the target at /);
  const { aim } = await user.request();
  await user.drag("side", "aim", 0, -30);
  assert.ok((await user.request()).aim.y > aim.y + 0.1);
  assert.equal(await user.outcome(), "Miss");
  assert.match(await user.reason(), /^The shot misses the target's centre by [\d.]+\. It ends on “ground” at .* The low arc would hit\.$/);
  await user.click("Aim by hand");
  assert.deepEqual([await user.outcome(), await user.request(), await user.count('[data-handle="aim"]')], ["Hit", before, 0]);
});

scenario("every preset still hits along its own solved aim", async (user, page) => {
  for (const preset of await page.locator("#presets button").allTextContents()) {
    await user.click(preset);
    await user.click("Aim by hand");
    assert.equal(await user.outcome(), "Hit", preset);
  }
});

scenario("a miss shows its contact and its distance, and other outcomes keep their reasons", async (user) => {
  await user.paste({ ...LOB, target: { position: { x: 20, y: 13 }, radius: 1 } });
  assertNear((await user.figure("Miss distance"))[0], 3, 0.01);
  assertNear((await user.figure("Contact"))[0], 40, 0.01);
  assert.equal(await user.strokeColour("#side .shot:not(.other)"), RED);
  assertSamePixel(await user.circle("#side .impact.miss"), (await user.ends("#side .shot.miss"))[1]);
  await user.type("Lifetime", "2");
  assert.match(await user.reason(), /It expires at 2 s\./);
  await user.paste({ ...blockedBy("rock"), aim: { x: 4, z: 3 } });
  assert.match(await user.reason(), /^The shot is blocked by “rock”/);
  await user.paste({ ...CROSSING, aim: { x: 4, z: 3 }, projectile: { speed: 50, fuse: 1, splash: { radius: 1 } } });
  assert.match(await user.reason(), /and the projectile's fuse is 1 s\./);
});

scenario("an aim needs no target, in a paste or in a link", async (user, page) => {
  await user.paste(LOB);
  await user.reload();
  assert.deepEqual([await user.outcome(), await user.reason()], ["Miss", "The shot ends on “ground” at 2.829 s."]);
  assert.equal(await user.count('[data-handle="target"], .target-now, dt:text-is("Miss distance")'), 0);
  assert.ok(await page.isDisabled("#aim"));
  await user.drag("side", "aim", 0, 30);
  assert.ok((await user.figure("Contact"))[0] < 39);
  assert.equal((await user.request()).target, undefined);
});

scenario("an aim takes the place of an arc and of a launch that is solved for", async (user) => {
  await user.paste({ ...CROSSING, projectile: { flightTime: 2.5 }, arc: "ARC_CHOICE_LOW" });
  await user.click("Aim by hand");
  assert.deepEqual(await user.request(), { ...CROSSING, aim: { x: 0.8, z: 0.6 } });
  await user.select("Launch", "Flight time");
  assert.deepEqual([await user.outcome(), await user.text("#notice")], ["Hit", "Dropped what does not go with this launch: aim."]);
});

scenario("an aim drops a handicap's lead_fraction, and keeps the rest of it", async (user) => {
  await user.paste({ ...CROSSING, target: { ...CROSSING.target, radius: 1 }, handicap: { leadFraction: 0.5, seed: 1, spread: 0.01 } });
  await user.click("Aim by hand");
  assert.deepEqual((await user.request()).handicap, { seed: 1, spread: 0.01 });
  assert.match(await user.text("#notice"), /Dropped the handicap's lead_fraction/);
  assert.equal(await user.outcome(), "Miss", "it starts from the shot with too little lead");
});

scenario("a target that is itself in flight can be hit, while its hitboxes turn", async (user) => {
  const hitboxes = [{ id: "shell", sphere: { radius: 0.5 } }];
  const target = { position: { x: 60, y: 20 }, velocity: { x: -10 }, flight: { gravity: { y: -10 } }, hitboxes, rotation: { axis: { z: 1 }, rate: 90 } };
  await user.paste({ target, projectile: { speed: 50 } });
  await user.click("Aim by hand");
  assert.match(await user.reason(), /^The shot strikes “shell”/);
  assert.ok((await user.points("#side .forecast")).length > 2);
});
