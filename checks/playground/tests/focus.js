// Where the keyboard's focus is, and that it can be seen.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { scenario } from "../scenario.js";

const WHITE = "rgb(255, 255, 255)";

/** @param {Page} page */
const focused = (page) => page.evaluate(() => document.activeElement?.getAttribute("data-handle") ?? document.activeElement?.id);

scenario("everything that Tab reaches gets a thick white line", async (_, page) => {
  const reached = [];
  while (reached.at(-1) !== "snippet") {
    await page.keyboard.press("Tab");
    const name = await focused(page);
    const lines = await page.locator(":focus, :focus > *").evaluateAll((all) =>
      all.map((element) => getComputedStyle(element)).flatMap((style) => [
        { colour: style.stroke, width: parseFloat(style.strokeWidth) },
        { colour: style.outlineColor, width: style.outlineStyle === "none" ? 0 : parseFloat(style.outlineWidth) },
      ]));
    assert.ok(lines.some(({ colour, width }) => colour === WHITE && width >= 3), name);
    reached.push(name);
  }
  for (const name of ["add-wall", "obstacle 1", "target", "target's velocity", "playhead"]) assert.ok(reached.includes(name), name);
});

scenario("the focus is kept when what has it is deleted, hidden or disabled", async (user, page) => {
  await page.focus('#top [data-handle="obstacle 2"]');
  await user.press("Tab");
  await user.press("Delete");
  assert.deepEqual([(await user.request()).surroundings.obstacles.length, await focused(page)], [2, "shooter"]);
  await user.press("Control+z");
  await user.click("Add a wall");
  await user.press("Tab");
  assert.equal(await focused(page), "delete");
  await user.press("Enter");
  assert.equal(await focused(page), "add-wall");
  await page.focus("#undo");
  await user.press("Enter");
  await user.press("Enter");
  assert.deepEqual([await page.isDisabled("#undo"), await focused(page)], [true, "redo"]);
});
