import { readFileSync } from "node:fs";
import loadBox2D from "box2d-wasm";
import { RADIUS, record, type Engine, type Flight } from "../engine.js";
import type { Vec } from "../vec.js";

// Left to itself, the package passes a file path to `fetch`, which Node refuses.
const wasm = readFileSync(new URL(import.meta.resolve("box2d-wasm/dist/umd/Box2D.simd.wasm")));
const b2 = await loadBox2D({ wasmBinary: new Uint8Array(wasm).buffer });

function fly(flight: Flight): Vec[] {
  const { position, velocity, gravity } = flight;
  const world = new b2.b2World(new b2.b2Vec2(gravity.x, gravity.y));

  const definition = new b2.b2BodyDef();
  definition.type = b2.b2_dynamicBody;
  definition.position.Set(position.x, position.y);
  definition.linearVelocity.Set(velocity.x, velocity.y);
  if (flight.damping !== undefined) definition.linearDamping = flight.damping;
  const body = world.CreateBody(definition);
  const circle = new b2.b2CircleShape();
  circle.m_radius = RADIUS;
  body.CreateFixture(circle, 1);

  const step = (): void => {
    world.Step(flight.tick, 8, 3);
  };
  const path = record(flight, step, () => body.GetPosition());
  b2.destroy(world);
  return path;
}

export const box2dV2: Engine = {
  name: "Box2D 2.4",
  dimensions: 2,
  stepping: { engine: "PHYSICS_ENGINE_BOX2D_V2", tick: 1 / 60 },
  defaultDamping: 0,
  hasSubsteps: false,
  // 2 units a step, set when it is compiled.
  cap: { default: 120, fixed: true },
  fly: (flights) => Promise.resolve(flights.map(fly)),
};
