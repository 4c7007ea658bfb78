// npm's PhysX is built for browsers only, so it flies in headless Chromium.

import type loadPhysX from "physx-js-webidl";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { findProgram, type Engine, type Flight } from "../engine.js";
import type { Vec } from "../vec.js";

const BROWSER = findProgram("chromium");
const PACKAGE = import.meta.resolve("physx-js-webidl");

/** Runs in the page, and so can use nothing else from this file. */
async function flyInPage({ flights, script }: { flights: Flight[]; script: string }): Promise<Vec[][]> {
  const px = await ((await import(script)) as { default: typeof loadPhysX }).default();
  const vector = ({ x, y, z }: Vec) => new px.PxVec3(x, y, z);
  const version = px.PHYSICS_VERSION;
  const scale = new px.PxTolerancesScale();
  const foundation = px.CreateFoundation(
    version,
    new px.PxDefaultAllocator(),
    new px.PxDefaultErrorCallback(),
  );
  const physics = px.CreatePhysics(version, foundation, scale);

  return flights.map((flight) => {
    const settings = new px.PxSceneDesc(scale);
    settings.gravity = vector(flight.gravity);
    settings.cpuDispatcher = px.DefaultCpuDispatcherCreate(0);
    settings.filterShader = px.DefaultFilterShader();
    const scene = physics.createScene(settings);

    const body = physics.createRigidDynamic(
      new px.PxTransform(vector(flight.position), new px.PxQuat(0, 0, 0, 1)),
    );
    body.attachShape(
      physics.createShape(new px.PxSphereGeometry(0.1), physics.createMaterial(0.5, 0.5, 0.5)),
    );
    body.setLinearVelocity(vector(flight.velocity));
    if (flight.damping !== undefined) body.setLinearDamping(flight.damping);
    if (flight.maxSpeed !== undefined) body.setMaxLinearVelocity(flight.maxSpeed);
    scene.addActor(body);

    const path = [flight.position];
    while (path.length <= flight.ticks) {
      scene.simulate(flight.tick);
      scene.fetchResults(true);
      const { x, y, z } = body.getGlobalPose().p;
      path.push({ x, y, z });
    }
    return path;
  });
}

async function fly(flights: Flight[]): Promise<Vec[][]> {
  const browser = await chromium.launch({ executablePath: BROWSER });
  try {
    const page = await browser.newPage();
    // Every request is answered from the package's folder, so no server is needed.
    await page.route("**", (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname === "/") return route.fulfill({ contentType: "text/html", body: "" });
      return route.fulfill({ path: fileURLToPath(new URL(`.${pathname}`, PACKAGE)) });
    });
    await page.goto("http://localhost/");
    return await page.evaluate(flyInPage, { flights, script: "/physx-js-webidl.mjs" });
  } finally {
    await browser.close();
  }
}

export const physx: Engine = {
  name: "PhysX",
  dimensions: 3,
  // Unity's tick.
  stepping: { engine: "PHYSICS_ENGINE_PHYSX", tick: 1 / 50 },
  defaultDamping: 0,
  hasSubsteps: false,
  cap: {},
  unavailable: BROWSER ? undefined : "chromium is not on PATH",
  fly,
};
