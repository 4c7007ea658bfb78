// 2D scenes.

/** @import { Driver } from "../driver.js" */
import assert from "node:assert/strict";
import { assertNear } from "../checks.js";
import { scenario } from "../scenario.js";

/** In pixels, with the target to the left of the shooter. */
const FROM_ABOVE = { shooter: { position: { x: 600, y: 100 } }, target: { position: { x: 200, y: 400 }, velocity: { y: 50 } }, projectile: { speed: 900 } };

/** Which way the target is from the shooter, on the screen. @param {Driver} user */
async function sides(user) {
  const [shooter, target] = [await user.place("side", "shooter"), await user.place("side", "target")];
  return [target.x < shooter.x ? "left" : "right", target.y < shooter.y ? "above" : "below"];
}

scenario("a 2D scene has one view, with x to the right, and y down if gravity or the user says so", async (user, page) => {
  await user.paste({ ...FROM_ABOVE, projectile: { speed: 900, gravity: { y: 980 } } });
  assert.ok(await page.isHidden("#top"));
  assert.deepEqual(await sides(user), ["left", "below"]);
  await user.paste({ ...FROM_ABOVE, projectile: { speed: 900, gravity: { y: -980 } } });
  assert.deepEqual(await sides(user), ["left", "above"]);
  await user.paste(FROM_ABOVE);
  assert.deepEqual(await sides(user), ["left", "above"]);
  await user.select("View", "2D, y down");
  await user.paste(FROM_ABOVE);
  assert.deepEqual(await sides(user), ["left", "below"], "the choice outlasts a paste");
  await user.reload();
  assert.deepEqual(await sides(user), ["left", "below"]);
  await user.type("Gravity", "100");
  assert.deepEqual((await user.request()).projectile.gravity, { y: 100 });
  await user.select("View", "3D");
  assert.ok(await page.isVisible("#top"));
});

scenario("no edit of a 2D scene adds a z", async (user) => {
  await user.click("2D platformer");
  await user.click("Add a wall");
  const handles = ["obstacle 4", "corner of obstacle 4", "obstacle 3", "target's velocity", "target", "shooter"];
  for (const handle of handles) {
    const before = await user.request();
    await user.drag("side", handle, 17, -23);
    assert.notDeepEqual(await user.request(), before, handle);
  }
  const request = await user.request();
  assert.ok(request.shooter.position.x > 120 && request.shooter.position.y < 570);
  assert.doesNotMatch(JSON.stringify(request, (key, value) => (key === "halfExtents" || key === "planeNormal" ? undefined : value)), /"z"/);
  await user.select("Motion", "Walker");
  assertNear((await user.figure("Impact point"))[2], 0, 0);
});

scenario("a plane_normal along z gives one view at any depth, in which a new wall blocks a hitbox", async (user, page) => {
  const target = { position: { x: 100, z: 7.3 }, hitboxes: [{ sphere: { radius: 3 } }] };
  await user.paste({ shooter: { position: { z: 7.3 } }, target, projectile: { speed: 50 }, planeNormal: { z: -2 } });
  assert.ok(await page.isHidden("#top"));
  await user.click("Add a wall");
  assert.deepEqual([await user.outcome(), (await user.request()).surroundings.obstacles[0].cuboid.center.z], ["Blocked", 7.3]);
});

scenario("a drag stays in the plane of a game that is seen from above", async (user) => {
  await user.paste({ target: { position: { x: 100 }, velocity: { z: 30 } }, projectile: { speed: 50 }, planeNormal: { y: 1 } });
  await user.drag("side", "target", -60, -40);
  const { position } = (await user.request()).target;
  assert.ok(position.x < 100);
  assert.deepEqual([position.y, await user.outcome()], [undefined, "Hit"]);
});
