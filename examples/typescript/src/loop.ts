// A game loop that fires round after round at four targets. It fails if a solved shot misses.

import { setTimeout as sleep } from "node:timers/promises";
import { World } from "leadshot";
import { Outcome, type InterceptResponse } from "leadshot/v1";
import { after, BOULDER, GUN, hits, linearLead, TARGETS, ZERO, type Target } from "./game.js";
import { ADDRESS, DEADLINE_MS } from "./settings.js";

const TICK = 1 / 60;
const ROUNDS = 20;

/** Fires or holds fire, and says what came of it. */
function act({ outcome, shot, blockedBy }: InterceptResponse, target: Target): string {
  switch (outcome) {
    case Outcome.OUTCOME_HIT: {
      const { launchTime: delay = 0, launchPosition: position = ZERO, launchVelocity: velocity = ZERO } = shot ?? {};
      return hits({ delay, position, velocity }, target) ? "hit" : "miss";
    }
    case Outcome.OUTCOME_BLOCKED:
      return `blocked by ${blockedBy}`;
    case Outcome.OUTCOME_UNREACHABLE:
    case Outcome.OUTCOME_EXPIRED:
      return "out of reach";
    case Outcome.OUTCOME_OUT_OF_TRAVERSE:
      return "out of traverse";
    default: // ITERATION_LIMIT, or an outcome newer than this game.
      return "undecided";
  }
}

function fallBack(target: Target): string {
  return hits(linearLead(target), target) ? "fallback hit" : "fallback miss";
}

const world = new World(ADDRESS, { timeout: DEADLINE_MS / 1000 });
world.putObstacle({ id: "boulder", sphere: BOULDER });
const events: string[] = [];
let asked = 0;
let launchTime = 0;
for (let now = 0; events.length < ROUNDS * TARGETS.size; now += TICK) {
  if (events.length === asked) {
    for (const [name, target] of TARGETS) world.ask(name, { target: after(target, now), projectile: GUN });
    asked += TARGETS.size;
  }
  for (const { key, time, response, error } of world.tick(now)) {
    const target = TARGETS.get(key);
    if (!target) continue;
    events.push(response ? act(response, after(target, time)) : fallBack(after(target, now)));
    if (error) console.error(`${key}: ${error.message}`);
    launchTime = response?.shot?.launchTime ?? launchTime;
  }
  await sleep(TICK * 1000);
}
world.close();

for (const event of new Set(events.sort())) {
  console.log(`${event}: ${events.filter((other) => other === event).length}`);
}
console.log(`last launch time: ${Math.round(launchTime * 1e6)} us`);
process.exitCode = events.includes("miss") ? 1 : 0;
