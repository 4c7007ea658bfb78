// Answers the tests' lines, in Node or in a browser. packages/tests/remote.py describes the exchange.

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { CallError, Engine, World, type Answer, type EngineOptions, type WorldOptions } from "leadshot";
import * as v1 from "leadshot/v1";
import { FiredShot, InterceptRequest, InterceptResponse, Observation, Obstacle } from "leadshot/v1";

type Command = [string, ...unknown[]];

let world: World | undefined;
let engine: Engine;
let lastRequest = InterceptRequest.create();

function describe({ response, ...rest }: Answer): object {
  return { ...rest, response: response && InterceptResponse.toJSON(response) };
}

function callWorld(world: World, [method, first, second]: Command): object {
  if (method === "putObstacle") world.putObstacle(Obstacle.fromJSON(first));
  if (method === "removeObstacle") world.removeObstacle(first as string);
  if (method === "observe") world.observe(Observation.fromJSON(first));
  if (method === "forget") world.forget(first as string);
  if (method === "reportFired") world.reportFired(FiredShot.fromJSON(first));
  if (method === "ask") world.ask(first as string, (lastRequest = InterceptRequest.fromJSON(second)));
  if (method === "lastRequest") return { request: InterceptRequest.toJSON(lastRequest) };
  if (method === "save") world.save();
  if (method === "restore") world.restore(first as string, base64Decode(second as string));
  if (method === "memories") return { memories: [...world.memories()].map(([name, data]) => [name, base64Encode(data)]) };
  if (method === "close") world.close();
  if (method !== "tick") return {};
  return { answers: world.tick(first as number).map(describe), errors: world.errors, delay: world.delay, isSaving: world.isSaving };
}

async function callEngine(method: string, request: unknown): Promise<unknown> {
  if (method === "InterceptBatch") return v1.InterceptBatchResponse.toJSON(await engine.interceptBatch(v1.InterceptBatchRequest.fromJSON(request)));
  if (method === "InterceptVolley") return v1.InterceptVolleyResponse.toJSON(await engine.interceptVolley(v1.InterceptVolleyRequest.fromJSON(request)));
  if (method === "SelectTarget") return v1.SelectTargetResponse.toJSON(await engine.selectTarget(v1.SelectTargetRequest.fromJSON(request)));
  if (method === "AssignTargets") return v1.AssignTargetsResponse.toJSON(await engine.assignTargets(v1.AssignTargetsRequest.fromJSON(request)));
  return InterceptResponse.toJSON(await engine.intercept(InterceptRequest.fromJSON(request)));
}

async function call(current: World, command: Command): Promise<object> {
  const [method, first, second] = command;
  if (method === "openEngine") engine = new Engine(first as string, second as EngineOptions);
  if (method === "openWorld") world = new World(engine, first as WorldOptions);
  if (method === "load") engine.load(first as string, second === undefined ? undefined : base64Decode(second as string));
  if (method === "origin") return { origin: location.origin };
  if (method === "closeEngine") engine.close();
  if (method !== "call") return callWorld(current, command);
  try {
    return { response: await callEngine(first as string, second) };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return { error: { code: error.code, message: error.message, field: error.field } };
  }
}

export async function answerLine(line: string): Promise<string | undefined> {
  if (!world) {
    const [address, options] = JSON.parse(line) as [string | null, WorldOptions];
    world = address === null ? new World() : new World(address || new Engine(), options);
    return undefined;
  }
  let reply = {};
  try {
    for (const command of JSON.parse(line) as Command[]) reply = await call(world, command);
  } catch (error) {
    reply = { raised: String(error) };
  }
  return JSON.stringify(reply);
}
