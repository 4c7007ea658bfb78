// Requests to start from, in metres with y up unless they say otherwise.

/** @import { Hitbox, InterceptRequest, Obstacle, Vec3 } from "./messages.js" */

const gravity = { y: -9.81 };
const up = { y: 1 };
const ground = { id: "ground", halfSpace: { normal: up } };

/**
 * A box that stands on the ground.
 * @type {(id: string, foot: Vec3, halfExtents: Vec3) => Obstacle}
 */
const block = (id, { x, z }, halfExtents) => ({ id, cuboid: { center: { x, y: halfExtents.y, z }, halfExtents } });

/** 1.8 tall, about a centre that is 0.9 above the ground. @type {Hitbox[]} */
const soldier = [
  { id: "body", capsule: { start: { y: -0.6 }, end: { y: 0.3 }, radius: 0.3 } },
  { id: "head", sphere: { center: { y: 0.75 }, radius: 0.15 }, value: 3 },
];

/** Rolling ground with a ridge across it, as 21 columns by 11 rows of heights. */
const hills = Array.from({ length: 21 * 11 }, (_, index) => {
  const [column, row] = [index % 21, Math.floor(index / 21)];
  const ridge = 13 * Math.exp(-(((column - 8.5 - row / 3) / 2.2) ** 2));
  return Number((ridge * (1 - 0.25 * Math.cos(row)) + 0.8 * Math.sin(0.9 * column) * Math.cos(0.7 * row)).toFixed(1));
});

/** @type {InterceptRequest} */
export const FIRST_REQUEST = {
  shooter: { position: { y: 1.5, z: 4 } },
  target: { position: { x: 25, y: 0.6, z: 6 }, velocity: { x: 7, z: -6.5 }, radius: 0.6, walker: { up, gravity } },
  projectile: { speed: 24.5, gravity, radius: 0.1 },
  surroundings: {
    obstacles: [
      ground,
      block("wall", { x: 38, z: -2.5 }, { x: 9, y: 0.8, z: 0.5 }),
      block("crate", { x: 11, z: -5 }, { x: 1.2, y: 1.2, z: 1.2 }),
    ],
  },
};

