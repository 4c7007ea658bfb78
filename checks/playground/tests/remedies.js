// Why the commonest misses miss, and what would hit.

import assert from "node:assert/strict";
import { CROSSING, RED, assertNear, assertSamePixel } from "../checks.js";
import { scenario } from "../scenario.js";

const gravity = { y: -10 };
/** 26.6° above the horizon. */
const ON_A_TOWER = { position: { x: 40, y: 20, z: 1 } };
const WALL = { id: "wall", cuboid: { center: { x: 20 }, halfExtents: { x: 1, y: 12, z: 9 } } };

/** Each with the setting that the page's suggestion is typed into. @type {[string, object, RegExp, string][]} */
const MISSES = [
  ["a fleeing target", { target: { position: { x: 100 }, velocity: { x: 60 } }, projectile: { speed: 50 } },
    /^The target outruns the shot: it moves at 60, against a speed of 50\./, "Muzzle speed"],
  ["a crossing target", { ...CROSSING, projectile: { speed: 5 } }, /^The target outruns the shot: it moves at 30, against a speed of 5\./, "Muzzle speed"],
  ["a target that leaves the range", { target: { position: { x: 55 }, velocity: { x: 8 } }, projectile: { speed: 25, gravity } },
    /^The target is in range now, but gets away before a shot with a speed of 25 can arrive\./, "Muzzle speed"],
  ["a low speed", { target: ON_A_TOWER, projectile: { speed: 10, gravity, quadraticDrag: 0.01 } }, /^The speed of 10 is too low: the shot falls short\./, "Muzzle speed"],
  ["a low range of speeds", { target: ON_A_TOWER, projectile: { speedRange: { min: 5, max: 10 }, gravity } }, /^The speed_range.max of 10 is too low/, "Fastest"],
  ["a low elevation", { target: ON_A_TOWER, projectile: { elevation: 20, gravity } }, /^The elevation of 20° is too low: .* under the target\./, "Elevation"],
  ["a low apex", { target: ON_A_TOWER, projectile: { apexHeight: 0.1, gravity } }, /^The apex_height of 0.1 is too low: the target is above/, "Apex height"],
  ["an apex below a wall's top", { target: { position: { x: 40 } }, projectile: { apexHeight: 5, gravity }, surroundings: { obstacles: [WALL] } },
    /^The shot is blocked by “wall”/, "Apex height"],
  ["a short lifetime", { ...CROSSING, projectile: { speed: 50, lifetime: 0.1 } }, /lifetime is 0.1 s\./, "Lifetime"],
];

for (const [name, request, cause, setting] of MISSES) {
  scenario(`${name} is explained, and what is suggested hits`, async (user) => {
    await user.paste(request);
    const reason = await user.reason();
    assert.match(reason, cause);
    await user.type(setting, /With \S+ at ([\d.]+)(?:°| s)?, it would hit\.$/.exec(reason)?.[1] ?? assert.fail(reason));
    assert.equal(await user.outcome(), "Hit");
  });
}

scenario("a speed cap that holds the shot back is named, and raised with the speed", async (user) => {
  await user.paste({ target: ON_A_TOWER, projectile: { speed: 50, maxSpeed: 10, gravity } });
  const reason = await user.reason();
  assert.match(reason, /^The max_speed of 10 is too low/);
  const speed = /With speed and max_speed at (\d+), it would hit\.$/.exec(reason)?.[1] ?? assert.fail(reason);
  for (const setting of ["Muzzle speed", "Speed cap"]) await user.type(setting, speed);
  assert.equal(await user.outcome(), "Hit");
});

scenario("no hit is promised where more speed would only reach cover", async (user) => {
  const obstacles = [{ id: "dome", sphere: { center: ON_A_TOWER.position, radius: 5 } }];
  await user.paste({ target: ON_A_TOWER, projectile: { speed: 10, gravity }, surroundings: { obstacles } });
  assert.match(await user.reason(), /^The speed of 10 is too low.* With speed at \d+ it is in reach, but the shot is blocked by “dome” at [\d.]+ s\.$/);
});

scenario("an expired shot ends at a cross, where its lifetime does", async (user) => {
  await user.paste({ ...CROSSING, shooter: { delay: 1 }, target: { position: { x: 100 }, hitboxes: [{ id: "body", sphere: { radius: 2 } }] }, projectile: { speed: 50, lifetime: 1.5 } });
  assert.deepEqual([await user.outcome(), await user.figure("Expiry point")], ["Expired", [75, 0, 0]]);
  const [[start, end], target] = [await user.ends("#top .shot.miss"), await user.circle("#top .target-now")];
  assertNear((end.x - start.x) / (target.x - start.x), 0.75, 0.002);
  assertSamePixel(await user.bounds("#top .expiry"), end);
  assertSamePixel(await user.circle("#top .projectile"), end);
  assert.deepEqual([await user.text("#top .label.verdict"), await user.strokeColour("#top .expiry"), await user.count(".struck")], ["expired · 2.5 s", RED, 0]);
});

scenario("a short fuse is explained, and the one that is suggested hits", async (user) => {
  const fused = (/** @type {number} */ fuse) => ({ ...CROSSING, projectile: { speed: 50, fuse, splash: { radius: 1 } } });
  await user.paste(fused(1));
  const reason = await user.reason();
  assert.deepEqual(await user.figure("Expiry point"), [40, 0, 30]);
  await user.paste(fused(Number(/fuse is 1 s\. With fuse at ([\d.]+) s, it would hit\.$/.exec(reason)?.[1] ?? assert.fail(reason))));
  assert.equal(await user.outcome(), "Hit");
});

scenario("a speed past the engine's own cap is never suggested, and is refused until the cap is set", async (user) => {
  const stepping = { engine: "PHYSICS_ENGINE_BOX2D_V2", tick: 1 / 60 };
  await user.paste({ target: { position: { x: 100 }, velocity: { x: 130 } }, projectile: { speed: 50, linearDrag: 0, stepping } });
  assert.match(await user.reason(), /^The target outruns the shot/);
  assert.doesNotMatch(await user.reason(), /would hit/);
  await user.type("Muzzle speed", "180");
  assert.equal(await user.outcome(), "Refused");
  assert.match(await user.reason(), /max_speed/);
  await user.type("Speed cap", "1000");
  assert.equal(await user.outcome(), "Hit");
});
