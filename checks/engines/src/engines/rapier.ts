import RAPIER from "@dimforge/rapier3d-compat";
import OLD_RAPIER from "rapier-0.18";
import { RADIUS, record, type Engine, type Flight } from "../engine.js";
import { scaled, type Vec } from "../vec.js";

await RAPIER.init();
await OLD_RAPIER.init();

/** In length units a second. The npm package can change the unit, but not this. */
const CAP = 400;

function fly(library: typeof RAPIER, flight: Flight): Vec[] {
  const { position, velocity, floor, push } = flight;
  const world = new library.World(flight.gravity);
  world.timestep = flight.tick;
  if (flight.substeps !== undefined) world.numSolverIterations = flight.substeps;
  if (flight.maxSpeed !== undefined) world.lengthUnit = flight.maxSpeed / CAP;

  const body = world.createRigidBody(
    library.RigidBodyDesc.dynamic()
      .setTranslation(position.x, position.y, position.z)
      .setLinvel(velocity.x, velocity.y, velocity.z),
  );
  if (flight.damping !== undefined) body.setLinearDamping(flight.damping);
  const ball = world.createCollider(library.ColliderDesc.ball(flight.radius ?? RADIUS), body);
  if (floor) {
    const ground = world.createCollider(library.ColliderDesc.cuboid(200, 5, 200).setTranslation(0, -5, 0));
    for (const collider of [ball, ground]) {
      collider.setRestitution(floor.restitution);
      collider.setFriction(floor.friction);
    }
    body.enableCcd(floor.swept);
  }

  const step = (time: number): void => {
    if (push) {
      // Rapier keeps a force until it is reset.
      body.resetForces(true);
      body.addForce(scaled(push({ position: body.translation(), velocity: body.linvel() }, time), body.mass()), true);
    }
    world.step();
  };
  const path = record(flight, step, () => body.translation());
  world.free();
  return path;
}

export const rapier: Engine = {
  name: "Rapier",
  dimensions: 3,
  stepping: { engine: "PHYSICS_ENGINE_RAPIER", tick: 1 / 60 },
  defaultDamping: 0,
  hasSubsteps: true,
  cap: { default: CAP },
  contacts: {
    balls: [
      { swept: false, friction: 0, maxError: { metres: 0.012 } },
      { swept: true, friction: 0, maxError: { metres: 0.012 } },
      { swept: false, friction: 0.5, maxError: { metres: 0, ticks: 0.75 } },
    ],
    rubsOnRebound: false,
  },
  takesPush: true,
  fly: (flights) => Promise.resolve(flights.map((flight) => fly(RAPIER, flight))),
};

// The two versions' types differ, but not in what `fly` uses.
const oldLibrary = OLD_RAPIER as unknown as typeof RAPIER;

/** The last version that damps before its last substep's move. With one substep, that is Box2D 2.4's rule. */
export const oldRapier: Engine = {
  name: "Rapier 0.28, one solver iteration",
  dimensions: 3,
  stepping: { engine: "PHYSICS_ENGINE_BOX2D_V2", tick: 1 / 60 },
  defaultDamping: 0,
  hasSubsteps: false,
  fly: (flights) => Promise.resolve(flights.map((flight) => fly(oldLibrary, { ...flight, substeps: 1 }))),
};
