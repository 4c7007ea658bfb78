// A game loop that asks for one batch of shots a tick. It fails if one of them misses.

import { setTimeout as sleep } from "node:timers/promises";
import { status } from "@grpc/grpc-js";
import {
  InterceptBatchRequest,
  Outcome,
  type InterceptBatchResponse,
  type InterceptResult,
} from "../gen/grpc/leadshot/v1/aim.js";
import { call, openClient } from "./service.js";
import { after, BOULDER, GUN, hits, linearLead, TARGETS, ZERO, type Target } from "./world.js";

const TICK = 1 / 30;
const TICKS = 21;

const now = (): number => performance.now() / 1000;

function batch(targets: Target[], delay: number): InterceptBatchRequest {
  return InterceptBatchRequest.fromPartial({
    surroundings: { obstacles: [{ id: "boulder", sphere: BOULDER }] },
    requests: targets.map((target) => ({ shooter: { delay }, target, projectile: GUN })),
  });
}

/** Fires or holds fire, and says what came of it. */
function act(result: InterceptResult | undefined, target: Target): string {
  if (!result?.response?.shot) throw new Error(`leadshot refused a request: ${result?.error?.message ?? "no result"}`);
  const { outcome, shot, blockedBy } = result.response;
  switch (outcome) {
    case Outcome.OUTCOME_HIT: {
      const { launchTime: delay, launchPosition: position = ZERO, launchVelocity: velocity = ZERO } = shot;
      return hits({ delay, position, velocity }, target) ? "hit" : "miss";
    }
    case Outcome.OUTCOME_BLOCKED:
      return `blocked by ${blockedBy}`;
    case Outcome.OUTCOME_UNREACHABLE:
    case Outcome.OUTCOME_EXPIRED:
      return "out of reach";
    case Outcome.OUTCOME_OUT_OF_TRAVERSE:
      return "out of traverse";
    default: // ITERATION_LIMIT, or an outcome newer than these stubs.
      return "undecided";
  }
}

function fallBack(target: Target): string {
  return hits(linearLead(target), target) ? "fallback hit" : "fallback miss";
}

const client = openClient();
const events: string[] = [];
let roundTrip = 0;
let launchTime = 0;
for (let tick = 0; tick < TICKS; tick++) {
  const started = now();
  // Nothing is in sight on the first tick.
  const targets = tick === 0 ? [] : TARGETS.map((target) => after(target, tick * TICK));
  const request = batch(targets, roundTrip);
  const answer = await call<InterceptBatchResponse>((...rest) => client.interceptBatch(request, ...rest));
  if (answer instanceof Error) {
    console.error(`tick ${tick}: ${status[answer.code]}`);
    events.push(...targets.map(fallBack));
  } else {
    roundTrip = now() - started;
    launchTime = answer.results[0]?.response?.shot?.launchTime ?? 0;
    events.push(...targets.map((target, index) => act(answer.results[index], target)));
  }
  await sleep(Math.max(0, started + TICK - now()) * 1000);
}
client.close();

for (const event of new Set(events.sort())) {
  console.log(`${event}: ${events.filter((other) => other === event).length}`);
}
console.log(`last launch time: ${Math.round(launchTime * 1e6)} us`);
process.exitCode = events.includes("miss") ? 1 : 0;
