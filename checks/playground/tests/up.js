// Which way is up, in a scene that loses its gravity.

import assert from "node:assert/strict";
import { scenario } from "../scenario.js";

const Z_UP = { target: { position: { x: 40, y: 9, z: 3 } }, projectile: { speed: 30, gravity: { z: -10 } } };

scenario("a z-up scene stays z-up when its gravity is removed and put back", async (user) => {
  for (const remove of [
    () => user.type("Gravity", "0"),
    async () => {
      await user.select("Launch", "Hitscan");
      await user.select("Launch", "Muzzle speed");
    },
    () => user.paste({ ...Z_UP, projectile: { speed: 30 } }),
  ]) {
    await user.paste(Z_UP);
    await remove();
    await user.click("Fit");
    await user.reload();
    assert.equal((await user.request()).projectile.gravity, undefined);
    await user.type("Gravity", "10");
    assert.deepEqual(await user.request(), Z_UP);
  }
});

scenario("gravity that is along no axis comes back as it was", async (user) => {
  const tilted = { ...Z_UP, projectile: { speed: 30, gravity: { x: 6, z: -8 } } };
  await user.paste(tilted);
  await user.select("Launch", "Hitscan");
  await user.select("Launch", "Muzzle speed");
  await user.type("Gravity", "10");
  assert.deepEqual(await user.request(), tilted);
});
