import loadJolt from "jolt-physics";
import { RADIUS, record, type Engine, type Flight, type Floor } from "../engine.js";
import { scaled, type Vec } from "../vec.js";

const Jolt = await loadJolt();

const LAYER = 0;

/** One collision layer, in which everything collides. */
function createWorld(): InstanceType<typeof Jolt.JoltInterface> {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

function addFloor(bodies: InstanceType<typeof Jolt.BodyInterface>, floor: Floor): void {
  const settings = new Jolt.BodyCreationSettings(
    new Jolt.BoxShape(new Jolt.Vec3(200, 5, 200)),
    new Jolt.RVec3(0, -5, 0),
    new Jolt.Quat(0, 0, 0, 1),
    Jolt.EMotionType_Static,
    LAYER,
  );
  settings.mRestitution = floor.restitution;
  settings.mFriction = floor.friction;
  bodies.CreateAndAddBody(settings, Jolt.EActivation_DontActivate);
}

function read(vector: InstanceType<typeof Jolt.Vec3 | typeof Jolt.RVec3>): Vec {
  return { x: vector.GetX(), y: vector.GetY(), z: vector.GetZ() };
}

function fly(flight: Flight): Vec[] {
  const { position, velocity, gravity, floor, push } = flight;
  const world = createWorld();
  const system = world.GetPhysicsSystem();
  system.SetGravity(new Jolt.Vec3(gravity.x, gravity.y, gravity.z));

  const settings = new Jolt.BodyCreationSettings(
    new Jolt.SphereShape(flight.radius ?? RADIUS),
    new Jolt.RVec3(position.x, position.y, position.z),
    new Jolt.Quat(0, 0, 0, 1),
    Jolt.EMotionType_Dynamic,
    LAYER,
  );
  settings.mLinearVelocity = new Jolt.Vec3(velocity.x, velocity.y, velocity.z);
  if (flight.damping !== undefined) settings.mLinearDamping = flight.damping;
  if (flight.maxSpeed !== undefined) settings.mMaxLinearVelocity = flight.maxSpeed;
  if (floor) {
    addFloor(system.GetBodyInterface(), floor);
    settings.mRestitution = floor.restitution;
    settings.mFriction = floor.friction;
    if (floor.swept) settings.mMotionQuality = Jolt.EMotionQuality_LinearCast;
  }
  const body = system.GetBodyInterface().CreateBody(settings);
  system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);

  const mass = 1 / body.GetMotionProperties().GetInverseMass();
  const force = new Jolt.Vec3();
  const step = (time: number): void => {
    if (push) {
      const state = { position: read(body.GetPosition()), velocity: read(body.GetLinearVelocity()) };
      const { x, y, z } = scaled(push(state, time), mass);
      force.Set(x, y, z);
      body.AddForce(force);
    }
    world.Step(flight.tick, flight.substeps ?? 1);
  };
  const path = record(flight, step, () => read(body.GetPosition()));
  Jolt.destroy(world);
  return path;
}

export const jolt: Engine = {
  name: "Jolt",
  dimensions: 3,
  stepping: { engine: "PHYSICS_ENGINE_JOLT", tick: 1 / 60 },
  defaultDamping: 0.05,
  hasSubsteps: true,
  cap: { default: 500 },
  contacts: {
    balls: [
      { swept: false, friction: 0, maxError: { metres: 0.025 } },
      { swept: true, friction: 0, maxError: { metres: 0.01 } },
      { swept: false, friction: 0.5, maxError: { metres: 0, ticks: 0.5 } },
    ],
    rubsOnRebound: true,
    takesDiscrete: true,
  },
  takesPush: true,
  fly: (flights) => Promise.resolve(flights.map(fly)),
};
