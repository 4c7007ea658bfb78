// The paste box.

import assert from "node:assert/strict";
import { CROSSING } from "../checks.js";
import { scenario } from "../scenario.js";

scenario("a request in centimetres with z up keeps all its fields through a drag", async (user, page) => {
  await user.paste(`\uFEFF{
    "shooter": {"position": {"x": 900000, "z": 150}, "barrel_length": "80", "turret": null},
    "target": {"position": {"x": 900000, "y": 5000, "z": 90}, "radius": 40},
    "projectile": {"speed": 3000, "gravity": {"z": -980}, "linear_drag": 0, "stepping": {"engine": 9, "tick": 0.02}},
    "arc": 2, "ignore_obstacles": ["own_body"], "handicap": {"seed": 18446744073709551615, "spread": 1}
  }`);
  assert.equal(await page.getByLabel("Arc").inputValue(), "High");
  await user.drag("side", "target", 0, -40);
  const { target, ...rest } = await user.request();
  assert.deepEqual({ ...target.position, z: target.position.z > 300 }, { x: 900000, y: 5000, z: true });
  assert.deepEqual(rest, {
    shooter: { position: { x: 900000, z: 150 }, barrelLength: "80" },
    projectile: { speed: 3000, gravity: { z: -980 }, linearDrag: 0, stepping: { engine: 9, tick: 0.02 } },
    arc: 2,
    ignoreObstacles: ["own_body"],
    handicap: { seed: "18446744073709551615", spread: 1 },
  });
});

scenario("a bad paste gets the service's reason, and leaves the scene alone", async (user) => {
  const before = await user.request();
  assert.match(await user.tryPaste('{\n  "target": {,}\n}'), /line 2/);
  assert.match(await user.tryPaste({ ...CROSSING, projectile: { sped: 50 } }), /sped/);
  assert.match(await user.tryPaste({ projectile: { speed: 50 } }), /target/);
  await user.click("Close");
  assert.deepEqual(await user.request(), before);
  assert.equal(await user.outcome(), "Hit");
}, { failedCalls: /status of 400/ });

scenario("the paste box keeps its text", async (user, page) => {
  const reopened = async () => {
    await user.click("Paste a request");
    return page.inputValue("#paste-text");
  };
  const draft = '{"target": {"position": {"x": 100}},   "projectile": {"sped": 50}}';
  await user.tryPaste(draft);
  await user.press("Escape");
  await user.click("Archer");
  assert.equal(await reopened(), draft);
  assert.match(await user.text("#paste-problem"), /sped/);
  const mended = draft.replace("sped", "speed");
  await user.paste(mended);
  assert.equal(await reopened(), mended, "as it was typed, while it is the scene");
  await user.click("Close");
  await user.drag("top", "target", -30, 0);
  assert.deepEqual(JSON.parse(await reopened()), await user.request());
  await page.fill("#paste-text", "{");
  await user.click("Use the current scene");
  assert.deepEqual(JSON.parse(await page.inputValue("#paste-text")), await user.request());
}, { failedCalls: /status of 400/ });