/** @type {{name: string, request: InterceptRequest}[]} */
export const PRESETS = [
  { name: "Runner at a wall", request: FIRST_REQUEST },
  {
    name: "Tower-defence mortar",
    request: {
      shooter: { position: { y: 1 } },
      target: {
        position: { x: 46, y: 0.6, z: -9 },
        radius: 0.6,
        route: { waypoints: [{ x: 36, y: 0.6, z: -9 }, { x: 36, y: 0.6, z: 8 }, { x: 10, y: 0.6, z: 8 }], speed: 5 },
      },
      projectile: { speed: 21.5, gravity, radius: 0.2 },
      surroundings: { obstacles: [ground, block("rampart", { x: 26, z: -2 }, { x: 1, y: 5, z: 6 })] },
    },
  },
  {
    name: "Tank turret",
    request: {
      shooter: {
        position: { y: 2.4 },
        barrelLength: 4,
        turret: { forward: { x: 1 }, up, yaw: -25, yawRate: 40, pitchRate: 12, minYaw: -50, maxYaw: 50, minPitch: -8, maxPitch: 20 },
      },
      target: { position: { x: 170, y: 2, z: 20 }, velocity: { x: -4, z: -15 }, radius: 2 },
      projectile: { speed: 90, gravity, radius: 0.1 },
      surroundings: { obstacles: [ground, block("barn", { x: 115, z: 16 }, { x: 9, y: 6, z: 6 })] },
    },
  },
  {
    name: "Space shooter",
    request: {
      shooter: { position: {}, velocity: { x: 55, z: 40 } },
      target: {
        position: { x: 430, y: 20, z: 90 },
        velocity: { x: 90, y: 50, z: -80 },
        acceleration: { x: -75, y: -20, z: -10 },
        radius: 8,
      },
      projectile: { speed: 170, inheritVelocity: 1, lifetime: 5 },
      surroundings: {
        obstacles: [
          { id: "asteroid", sphere: { center: { x: 230, y: -25, z: 50 }, radius: 34 } },
          {
            id: "freighter",
            capsule: { start: { x: 20, y: 75, z: -125 }, end: { x: 80, y: 85, z: -120 }, radius: 11 },
            velocity: { x: 36, y: 6, z: 3 },
          },
        ],
      },
    },
  },
  {
    name: "Archer",
    request: {
      shooter: { position: { y: 1.6 }, delay: 0.3 },
      target: { position: { x: 62, y: 1, z: 9 }, velocity: { x: -2, z: -7 }, radius: 0.6 },
      projectile: { speed: 32, gravity, linearDrag: 0.18, wind: { z: 12 }, radius: 0.02 },
      surroundings: {
        obstacles: [ground, { id: "oak", capsule: { start: { x: 36, z: 5 }, end: { x: 36, y: 11, z: 5 }, radius: 1 } }],
      },
    },
  },
  {
    name: "Rocket at the feet",
    request: {
      shooter: { position: { y: 1.5 } },
      target: { position: { x: 11, y: 0.9, z: 1.5 }, velocity: { x: 3, z: -5 }, radius: 0.4, walker: { up, gravity, height: 1.8 } },
      projectile: { speed: 22, radius: 0.1, splash: { radius: 2.5, preferSurface: true } },
      minRange: 3,
      surroundings: {
        obstacles: [
          ground,
          { id: "teammate", capsule: { start: { x: 6, y: 0.4, z: 2 }, end: { x: 6, y: 1.4, z: 2 }, radius: 0.4 }, friendly: true },
        ],
      },
    },
  },
  {
    name: "Head above cover",
    request: {
      shooter: { position: { y: 1.5 } },
      target: { position: { x: 8, y: 0.9, z: 0.6 }, velocity: { x: 2, z: -4 }, hitboxes: soldier },
      projectile: { speed: 35, gravity },
      surroundings: { obstacles: [ground, block("crate", { x: 6.5 }, { x: 0.5, y: 0.78, z: 1.2 })] },
    },
  },
  {
    name: "Bank shot",
    request: {
      shooter: { position: { y: 1.5, z: 3 } },
      target: { position: { x: 20, y: 1, z: 4 }, velocity: { x: 1.5, z: -1 }, radius: 0.5 },
      projectile: { speed: 26, gravity, radius: 0.1, lifetime: 3, bounce: { count: 1, restitution: 0.8 } },
      surroundings: {
        obstacles: [
          ground,
          block("pillar", { x: 11, z: 3.5 }, { x: 1, y: 2.5, z: 2.5 }),
          block("wall", { x: 11, z: -3.5 }, { x: 9, y: 2, z: 0.3 }),
        ],
      },
    },
  },
  {
    name: "Missile",
    request: {
      shooter: { position: { y: 3 }, turret: { forward: { x: 1 }, up, pitch: 60, minPitch: 60, maxPitch: 90, minYaw: -10, maxYaw: 10 } },
      target: { position: { x: 420, y: 110, z: 110 }, velocity: { x: -20, z: -55 }, radius: 5 },
      projectile: { speed: 110, lifetime: 12, homing: { turnRate: 45, delay: 1 } },
      surroundings: { obstacles: [ground] },
    },
  },
  {
    name: "Bomber",
    request: {
      shooter: { position: { y: 90 }, velocity: { x: 55 }, maxWait: 10 },
      target: { position: { x: 380, y: 2, z: 42 }, velocity: { x: 4, z: -5.6 }, radius: 4 },
      projectile: { speed: 0, gravity, inheritVelocity: 1, radius: 0.3 },
      surroundings: { obstacles: [ground] },
    },
  },
  {
    name: "Over a ridge",
    request: {
      shooter: { position: { x: 18, y: 2.5, z: 3 } },
      target: { position: { x: 84, y: 1.5, z: -10 }, velocity: { x: -2, z: 2.5 }, radius: 1, walker: { up, gravity } },
      projectile: { speed: 26, gravity, radius: 0.15 },
      surroundings: {
        obstacles: [
          { id: "hills", heightfield: { origin: { z: -25 }, columnStep: { x: 5 }, rowStep: { z: 5 }, up, columns: 21, heights: hills } },
        ],
      },
    },
  },
  {
    name: "2D platformer",
    // In pixels, with y down.
    request: {
      shooter: { position: { x: 120, y: 570 } },
      target: { position: { x: 820, y: 364 }, velocity: { x: -70 }, radius: 16 },
      projectile: { speed: 1000, gravity: { y: 980 }, radius: 4 },
      planeNormal: { z: 1 },
      surroundings: {
        obstacles: [
          { id: "floor", halfSpace: { point: { y: 600 }, normal: { y: -1 } } },
          { id: "ledge", cuboid: { center: { x: 740, y: 392 }, halfExtents: { x: 140, y: 12, z: 10 } } },
          { id: "crate", cuboid: { center: { x: 420, y: 560 }, halfExtents: { x: 40, y: 40, z: 10 } } },
        ],
      },
    },
  },
];
