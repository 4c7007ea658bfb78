// Drives this package's World for the tests. packages/tests/remote.py describes the exchange.

import { createInterface } from "node:readline";
import { World, type Answer, type WorldOptions } from "leadshot";
import { FiredShot, InterceptRequest, InterceptResponse, Observation, Obstacle } from "leadshot/v1";

type Command = [string, ...unknown[]];

let lastRequest = InterceptRequest.create();

function describe({ response, ...rest }: Answer): object {
  return { ...rest, response: response && InterceptResponse.toJSON(response) };
}

function call(world: World, [method, first, second]: Command): object {
  if (method === "putObstacle") world.putObstacle(Obstacle.fromJSON(first));
  if (method === "removeObstacle") world.removeObstacle(first as string);
  if (method === "observe") world.observe(Observation.fromJSON(first));
  if (method === "forget") world.forget(first as string);
  if (method === "reportFired") world.reportFired(FiredShot.fromJSON(first));
  if (method === "ask") world.ask(first as string, (lastRequest = InterceptRequest.fromJSON(second)));
  if (method === "lastRequest") return { request: InterceptRequest.toJSON(lastRequest) };
  if (method === "save") world.save();
  if (method === "restore") world.restore(first as string, Buffer.from(second as string, "base64"));
  if (method === "memories") return { memories: [...world.memories()].map(([name, data]) => [name, Buffer.from(data).toString("base64")]) };
  if (method === "close") world.close();
  if (method !== "tick") return {};
  return { answers: world.tick(first as number).map(describe), errors: world.errors, delay: world.delay, isSaving: world.isSaving };
}

function callAll(world: World, commands: Command[]): object | undefined {
  try {
    return commands.map((command) => call(world, command)).at(-1);
  } catch (error) {
    return { raised: String(error) };
  }
}

let world: World | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  if (world) console.log(JSON.stringify(callAll(world, JSON.parse(line) as Command[])));
  else world = new World(...(JSON.parse(line) as [string, WorldOptions]));
}
