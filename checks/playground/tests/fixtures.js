// Planets, a hull's parts, and hitboxes that turn.

import assert from "node:assert/strict";
import { RED, assertNear, assertSamePixel } from "../checks.js";
import { scenario } from "../scenario.js";

const AHEAD = { position: { x: 100 } };
/** About y, which takes +z to +x in a second. */
const QUARTER_TURN = { axis: { y: 1 }, rate: 90 };

scenario("planets are drawn to scale, and the one that blocks turns red", async (user) => {
  const attractors = [{ center: { x: 50, z: 30 }, strength: 1, radius: 5 }, { id: "moon", center: { x: 50 }, strength: 1, radius: 10 }];
  await user.paste({ target: AHEAD, projectile: { speed: 50, attractors } });
  assert.equal(await user.outcome(), "Blocked");
  assert.deepEqual([await user.count("#top .planet"), await user.text("#top .planet.blocking .label")], [2, "moon"]);
  assert.equal(await user.strokeColour("#top .planet.blocking .body"), RED);
  const [[start, end], moon] = [await user.ends("#top .shot.miss"), await user.bounds("#top .planet.blocking .body")];
  assertNear(moon.width, (end.x - start.x) / 2, 1);
  assertNear(moon.x - moon.width / 2, end.x, 1);
});

scenario("a hull's part turns with it, and turns red if it blocks", async (user, page) => {
  const hull = { turn: QUARTER_TURN, pivotOffset: { y: 1 }, parts: [{ id: "mast", sphere: { center: { y: 1, z: 20 }, radius: 4 } }] };
  await user.paste({ shooter: { hull, delay: 0.99 }, target: AHEAD, projectile: { speed: 10_000 } });
  assert.match(await user.reason(), /^The shot is blocked by “mast”/);
  const [start, end] = await user.ends("#top .shot.miss");
  const unit = (end.x - start.x) / 16;
  assertNear((await user.bounds("#top .hull-part.blocking .body")).y, start.y + 20 * unit, 2);
  await page.fill("#playhead", "1");
  assertNear((await user.bounds("#top .moved.hull-part .body")).x, start.x + 20 * unit, 2);
});

scenario("hitboxes turn with the target's rotation, and the one that is struck is where the shot ends", async (user) => {
  const target = { ...AHEAD, rotation: QUARTER_TURN, hitboxes: [{ sphere: { center: { z: -20 }, radius: 5 } }] };
  await user.paste({ target, projectile: { speed: 75 } });
  assertNear((await user.figure("Flight time"))[0], 1, 0.01);
  const [struck, [, end]] = [await user.bounds("#top .body-now .struck"), await user.ends("#top .shot.hit")];
  assertNear(Math.hypot(struck.x - end.x, struck.y - end.y), struck.width / 2, 0.5);
  const [before, centre] = [await user.bounds("#top .body-at-start .hitbox"), await user.circle("#top .target-now")];
  assertSamePixel(before, { x: centre.x, y: centre.y - 2 * struck.width });
});
