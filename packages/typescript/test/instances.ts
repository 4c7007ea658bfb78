// What becomes of an engine's WebAssembly instance when it traps, or is dropped. Run it with --expose-gc.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Engine, World, type Answer } from "leadshot";
import { Outcome, type DeepPartial, type InterceptRequest } from "leadshot/v1";

const [INVALID_ARGUMENT, NOT_FOUND, INTERNAL] = [3, 5, 13];
const WALL = new TextEncoder().encode("v 20 -9 -9\nv 20 9 -9\nv 20 0 9\nf 1 2 3\n");
const projectile = { speed: 100 };
const atPost = { target: { position: { x: 40 } }, projectile };
const behindPost = { target: { position: { x: -40 } }, projectile };
const atRunner = { target: { radius: 0.5, history: { up: { y: 1 }, track: "runner" } }, projectile };

/** The export whose next call traps. */
let doomed: string | undefined;
const memories: WeakRef<object>[] = [];

const { Instance } = WebAssembly;
class TrappingInstance {
  readonly exports: Record<string, unknown>;

  constructor(module: WebAssembly.Module) {
    const { exports } = new Instance(module);
    memories.push(new WeakRef(exports.memory));
    this.exports = { ...exports };
    for (const name of ["leadshot_call", "leadshot_load"]) {
      this.exports[name] = (...values: number[]) => {
        if (doomed !== name) return (exports[name] as (...values: number[]) => number)(...values);
        doomed = undefined;
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }
  }
}
Object.assign(WebAssembly, { Instance: TrappingInstance });

function answer(world: World, request: DeepPartial<InterceptRequest>): Answer | undefined {
  world.ask("gun", request);
  return world.tick(0).at(0);
}

await test("a trap fails one call, and a fresh instance has the same files and ceilings", async () => {
  const engine = new Engine(undefined, { ceilings: { max_path_points: 50 } });
  engine.load("yard.obj", WALL);
  const before = memories.length;
  doomed = "leadshot_call";
  await assert.rejects(engine.intercept(atPost), { code: INTERNAL, message: /worlds are lost/ });
  assert.equal((await engine.intercept({ ...atPost, surroundings: { level: "yard" } })).blockedBy, "yard");
  await assert.rejects(engine.intercept({ ...atPost, pathPoints: 51 }), { code: INVALID_ARGUMENT, field: "path_points" });
  assert.equal(memories.length, before + 1);
});

await test("a file whose loading traps is not kept", async () => {
  const engine = new Engine();
  doomed = "leadshot_load";
  assert.throws(() => {
    engine.load("yard.obj", WALL);
  }, { code: INTERNAL, message: /yard\.obj.*worlds are lost/ });
  await assert.rejects(engine.intercept({ ...atPost, surroundings: { level: "yard" } }), { code: NOT_FOUND });
});

await test("after a trap, each world fails one tick and then has its level, obstacles and tracks", () => {
  const engine = new Engine();
  engine.load("yard.obj", WALL);
  const [trapped, bystander] = [new World(engine, { level: "yard" }), new World(engine, { level: "yard" })];
  for (const world of [trapped, bystander]) {
    world.putObstacle({ id: "rock", sphere: { center: { x: -20 }, radius: 1 } });
    for (let time = -2; time <= 0; time++) world.observe({ track: "runner", time, position: { x: 40, y: 30, z: 5 * time } });
  }
  const play = (world: World) => [atPost, behindPost, atRunner].map((request) => answer(world, request)?.response);
  const expected = play(trapped);
  assert.deepEqual(expected.map((response) => response?.blockedBy), ["yard", "rock", ""]);
  assert.equal(expected.at(2)?.outcome, Outcome.OUTCOME_HIT);
  assert.deepEqual(play(bystander), expected);

  doomed = "leadshot_call";
  assert.equal(answer(trapped, atPost)?.error?.code, INTERNAL);
  assert.deepEqual(trapped.errors.map((error) => error.code), [INTERNAL]);
  assert.equal(answer(bystander, atPost)?.error?.code, NOT_FOUND);
  for (const world of [trapped, bystander]) {
    const [post, behind, runner] = play(world);
    assert.deepEqual([post?.blockedBy, behind?.blockedBy, runner?.outcome], ["yard", "rock", Outcome.OUTCOME_HIT]);
    assert.deepEqual(world.errors, []);
  }
});

await test("an engine that only a world holds lasts as long as it", async () => {
  const worlds = [new World(new Engine())];
  const memory = memories.at(-1);
  async function isAlive(): Promise<boolean> {
    // A WeakRef holds its target until the turn ends.
    await nextTurn();
    (globalThis as unknown as { gc: () => void }).gc();
    return memory?.deref() !== undefined;
  }
  assert.ok(await isAlive());
  assert.deepEqual(worlds.map((world) => answer(world, atPost)?.response?.outcome), [Outcome.OUTCOME_HIT]);
  worlds.length = 0;
  assert.ok(!(await isAlive()));
});
