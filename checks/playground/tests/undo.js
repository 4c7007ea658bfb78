// Undo and redo.

import assert from "node:assert/strict";
import { settled } from "../harness.js";
import { scenario } from "../scenario.js";

scenario("undo and redo go through drags, typing, deletions and presets, a step for each", async (user, page) => {
  assert.ok(await page.isDisabled("#undo"));
  const scenes = [await user.request()];
  for (const edit of [
    () => user.drag("top", "target", -40, 20),
    () => user.drag("top", "target", -20, 0),
    async () => {
      await page.getByRole("spinbutton", { name: "Muzzle speed" }).selectText();
      await page.keyboard.type("31.5");
      await settled(page);
    },
    () => user.click("Add a wall"),
    () => user.press("Delete"),
    () => user.click("Archer"),
  ]) {
    await edit();
    scenes.push(await user.request());
  }
  for (const scene of scenes.slice(0, -1).reverse()) {
    await user.press("Control+z");
    assert.deepEqual(await user.request(), scene);
  }
  assert.ok(await page.isDisabled("#undo"));
  assert.equal(await page.getByRole("spinbutton", { name: "Muzzle speed" }).inputValue(), "24.5");
  await user.click("Redo");
  await user.press("Control+Shift+z");
  assert.deepEqual(await user.request(), scenes[2]);
  assert.deepEqual(JSON.parse(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("request") ?? ""), scenes[2]);
  await user.click("Add a wall");
  assert.ok(await page.isDisabled("#redo"));
});

scenario("undo keeps a hundred steps, and fewer of a large scene", async (user, page) => {
  // On the page's own module, since each real edit would wait for a redraw.
  /** @type {(edits: number, characters: number) => Promise<number>} */
  const stepsKept = (edits, characters) =>
    page.evaluate(async ([edits, characters]) => {
      const stack = new (await import("/playground/undo.js")).UndoStack();
      for (let edit = 0; edit <= edits; edit += 1) stack.record({ view: "x".repeat(characters), request: { target: {}, projectile: {}, minRange: edit } }, {});
      let steps = 0;
      while (stack.go(-1)) steps += 1;
      return steps;
    }, [edits, characters]);
  assert.deepEqual([await stepsKept(130, 10), await stepsKept(9, 3e6), await stepsKept(3, 17e6)], [100, 4, 1]);
});
