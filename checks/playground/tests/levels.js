// Picking a level, and a server that comes back with other ones.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { SHOT, assertNear, screen } from "../checks.js";
import { settled, startServer } from "../harness.js";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

scenario("with no level loaded there is no menu of them", async (user, page) => {
  await user.paste(SHOT);
  assert.ok(await page.isHidden("#level"));
});

test("a loaded level is picked, undone and taken away", TIMEOUT, async (context) => {
  const name = "<b>yard";
  const { origin } = await serverWithFile(context, "--levels", `${name}.obj`, screen(60));
  await visit(async (user, page) => {
    await user.paste(SHOT);
    await user.select("Level", name);
    assert.deepEqual([await user.reason(), await user.count(".terrain")], [`The shot is blocked by “${name}” at 1.2 s.`, 2]);
    await user.click("Undo");
    assert.equal(await page.inputValue("#level"), "");
    await user.click("Redo");
    await user.select("Level", "None");
    assert.deepEqual([await user.outcome(), await user.count(".terrain, b")], ["Hit", 0]);
    await user.paste({ shooter: { position: { z: 9000 } }, target: { position: { x: 9, z: 9000 } }, projectile: SHOT.projectile });
    await user.select("Level", name);
    assert.match(await user.text("#scenery-remark"), /^No part of the level/);
  }, { origin });
});

test("after an outage, the level and the menu are fetched again", TIMEOUT, async (context) => {
  const brief = await serverWithFile(context, "--levels", "yard.obj", screen(160));
  await visit(async (user, page) => {
    await user.paste({ ...SHOT, surroundings: { level: "yard" } });
    await brief.stop();
    await user.type("Lifetime", "9");
    assert.equal(await user.outcome(), "No answer");
    for (const name of ["yard.obj", "attic.obj"]) await writeFile(join(brief.folder, name), screen(120));
    const again = await startServer("--listen", brief.address, "--levels", brief.folder);
    context.after(again.stop);
    await page.locator("#level option", { hasText: "attic" }).waitFor({ state: "attached" });
    await settled(page);
    const [start, end] = await user.ends("#top .shot.hit");
    assertNear((await user.bounds("#top .terrain > .section")).x, start.x + 1.2 * (end.x - start.x), 1);
  }, { origin: brief.origin, failedCalls: /net::ERR_/ });
});
