// Bounces, homing, waiting, and the other fields that change how a shot flies.

import assert from "node:assert/strict";
import { assertNear, assertSamePixel, gapToReach, headingOf } from "../checks.js";
import { scenario } from "../scenario.js";

const gravity = { y: -10 };
const ground = { id: "ground", halfSpace: { normal: { y: 1 } } };
const hull = { turn: { axis: { y: 1 }, rate: 40 }, pivotOffset: { x: 2 }, steers: true };

scenario("a bank shot has a sharp corner at its bounce, goes on to the target, and says why it banks", async (user) => {
  await user.click("Bank shot");
  assert.match(await user.reason(), /^The shot bounces off “wall”, and meets the target at .* The direct shot is blocked by “pillar” at .*, so a bank shot takes over\.$/);
  const [points, wall] = [await user.points("#top .shot.hit"), await user.bounds('#top [data-handle="obstacle 3"] .body')];
  const corner = points.reduce((top, point) => (point.y < top.y ? point : top));
  assertSamePixel(corner, await user.circle("#top .contact >> nth=-1"));
  // The projectile's radius is a sixth of the wall's thickness.
  assertNear(corner.y, wall.y + wall.height * (1 / 2 + 1 / 6), 0.3);
  assertSamePixel(points[points.length - 1], await user.circle("#top .target-now"));
  assert.match(await user.text("#top .label.bounce"), /^bounce · /);
  assert.equal(await user.count(".blocking, circle.reach"), 0);
});

scenario("a grenade that has come to rest bursts there, when its fuse ends", async (user, page) => {
  const projectile = { speed: 12, gravity, radius: 0.1, fuse: 4, splash: { radius: 3 }, bounce: { count: 1, restitution: 0.3, slide: 0.5 } };
  await user.paste({ shooter: { position: { y: 1.5 } }, target: { position: { x: 18, y: 1, z: 1 }, radius: 0.4 }, projectile, surroundings: { obstacles: [ground] } });
  assert.match(await user.reason(), /bounces off “ground”, and bursts within reach of the target when its fuse ends, at 4 s\./);
  const burst = await user.circle("#side .burst");
  await page.fill("#playhead", "0.95");
  assert.equal(await user.count(".burst"), 0);
  assertSamePixel(await user.circle("#side .projectile"), burst);
});

scenario("a missile's path curves onto the target, and one that cannot come round says so", async (user) => {
  await user.click("Missile");
  assert.match(await user.reason(), /^The shot homes in, and strikes the target/);
  assertNear((await user.figure("Flight time"))[0], 5, 0.2);
  const points = await user.points("#side .shot.hit");
  assert.ok(headingOf(points) > 59 && headingOf(points.slice(-2)) < 10);
  const [sights, footprint] = [await user.count("#top .sight"), await user.circle("#top .footprint >> nth=0")];
  assertSamePixel((await user.ends("#top .sight >> nth=0"))[1], footprint);
  assert.deepEqual([sights, await user.count("circle.reach")], [7, 0]);
  await user.type("Turn rate", "8");
  assert.match(await user.reason(), /^The projectile cannot come round at its turn_rate of 8° a second\./);
});

scenario("a bomber flies on until its release, and the bomb falls from there", async (user, page) => {
  await user.click("Bomber");
  assert.match(await user.reason(), /The bomb is held until 3\.\d+ s, so that it falls on the target\.$/);
  assert.equal(await user.count('dt:text-is("Direction")'), 0);
  const [[start, release], [drop]] = [await user.ends("#side .wait"), await user.ends("#side .shot.hit")];
  assertSamePixel(start, await user.circle('#side [data-handle="shooter"] .body'));
  assertSamePixel(release, drop);
  assert.ok(release.x > start.x + 100);
  await page.fill("#playhead", "0.3");
  assert.equal(await user.count(".projectile"), 0);
  await page.fill("#playhead", "0.8");
  const [bomber, bomb] = [await user.circle("#side .shooter-now"), await user.circle("#side .projectile")];
  assertNear(bomb.x, bomber.x, 0.5);
  assert.ok(bomb.y > bomber.y + 20);
});

scenario("a wait for the target to leave cover names the cover", async (user) => {
  const obstacles = [{ id: "rock", sphere: { center: { x: 30 }, radius: 5 } }];
  await user.paste({ shooter: { max_wait: 9 }, target: { position: { x: 40 }, velocity: { z: 3 } }, projectile: { speed: 80 }, surroundings: { obstacles } });
  assert.match(await user.reason(), /The launch waits until 1\.7\d+ s: a shot with no wait is blocked by “rock”/);
  await user.type("Longest wait", "1");
  assert.match(await user.reason(), /^The shot is blocked by “rock” at .* No launch within the max_wait of 1 s hits\.$/);
});

scenario("a turning hull carries the barrel, and the shot leaves from its muzzle", async (user, page) => {
  const turret = { forward: { x: 1 }, up: { y: 1 }, muzzleSide: 1, muzzleRise: 0.5 };
  await user.paste({ shooter: { velocity: { x: 6 }, delay: 2, barrelLength: 5, hull, turret }, target: { position: { x: 40, z: 5 } }, projectile: { speed: 30 } });
  const [[launch], [flight]] = [await user.figure("Launch time"), await user.figure("Flight time")];
  assertNear(await gapToReach(user, "top"), 0, 3);
  await page.fill("#playhead", (launch / (launch + flight)).toFixed(4));
  for (const view of ["top", "side"]) {
    const [barrel, shot] = [await user.ends(`#${view} .barrel`), await user.ends(`#${view} .shot.hit`)];
    assertSamePixel(barrel[1], shot[0]);
    assertNear(headingOf(barrel), headingOf(shot), 0.5);
  }
});

scenario("the muzzle speed leaves out what a shot inherits from a turning hull", async (user) => {
  const projectile = { speedRange: { max: 30 }, inheritVelocity: 1 };
  await user.paste({ shooter: { velocity: { x: 6 }, delay: 2, hull }, target: { position: { x: 40, z: 5 } }, projectile });
  assert.deepEqual(await user.figure("Muzzle speed"), [30]);
  assertNear(await gapToReach(user, "top"), 0, 0.5);
});

scenario("fields that have no control are kept and sent through a drag, and survive a change of launch", async (user, page) => {
  const target = { position: { x: 40, z: 5 }, radius: 1 };
  for (const projectile of [
    { speedRange: { min: 10, max: 40 }, gravity },
    { speed: 60, gravity, maxSpeed: 45 },
    { speed: 60, gravity, quadraticDrag: 0.002, dragCurve: [{ speed: 20, factor: 1 }, { speed: 50, factor: 2 }], spin: { lift: 0.1, curve: 0.2 } },
    { speed: 60, gravity, acceleration: { z: 1 }, linearDrag: 0.1, airScaleHeight: 50, splash: { radius: 3 }, proximity: 1 },
    { speed: 40, attractors: [{ center: { x: 20, y: -30 }, strength: 2000, radius: 5 }] },
    { speed: 40, friction: 2 },
    { speed: 40, homing: { turnRate: 90, navigationGain: 3 } },
  ]) {
    await user.paste(JSON.stringify({ target, projectile }).replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
    const sent = page.waitForRequest("**/InterceptBatch");
    await user.drag("top", "shooter", 20, 0);
    assert.deepEqual((await sent).postDataJSON().requests[0].projectile, projectile);
    assert.equal(await user.outcome(), "Hit");
    await user.select("Launch", "Flight time");
    assert.equal(await user.outcome(), "Hit");
  }
});
