// Copied commands, and the token.

/** @import { Driver } from "../driver.js" */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { CROSSING, assertNear, blockedBy } from "../checks.js";
import { findProgram } from "../harness.js";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

/**
 * Runs a copied command, and checks its answer against the page's.
 * @type {(user: Driver, command: string, env?: Record<string, string>) => Promise<{blockedBy?: string}>}
 */
async function assertSameAnswer(user, command, env) {
  const shell = promisify(execFile)("sh", { env: { PATH: process.env.PATH, ...env } });
  shell.child.stdin?.end(command);
  const answer = JSON.parse((await shell).stdout);
  assert.equal(answer.outcome, `OUTCOME_${(await user.outcome()).toUpperCase()}`);
  const { x = 0, y = 0, z = 0 } = answer.shot.direction;
  (await user.figure("Direction")).forEach((part, axis) => assertNear(part, [x, y, z][axis], 1e-4));
  assertNear((await user.figure("Flight time"))[0], answer.shot.flightTime, 1e-3);
  return answer;
}

for (const tool of ["curl", "grpcurl"]) {
  const skip = tool === "grpcurl" && !findProgram(tool) && "grpcurl is not on PATH";
  scenario(`the copied ${tool} command gives the page's answer`, async (user) => {
    const id = `Bob's "wall" $HOME $(echo a) \`echo b\` \\ é\nREQUEST\n!`;
    await user.paste(blockedBy(id));
    await user.drag("top", "target", 10, 0);
    assert.equal((await assertSameAnswer(user, await user.copy(tool))).blockedBy, id);
  }, { skip });

  scenario(`the copied ${tool} command sends a scene that is too large for an argument`, async (user) => {
    const heights = Array.from({ length: 100 * 100 }, (_, index) => -2 - Math.sin(index));
    const heightfield = { columnStep: { x: 50 }, rowStep: { z: 50 }, up: { y: 1 }, columns: 100, heights };
    await user.paste({ ...CROSSING, surroundings: { obstacles: [{ heightfield }] } });
    const command = await user.copy(tool);
    assert.ok(command.length > 128 * 1024);
    await assertSameAnswer(user, command);
  }, { skip });
}

test("a token is asked for, used, and left out of copied commands", TIMEOUT, async (context) => {
  const token = "playground-test-token";
  const guarded = await serverWithFile(context, "--token-file", "tokens", token);
  await visit(async (user, page) => {
    for (const [typed, outcome] of [["wrong", "Needs a token"], [token, "Hit"]]) {
      await page.fill("#token", typed);
      await user.click("Use");
      assert.equal(await user.outcome(), outcome);
    }
    const command = await user.copy("curl");
    assert.ok(!command.includes(token));
    await assertSameAnswer(user, command, { TOKEN: token });
  }, { origin: guarded.origin, failedCalls: /status of 401/ });
});
