// Copied commands, and the token.

/** @import { Driver } from "../driver.js" */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertNear, blockedBy } from "../checks.js";
import { findProgram } from "../harness.js";
import { TIMEOUT, scenario, serverWithFile, visit } from "../scenario.js";

/**
 * Runs a copied command, and checks its answer against the page's.
 * @type {(user: Driver, command: string, env?: Record<string, string>) => Promise<{blockedBy?: string}>}
 */
async function assertSameAnswer(user, command, env) {
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, ...env } });
  const answer = JSON.parse(stdout);
  assert.equal(answer.outcome, `OUTCOME_${(await user.outcome()).toUpperCase()}`);
  const { x = 0, y = 0, z = 0 } = answer.shot.direction;
  (await user.figure("Direction")).forEach((part, axis) => assertNear(part, [x, y, z][axis], 1e-4));
  assertNear((await user.figure("Flight time"))[0], answer.shot.flightTime, 1e-3);
  return answer;
}

for (const tool of ["curl", "grpcurl"]) {
  scenario(`the copied ${tool} command gives the page's answer`, async (user) => {
    const id = `Bob's "wall" $HOME $(echo a) \`echo b\` \\ é\n!`;
    await user.paste(blockedBy(id));
    await user.drag("top", "target", 10, 0);
    assert.equal((await assertSameAnswer(user, await user.copy(tool))).blockedBy, id);
  }, { skip: tool === "grpcurl" && !findProgram(tool) && "grpcurl is not on PATH" });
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
