// Hitboxes, shields, blasts and friends.

import assert from "node:assert/strict";
import { assertNear, assertSamePixel } from "../checks.js";
import { scenario } from "../scenario.js";

scenario("the head above cover is struck, and the hitboxes move with the target", async (user, page) => {
  await user.click("Head above cover");
  assert.match(await user.reason(), /^The shot strikes “head”/);
  assert.equal(await user.text('dt:text-is("Hitbox") + dd'), "head");
  assert.deepEqual(await user.figure("Damage"), [3]);
  const [head, body] = ["#side .body-now .struck", "#side .body-now .hitbox:not(.struck)"];
  assert.notEqual(await user.strokeColour(head), await user.strokeColour(body));
  const [struck, projectile] = [await user.bounds(head), await user.circle("#side .projectile")];
  assertNear(struck.width / (await user.bounds(body)).width, 0.15 / 0.3, 0.02);
  assert.ok(Math.hypot(projectile.x - struck.x, projectile.y - struck.y) < struck.width / 2 + 0.5);
  const [start, end] = await user.ends("#top .target-path");
  assertSamePixel(await user.bounds("#top .body-now .struck"), end);
  await page.fill("#playhead", "0");
  assertSamePixel(await user.bounds("#top .body-now .struck"), start);
});

scenario("the rocket bursts on the ground, at the feet of a capsule", async (user, page) => {
  await user.click("Rocket at the feet");
  assert.match(await user.reason(), /^The shot bursts on “ground”/);
  assertNear((await user.figure("Burst point"))[1], 0.1, 0.01);
  assertNear((await user.figure("Damage"))[0], 0.9, 0.1);
  const [walker, blast] = [await user.bounds("#side .body-now .hitbox"), await user.circle("#side .blast")];
  assertNear(walker.width / walker.height, 0.8 / 1.8, 0.01);
  assertNear(blast.radius / walker.height, 2.5 / 1.8, 0.01);
  const [foot, tip] = await user.ends("#side .normal");
  assertSamePixel(foot, blast);
  assertSamePixel(tip, { x: foot.x, y: foot.y - 26 });
  assertSamePixel(await user.circle("#side .burst"), blast);
  assert.equal(await page.locator(".struck").count(), 0);
  await page.fill("#playhead", "0.9");
  assert.equal(await page.locator(".burst").count(), 0);
});

scenario("a handicap's miss is drawn to where it passes the target, though it lands later", async (user, page) => {
  await user.click("Head above cover");
  await user.paste({ ...(await user.request()), handicap: { seed: 3, accuracy: 0 } });
  assert.equal(await page.locator(".struck").count(), 0);
  assertSamePixel((await user.ends("#top .shot.unsure"))[1], await user.circle("#top .projectile"));
});

scenario("a shield looks unlike a hitbox, and is marked when it blocks", async (user, page) => {
  const id = "<b>shield</b>";
  /** @param {number} x */
  const behind = (x) => ({
    target: {
      position: { x: 10 },
      hitboxes: [{ sphere: { radius: 0.5 } }, { id, value: "0", cuboid: { center: { x }, half_extents: { x: 0.1, y: 1, z: 1 } } }],
    },
    projectile: { speed: 50 },
  });
  const shield = "#top .body-now .shield";
  await user.paste(behind(1));
  assert.equal(await page.locator("#top .struck:not(.shield)").count(), 1, "a hitbox with no id is marked too");
  const idle = await user.strokeColour(shield);
  await user.paste(behind(-1));
  assert.ok((await user.reason()).includes(`is blocked by “${id}”`));
  assert.equal(await page.locator("b, .struck:not(.shield)").count(), 0);
  const colours = [idle, await user.strokeColour(shield), await user.strokeColour("#top .body-now .hitbox:not(.shield)")];
  assert.equal(new Set(colours).size, 3);
});

scenario("a friend looks unlike scenery, and makes a blast unsafe", async (user) => {
  const obstacles = [
    { id: "medic", sphere: { center: { x: 20, z: 2 }, radius: 0.5 }, friendly: true },
    { id: "rock", sphere: { center: { x: 5, z: 8 }, radius: 0.5 } },
  ];
  const request = { target: { position: { x: 20 }, radius: 0.5 }, projectile: { speed: 30, splash: { radius: 5 } }, surroundings: { obstacles } };
  await user.paste(request);
  assert.equal(await user.outcome(), "Unsafe");
  assert.equal(await user.reason(), "The shot would harm the friend “medic”.");
  assert.equal(await user.text("#top .blocking .label"), "medic");
  /** @param {number} number */
  const colourOf = (number) => user.strokeColour(`#top [data-handle="obstacle ${number}"] .body`);
  await user.paste({ ...request, projectile: { speed: 30 } });
  assert.notEqual(await colourOf(1), await colourOf(2));
  await user.paste({ ...request, ignore_obstacles: ["medic"] });
  assert.equal(await colourOf(1), await colourOf(2));
});

scenario("bodies, blasts and friends survive a drag, and leave the reach and the forecast whole", async (user, page) => {
  const up = { y: 1 };
  const hitboxes = [{ id: "hull_front", sphere: { radius: 3 }, value: 2 }];
  const moving = { position: { x: 30 }, velocity: { x: 6 } };
  const history = { up, times: [0, 0.5, 1], positions: [24, 0, 0, 27, 0, 0, 30, 0, 0] };
  const splash = { radius: 3, directDamage: 2, throughWalls: true };
  const surroundings = { obstacles: [{ sphere: { center: { z: 9 }, radius: 1 }, friendly: true }] };
  for (const target of [
    { ...moving, hitboxes },
    { ...moving, radius: 2, walker: { up, height: 6, planeNormal: { z: 1 } } },
    { history, hitboxes },
    { history },
  ]) {
    const request = { shooter: { position: {} }, target, projectile: { speed: 40, splash }, minRange: 5, surroundings };
    await user.paste(request);
    await user.drag("top", "shooter", 20, 0);
    assert.deepEqual({ ...(await user.request()), shooter: request.shooter }, request);
    assert.match(await user.outcome(), target.history ? /% chance$/ : /^Hit$/);
    const [reach, projectile] = [await user.circle("#top .reach.front"), await user.circle("#top .projectile")];
    assertNear(Math.hypot(projectile.x - reach.x, projectile.y - reach.y), reach.radius, 0.5);
    assert.notEqual(await page.getAttribute("#top .forecast", "points"), "");
    if (!target.history) assertSamePixel((await user.ends("#top .forecast"))[1], (await user.ends("#top .target-path"))[1]);
    assert.equal(await page.locator("#comparison tr:last-child td:text-is('Hit')").count(), 1);
  }
});
