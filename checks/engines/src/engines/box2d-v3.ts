import loadBox2D from "box2d3-wasm";
import { RADIUS, record, type Engine, type Flight } from "../engine.js";
import type { Vec } from "../vec.js";

const b2 = await loadBox2D();

/** Box2D takes the count at every step. This is the one that its manual suggests. */
const USUAL_SUBSTEPS = 4;

function fly(flight: Flight): Vec[] {
  const { position, velocity, gravity } = flight;
  const settings = b2.b2DefaultWorldDef();
  settings.gravity = new b2.b2Vec2(gravity.x, gravity.y);
  if (flight.maxSpeed !== undefined) settings.maximumLinearSpeed = flight.maxSpeed;
  const world = b2.b2CreateWorld(settings);

  const definition = b2.b2DefaultBodyDef();
  definition.type = b2.b2BodyType.b2_dynamicBody;
  definition.position = new b2.b2Vec2(position.x, position.y);
  definition.linearVelocity = new b2.b2Vec2(velocity.x, velocity.y);
  if (flight.damping !== undefined) definition.linearDamping = flight.damping;
  const body = b2.b2CreateBody(world, definition);
  const circle = new b2.b2Circle();
  circle.center = new b2.b2Vec2(0, 0);
  circle.radius = RADIUS;
  b2.b2CreateCircleShape(body, b2.b2DefaultShapeDef(), circle);

  const step = (): void => {
    b2.b2World_Step(world, flight.tick, flight.substeps ?? USUAL_SUBSTEPS);
  };
  const path = record(flight, step, () => b2.b2Body_GetPosition(body));
  b2.b2DestroyWorld(world);
  return path;
}

export const box2dV3: Engine = {
  name: "Box2D 3",
  dimensions: 2,
  stepping: { engine: "PHYSICS_ENGINE_BOX2D_V3", tick: 1 / 60 },
  defaultDamping: 0,
  hasSubsteps: true,
  cap: { default: 400 },
  fly: (flights) => Promise.resolve(flights.map(fly)),
};
