// What stops a shot.

import assert from "node:assert/strict";
import { RED, assertNear, assertSamePixel, blockedBy } from "../checks.js";
import { scenario } from "../scenario.js";

scenario("a blocked shot stops at its contact, be it flown or hitscan", async (user) => {
  const surroundings = { obstacles: [{ id: "rock", sphere: { center: { x: 50 }, radius: 10 } }] };
  for (const [projectile, time] of /** @type {const} */ ([[{ speed: 50 }, 0.8], [{ hitscan: true }, 0]])) {
    await user.paste({ shooter: { delay: 1 }, target: { position: { x: 100 } }, projectile, surroundings });
    assert.equal(await user.reason(), `The shot is blocked by “rock” at ${1 + time} s.`);
    assert.deepEqual(await user.figure("Contact"), [40, 0, 0]);
    const rock = await user.bounds("#top .obstacle .body");
    const contact = { x: rock.x - rock.width / 2, y: rock.y };
    const line = await user.bounds("#top .shot.miss");
    assertNear(line.x + line.width / 2, contact.x, 0.5);
    assertSamePixel(await user.circle("#top .projectile"), contact);
    assertSamePixel((await user.ends("#top .normal"))[1], { ...contact, x: contact.x - 26 });
  }
});

scenario("an obstacle id full of HTML shows as text", async (user, page) => {
  const id = `</text></svg><img id="planted" src="/planted" onerror="alert(1)"><b>&amp;</b>`;
  await user.paste(blockedBy(id));
  assert.ok((await user.reason()).includes(id));
  assert.equal(await user.text("#top .obstacle.blocking title"), id);
  assert.ok(id.startsWith((await user.text("#top .obstacle.blocking .label")).slice(0, -1)));
  assert.equal((await user.request()).surroundings.obstacles[0].id, id);
  assert.equal(await page.locator("#planted, b").count(), 0);
});

scenario("only the obstacle that blocks turns red, though ids are empty or repeated", async (user, page) => {
  const red = () => page.locator("#side .blocking").evaluateAll((all) => all.map(({ dataset }) => dataset.handle));
  /** @type {(x: number, z: number, more?: object) => object} */
  const ball = (x, z, more) => ({ sphere: { center: { x, z }, radius: 4 }, ...more });
  for (const id of [undefined, "crate"]) {
    // The second starts on the line of fire and leaves it, and the third moves into it.
    const shapes = [{ halfSpace: { point: { y: -9 }, normal: { y: 1 } } }, ball(50, 0, { velocity: { z: 30 } }), ball(50, -30, { velocity: { z: 30 } }), ball(80, 0)];
    await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50 }, surroundings: { obstacles: shapes.map((shape) => ({ id, ...shape })) } });
    assert.deepEqual(await red(), ["obstacle 3"]);
  }
  const colours = await Promise.all([2, 3, 4].map((number) => user.strokeColour(`#top [data-handle="obstacle ${number}"] .body`)));
  assert.deepEqual(colours.map((colour) => colour === RED), [false, true, false]);
  const friends = [ball(60, 30, { friendly: true }), ball(100, -7), ball(100, 8, { friendly: true })];
  await user.paste({ target: { position: { x: 100 }, radius: 1 }, projectile: { speed: 50, splash: { radius: 9 } }, surroundings: { obstacles: friends } });
  assert.deepEqual([await user.outcome(), await red()], ["Unsafe", ["obstacle 3"]]);
});
