// Why a shot is ruled out, passed over or unsure.

/** @import { Driver } from "../driver.js" */
import assert from "node:assert/strict";
import { CROSSING, GREEN, RED, assertNear, gapToReach, headingOf } from "../checks.js";
import { scenario } from "../scenario.js";

const MOUNT = { forward: { x: 1 }, up: { y: 1 } };
const LOB = { target: { position: { x: 40, z: 1 } }, projectile: { speed: 25, gravity: { y: -10 } } };

/** @type {(user: Driver, selector: string) => Promise<number>} */
const angleOf = async (user, selector) => headingOf(await user.ends(selector));

scenario("a turret that is too slow is called so, with the rate to change", async (user) => {
  const turret = { ...MOUNT, yaw: 120, yawRate: 10 };
  await user.paste({ shooter: { turret }, target: { position: { x: 40 }, velocity: { x: 5 } }, projectile: { speed: 30, gravity: { y: -10 } } });
  await user.select("View", "3D");
  assert.equal(await user.outcome(), "Unreachable");
  assert.equal(
    await user.reason(),
    "The turret is too slow. It is 120° of yaw off the aim, which takes 12 s at its yaw_rate of 10° a second, and the target gets away first. " +
      "With speed at 36, it would hit.",
  );
  await user.type("Yaw rate", "60");
  assert.match(await user.reason(), /The launch waits until 2 s for the turret to turn\.$/);
});

scenario("the barrel is drawn turning at its rate, between its stops", async (user, page) => {
  const turret = { ...MOUNT, yaw: 60, yawRate: 30, minYaw: -20, maxYaw: 70, minPitch: -5, maxPitch: 40 };
  await user.paste({ shooter: { turret }, target: { position: { x: 100 } }, projectile: { speed: 50 } });
  // It turns for 2 s of the playback's 4.
  for (const [share, yaw] of /** @type {const} */ ([["0", 60], ["0.25", 30], ["1", 0]])) {
    await page.fill("#playhead", share);
    assertNear(await angleOf(user, "#top .barrel"), yaw, 0.5);
  }
  for (const [view, place, angle] of /** @type {const} */ ([["top", 0, -20], ["top", 1, 70], ["side", 0, -5], ["side", 1, 40]])) {
    assertNear(await angleOf(user, `#${view} polyline.stop >> nth=${place}`), angle, 0.5);
  }
  assert.equal(await user.count(".stop.miss"), 0);
});

scenario("the stop that rules a shot out is named, and turns red", async (user) => {
  await user.paste({ ...CROSSING, shooter: { turret: { ...MOUNT, min_yaw: -10, max_yaw: 10 } } });
  assert.equal(await user.reason(), "The shot needs yaw -36.87°, past the stop min_yaw at -10°.");
  assert.equal(await user.text(".label.stop.miss"), "min_yaw -10°");
  assert.equal(await user.strokeColour("polyline.stop.miss"), RED);
  assertNear(await angleOf(user, "#top .barrel"), -10, 0.5);
  await user.paste({ ...LOB, shooter: { turret: { ...MOUNT, max_pitch: 15 } } });
  assert.match(await user.reason(), /^The shot needs pitch 19\.9°, past the stop max_pitch at 15°\. The high arc needs pitch 70/);
});

scenario("the lifetime or the limit that rules a shot out is named", async (user) => {
  for (const [change, reason] of /** @type {const} */ ([
    [{ projectile: { speed: 50, lifetime: 2 } }, /^The shot needs 2.5 s, and the projectile's lifetime is 2 s\. With lifetime at 2.8 s, it would hit\.$/],
    [{ limits: { maxTime: 2 } }, /^The shot needs a flight of 2.5 s, and limits.max_time is 2 s\. With speed at 60,/],
    [{ target: { position: { x: 5000 } } }, /^The shot needs a flight of 100 s, and limits.max_time is 60 s\. With speed at 92,/],
    [{ shooter: { turret: { ...MOUNT, yaw: 90, yawRate: 1 } }, target: { position: { x: 50 } } }, /^The shot needs a wait of 90 s, and limits.max_time/],
    [{ limits: { maxIterations: 5 }, strategy: "STRATEGY_FORWARD_INTEGRATION" }, /^The search used up limits.max_iterations, which is 5\./],
    [{ target: { position: { x: 100 }, velocity: { x: 60 } } }, /^The target outruns the shot: .* The closest misses by 100, at 0 s\. With speed at 68, it would hit\.$/],
  ])) {
    await user.paste({ ...CROSSING, ...change });
    assert.match(await user.reason(), reason);
  }
  assert.ok((await gapToReach(user, "top")) > 100, "the target is seen to outrun the reach");
});

scenario("it says why the lob took over", async (user) => {
  await user.click("Tower-defence mortar");
  assert.match(await user.reason(), /The low arc is blocked by “rampart” at 1.317 s, so the lob takes over\.$/);
  await user.paste({ ...LOB, shooter: { turret: { ...MOUNT, minPitch: 45 } } });
  assert.match(await user.reason(), /The low arc needs pitch 19\.9°, past the stop min_pitch at 45°, so the lob takes over\.$/);
  await user.select("Arc", "High");
  assert.doesNotMatch(await user.reason(), /takes over/, "it was asked for");
});

/** The colours of the verdict, of the shot and of a row of the table. @param {Driver} user */
const colours = (user) =>
  Promise.all([user.style("#outcome", "color"), user.strokeColour("#top .shot:not(.other)"), user.style("#comparison tr:last-child td >> nth=0", "color")]);

scenario("a handicapped miss does not look like a hit", async (user) => {
  const request = { ...CROSSING, target: { ...CROSSING.target, radius: 1 } };
  await user.paste({ ...request, handicap: { seed: 1, accuracy: 1 } });
  assert.deepEqual([await user.outcome(), await colours(user)], ["Hit", [GREEN, GREEN, GREEN]]);
  await user.paste({ ...request, handicap: { seed: 1, accuracy: 0 } });
  assert.equal(await user.outcome(), "Handicapped miss");
  assert.ok(!(await colours(user)).includes(GREEN));
  // The contract has such a miss pass at 1.5 to 3 radii.
  assertNear(Number(/passes (\S+) from the target's centre/.exec(await user.reason())?.[1]), 2.25, 0.75);
  await user.paste({ ...request, target: { position: { x: 100 }, velocity: { x: 10 }, radius: 1 }, handicap: { leadFraction: 0.5 } });
  assert.equal(await user.outcome(), "Hit", "too short a lead still catches a target that flees along the line of fire");
});

scenario("a small chance does not look like a hit", async (user) => {
  const times = Array.from({ length: 60 }, (_, index) => index / 10);
  const positions = times.flatMap((time) => [80 + 4 * Math.sin(1.3 * time * time), 0, 6 * Math.sin(time ** 1.7)]);
  await user.paste({ target: { radius: 0.8, history: { up: { y: 1 }, times, positions } }, projectile: { speed: 30 } });
  assert.match(await user.outcome(), /^(<1|1?\d)% chance$/);
  assert.match(await user.reason(), /is a guess/);
  assert.ok(!(await colours(user)).includes(GREEN));
});
