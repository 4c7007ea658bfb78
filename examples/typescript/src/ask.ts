// Answers each line of standard input, an InterceptRequest in JSON, with a line of JSON.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { World, type Answer } from "leadshot";
import { InterceptRequest, InterceptResponse } from "leadshot/v1";
import { ADDRESS, DEADLINE_MS } from "./settings.js";

const world = new World(ADDRESS, { timeout: DEADLINE_MS / 1000 });
for await (const line of createInterface({ input: process.stdin })) {
  world.ask("line", InterceptRequest.fromJSON(JSON.parse(line)));
  let answer: Answer | undefined;
  // The game's clock stands still, so no delay is added.
  while (!(answer = world.tick(0)[0])) await sleep(1);
  const { response, error } = answer;
  console.log(JSON.stringify(response ? InterceptResponse.toJSON(response) : { code: error?.code, message: error?.message }));
}
world.close();
