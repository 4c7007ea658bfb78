// Uses the playground of a real server as a person would.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { Driver } from "./driver.js";
import { PAGE_OPTIONS, findProgram, launchBrowser, settled, startServer } from "./harness.js";

const BALL_PRESETS = ["Runner at a wall", "Tower-defence mortar", "Tank turret", "Space shooter", "Archer"];
const BODY_PRESETS = ["Rocket at the feet", "Head above cover"];
/** Sides of 3, 4 and 5: the shot is along (0.8, 0, 0.6) and takes 2.5 s. */
const CROSSING = { target: { position: { x: 100 }, velocity: { z: 30 } }, projectile: { speed: 50 } };

let browser, server;
before(async () => {
  server = await startServer();
  browser = await launchBrowser();
});
after(() => Promise.all([browser?.close(), server?.stop()]));

/**
 * Runs `steps` on a new page. A request to another origin fails the test, and so does an error on
 * the console, but for the browser's own line about a failed call where it matches `failedCalls`.
 */
async function visit(steps, { origin = server.origin, failedCalls, ...options } = {}) {
  const page = await browser.newPage({ ...PAGE_OPTIONS, permissions: ["clipboard-read", "clipboard-write"], ...options });
  const faults = [];
  page.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !failedCalls?.test(message.text())) faults.push(message.text());
  });
  try {
    await page.goto(origin);
    await settled(page);
    await steps(new Driver(page), page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

const scenario = (name, steps, options) => test(name, { timeout: 60_000, skip: options?.skip }, () => visit(steps, options));

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** @type {(actual: {x: number, y: number}, expected: {x: number, y: number}) => void} */
function assertSamePixel(actual, expected) {
  assertNear(actual.x, expected.x, 0.5);
  assertNear(actual.y, expected.y, 0.5);
}

/** How many pixels the impact is outside the reach at the end of the playback. */
async function gapToReach(user, view) {
  const reach = await user.circle(`#${view} .reach.front`);
  const target = await user.circle(`#${view} .target-now`);
  return Math.hypot(target.x - reach.x, target.y - reach.y) - reach.radius;
}

/** Runs a copied command, and checks its answer against the page's. */
async function assertSameAnswer(user, command, env) {
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, ...env } });
  const answer = JSON.parse(stdout);
  assert.equal(answer.outcome, `OUTCOME_${(await user.outcome()).toUpperCase()}`);
  const { x = 0, y = 0, z = 0 } = answer.shot.direction;
  (await user.figure("Direction")).forEach((part, axis) => assertNear(part, [x, y, z][axis], 1e-4));
  assertNear((await user.figure("Flight time"))[0], answer.shot.flightTime, 1e-3);
  return answer;
}

const blockedBy = (id) => ({ ...CROSSING, surroundings: { obstacles: [{ id, sphere: { center: { x: 40, z: 30 }, radius: 8 } }] } });

scenario("each preset with a ball for a target hits, and its reach meets the target in both views", async (user, page) => {
  assert.deepEqual(await page.locator("#presets button").allTextContents(), [...BALL_PRESETS, ...BODY_PRESETS]);
  for (const preset of BALL_PRESETS) {
    await user.click(preset);
    assert.equal(await user.outcome(), "Hit", preset);
    for (const view of ["top", "side"]) assertNear(await gapToReach(user, view), 0, 0.5);
  }
});

scenario("the runner's path bends at the wall, and both arcs are drawn", async (user, page) => {
  const { target, surroundings } = await user.request();
  const { center, halfExtents } = surroundings.obstacles.find(({ id }) => id === "wall").cuboid;
  assertNear((await user.figure("Impact point"))[2], center.z + halfExtents.z + target.radius, 0.01);
  const path = (await page.getAttribute("#top .target-path", "points")).split(" ").map((point) => Number(point.split(",")[1]));
  assert.ok(path[0] - path[10] > 5, "it starts toward the wall");
  assertNear(path.at(-10), path.at(-1), 0.2);
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  assert.ok((await top("#side .shot.other")) < (await top("#side .shot.hit")) - 100);
});

scenario("dragging the target changes the aim", async (user) => {
  await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50 } });
  assert.deepEqual(await user.figure("Direction"), [1, 0, 0]);
  const start = await user.place("top", "target");
  await user.drag("top", "target", -200, 90);
  await user.drag("side", "target", 0, -60);
  const end = await user.place("top", "target");
  assertNear(end.x, start.x - 200, 1);
  assertNear(end.y, start.y + 90, 1);
  const { x, y, z } = (await user.request()).target.position;
  assert.ok(x < 90 && y > 5 && z > 5);
  (await user.figure("Direction")).forEach((part, axis) => assertNear(part, [x, y, z][axis] / Math.hypot(x, y, z), 1e-4));
});

scenario("the shooter, the velocity and a waypoint are dragged too", async (user) => {
  await user.paste(CROSSING);
  await user.drag("side", "shooter", 0, -50);
  assert.ok((await user.figure("Direction"))[1] < -0.05);
  await user.drag("top", "target's velocity", -40, 0);
  assert.ok((await user.figure("Impact point"))[0] < 90);
  await user.click("Tower-defence mortar");
  const [before] = await user.figure("Impact point");
  await user.drag("top", "waypoint 2", -60, 0);
  assert.ok((await user.figure("Impact point"))[0] < before - 1);
});

scenario("a wall is added, moved, stretched and deleted", async (user, page) => {
  await user.paste({ target: { position: { x: 100 } }, projectile: { speed: 50 } });
  await user.click("Add a wall");
  assert.equal(await user.outcome(), "Blocked");
  await user.drag("top", "obstacle 1", 0, 90);
  assert.equal(await user.outcome(), "Hit");
  await user.drag("top", "corner of obstacle 1", 0, -90);
  assert.equal(await user.outcome(), "Blocked");
  await user.drag("top", "obstacle 1", 10, 0);
  await page.keyboard.press("Delete");
  await settled(page);
  assert.equal(await user.outcome(), "Hit");
});

scenario("arrow keys move a handle, which keeps the focus", async (user, page) => {
  await user.paste(CROSSING);
  await page.focus('#side [data-handle="target"]');
  const start = await user.place("side", "target");
  for (let presses = 0; presses < 3; presses += 1) await page.keyboard.press("ArrowUp");
  await settled(page);
  assertNear((await user.place("side", "target")).y, start.y - 24, 2);
});

scenario("the strategies agree, each with its own count of iterations", async (user, page) => {
  await user.paste(CROSSING);
  const rows = await page.locator("#comparison tr").evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  assert.deepEqual(
    rows.map((row) => row.slice(0, 3)),
    ["Closed form", "Forward integration", "Step halving", "Bracketing"].map((name) => [name, "Hit", "2.5 s"]),
  );
  assert.equal(rows[0][3], "1");
  assert.ok(Number(rows[1][3]) >= 2.5 * 60);
});

scenario("settings edit the request, and a refusal is shown until it is mended", async (user, page) => {
  await page.getByLabel("Launch").selectOption("Hitscan");
  await settled(page);
  assert.equal(await user.outcome(), "No answer");
  assert.match(await user.reason(), /gravity/);
  await page.getByRole("spinbutton", { name: "Gravity" }).fill("0");
  await settled(page);
  assert.deepEqual(await user.figure("Flight time"), [0]);
});

scenario("the playback runs, and the reach grows with the slider", async (user, page) => {
  await user.paste(CROSSING);
  const shown = await page.textContent("#clock");
  await page.locator("#clock", { hasNotText: shown }).waitFor();
  await page.fill("#playhead", "1");
  const { radius } = await user.circle("#top .reach.front");
  await page.fill("#playhead", "0.5");
  assert.equal(await page.textContent("#clock"), "1.25 s");
  assertNear((await user.circle("#top .reach.front")).radius, radius / 2, 0.5);
}, { reducedMotion: "no-preference" });

scenario("an obstacle id full of HTML shows as text", async (user, page) => {
  const id = `</text></svg><img id="planted" src="/planted" onerror="alert(1)"><b>&amp;</b>`;
  await user.paste(blockedBy(id));
  assert.ok((await user.reason()).includes(id));
  assert.equal(await page.textContent("#top .obstacle.blocking .label"), id);
  assert.equal((await user.request()).surroundings.obstacles[0].id, id);
  assert.equal(await page.locator("#planted, b").count(), 0);
});

scenario("a pasted miss says why", async (user) => {
  await user.paste({ ...CROSSING, projectile: { speed: 50, lifetime: 2 } });
  assert.equal(await user.reason(), "The shot needs 2.5 s, and the projectile lasts 2 s.");
  await user.paste({ ...CROSSING, shooter: { turret: { forward: { x: 1 }, up: { y: 1 }, min_yaw: -10, max_yaw: 10 } } });
  assert.match(await user.reason(), /yaw -36\.87°.*stops/);
  await user.paste({ target: { position: { x: 100 }, velocity: { x: 60 } }, projectile: { speed: 50 } });
  assert.equal(await user.outcome(), "Unreachable");
  assert.ok((await gapToReach(user, "top")) > 100, "the target is seen to outrun the reach");
});

scenario("a request in centimetres with z up keeps all its fields through a drag", async (user, page) => {
  await user.paste(`\uFEFF{
    "shooter": {"position": {"x": 900000, "z": 150}, "barrel_length": "80", "turret": null},
    "target": {"position": {"x": 900000, "y": 5000, "z": 90}, "radius": 40},
    "projectile": {"speed": 3000, "gravity": {"z": -980}, "linear_drag": 0, "stepping": {"engine": 9, "tick": 0.02}},
    "arc": 2, "ignore_obstacles": ["own_body"], "handicap": {"seed": 18446744073709551615, "spread": 1}
  }`);
  assert.equal(await page.getByLabel("Arc").inputValue(), "High");
  await user.drag("side", "target", 0, -40);
  const { target, ...rest } = await user.request();
  assert.deepEqual({ ...target.position, z: target.position.z > 300 }, { x: 900000, y: 5000, z: true });
  assert.deepEqual(rest, {
    shooter: { position: { x: 900000, z: 150 }, barrelLength: "80" },
    projectile: { speed: 3000, gravity: { z: -980 }, linearDrag: 0, stepping: { engine: 9, tick: 0.02 } },
    arc: 2,
    ignoreObstacles: ["own_body"],
    handicap: { seed: "18446744073709551615", spread: 1 },
  });
});

scenario("a target with a history is dragged by moving all its samples", async (user) => {
  const history = { up: { y: 1 }, times: [0, 0.5, 1], positions: [30, 0, 0, 30, 0, 2, 30, 0, 4] };
  await user.paste({ target: { radius: 0.5, history }, projectile: { speed: 40 } });
  await user.drag("top", "target", -100, 0);
  const { target } = await user.request();
  const [x] = target.history.positions;
  assert.ok(x < 28);
  assert.deepEqual(target, { radius: 0.5, history: { ...history, positions: [x, 0, 0, x, 0, 2, x, 0, 4] } });
  assertNear((await user.figure("Impact point"))[0], x, 0.5);
  assert.ok((await user.figure("Chance of a hit"))[0] > 0);
});

scenario("the head above cover is struck, and the hitboxes move with the target", async (user, page) => {
  await user.click("Head above cover");
  assert.match(await user.reason(), /^The shot strikes “head”/);
  assert.equal(await page.textContent('dt:text-is("Hitbox") + dd'), "head");
  assert.deepEqual(await user.figure("Damage"), [3]);
  const [head, body] = ["#side .body-now .struck", "#side .body-now .hitbox:not(.struck)"];
  assert.notEqual(await user.strokeColour(head), await user.strokeColour(body));
  const [struck, projectile] = [await user.bounds(head), await user.circle("#side .projectile")];
  assertNear(struck.width / (await user.bounds(body)).width, 0.15 / 0.3, 0.02);
  assert.ok(Math.hypot(projectile.x - struck.x, projectile.y - struck.y) < struck.width / 2 + 0.5);
  const [start, end] = await user.ends("#top .target-path");
  assertSamePixel(await user.bounds("#top .body-now .struck"), end);
  await page.fill("#playhead", "0");
  assertSamePixel(await user.bounds("#top .body-now .struck"), start);
});

scenario("the rocket bursts on the ground, at the feet of a capsule", async (user, page) => {
  await user.click("Rocket at the feet");
  assert.match(await user.reason(), /^The shot bursts on “ground”/);
  assertNear((await user.figure("Burst point"))[1], 0.1, 0.01);
  assertNear((await user.figure("Damage"))[0], 0.9, 0.1);
  const [walker, blast] = [await user.bounds("#side .body-now .hitbox"), await user.circle("#side .blast")];
  assertNear(walker.width / walker.height, 0.8 / 1.8, 0.01);
  assertNear(blast.radius / walker.height, 2.5 / 1.8, 0.01);
  const [foot, tip] = await user.ends("#side .normal");
  assertSamePixel(foot, blast);
  assertSamePixel(tip, { x: foot.x, y: foot.y - 26 });
  assertSamePixel(await user.circle("#side .burst"), blast);
  assert.equal(await page.locator(".struck").count(), 0);
  await page.fill("#playhead", "0.9");
  assert.equal(await page.locator(".burst").count(), 0);
});

scenario("a blocked shot stops at its contact, be it flown or hitscan", async (user) => {
  const surroundings = { obstacles: [{ id: "rock", sphere: { center: { x: 50 }, radius: 10 } }] };
  for (const [projectile, time] of [[{ speed: 50 }, 0.8], [{ hitscan: true }, 0]]) {
    await user.paste({ shooter: { delay: 1 }, target: { position: { x: 100 } }, projectile, surroundings });
    assert.equal(await user.reason(), `The shot would hit, but “rock” is in the way, at ${1 + time} s.`);
    assert.deepEqual(await user.figure("Contact"), [40, 0, 0]);
    const rock = await user.bounds("#top .obstacle .body");
    const contact = { x: rock.x - rock.width / 2, y: rock.y };
    const line = await user.bounds("#top .shot.miss");
    assertNear(line.x + line.width / 2, contact.x, 0.5);
    assertSamePixel(await user.circle("#top .projectile"), contact);
    assertSamePixel((await user.ends("#top .normal"))[1], { ...contact, x: contact.x - 26 });
  }
});

scenario("a handicap's miss is drawn to where it passes the target, though it lands later", async (user, page) => {
  await user.click("Head above cover");
  await user.paste({ ...(await user.request()), handicap: { seed: 3, accuracy: 0 } });
  assert.equal(await page.locator(".struck").count(), 0);
  assertSamePixel((await user.ends("#top .shot.hit"))[1], await user.circle("#top .projectile"));
});

scenario("a shield looks unlike a hitbox, and is marked when it blocks", async (user, page) => {
  const id = "<b>shield</b>";
  const behind = (x) => ({
    target: {
      position: { x: 10 },
      hitboxes: [{ sphere: { radius: 0.5 } }, { id, value: "0", cuboid: { center: { x }, half_extents: { x: 0.1, y: 1, z: 1 } } }],
    },
    projectile: { speed: 50 },
  });
  const shield = "#top .body-now .shield";
  await user.paste(behind(1));
  assert.equal(await page.locator("#top .struck:not(.shield)").count(), 1, "a hitbox with no id is marked too");
  const idle = await user.strokeColour(shield);
  await user.paste(behind(-1));
  assert.ok((await user.reason()).includes(`“${id}” is in the way`));
  assert.equal(await page.locator("b, .struck:not(.shield)").count(), 0);
  const colours = [idle, await user.strokeColour(shield), await user.strokeColour("#top .body-now .hitbox:not(.shield)")];
  assert.equal(new Set(colours).size, 3);
});

scenario("a friend looks unlike scenery, and makes a blast unsafe", async (user, page) => {
  const obstacles = [
    { id: "medic", sphere: { center: { x: 20, z: 2 }, radius: 0.5 }, friendly: true },
    { id: "rock", sphere: { center: { x: 5, z: 8 }, radius: 0.5 } },
  ];
  const request = { target: { position: { x: 20 }, radius: 0.5 }, projectile: { speed: 30, splash: { radius: 5 } }, surroundings: { obstacles } };
  await user.paste(request);
  assert.equal(await user.outcome(), "Unsafe");
  assert.equal(await user.reason(), "The shot would hit, but its blast would reach the friend “medic”.");
  assert.equal(await page.textContent("#top .blocking .label"), "medic");
  const colourOf = (number) => user.strokeColour(`#top [data-handle="obstacle ${number}"] .body`);
  await user.paste({ ...request, projectile: { speed: 30 } });
  assert.notEqual(await colourOf(1), await colourOf(2));
  await user.paste({ ...request, ignore_obstacles: ["medic"] });
  assert.equal(await colourOf(1), await colourOf(2));
});

scenario("settings set the least range and the splash, and keep the splash's other fields", async (user, page) => {
  const type = async (name, value) => {
    await page.getByRole("spinbutton", { name }).fill(value);
    await settled(page);
  };
  await user.paste({ ...CROSSING, shooter: { velocity: { x: 40 } } });
  await type("Least range", "80");
  assert.equal(await user.outcome(), "Too close");
  assert.equal(await user.reason(), "The shot would hit, but it ends 75 from the shooter, and the least range is 80.");
  await user.paste({
    shooter: { position: { y: 2 } },
    target: { position: { x: 10, y: 1, z: 1 }, radius: 0.5 },
    projectile: { speed: 30, splash: { radius: 3, edge_damage: 0.2 } },
    surroundings: { obstacles: [{ id: "floor", half_space: { normal: { y: 1 } } }] },
  });
  assert.match(await user.reason(), /bursts on the target/);
  await page.getByLabel("Aim for").selectOption("A floor or wall");
  await settled(page);
  assert.match(await user.reason(), /bursts on “floor”/);
  await type("Splash radius", "0");
  assert.match(await user.reason(), /meets the target/);
  assert.ok(await page.getByLabel("Aim for").isHidden());
  await type("Splash radius", "4");
  assert.deepEqual((await user.request()).projectile.splash, { radius: 4, edgeDamage: 0.2, preferSurface: true });
});

scenario("bodies, blasts and friends survive a drag, and leave the reach and the forecast whole", async (user, page) => {
  const up = { y: 1 };
  const hitboxes = [{ id: "hull_front", sphere: { radius: 3 }, value: 2 }];
  const moving = { position: { x: 30 }, velocity: { x: 6 } };
  const history = { up, times: [0, 0.5, 1], positions: [24, 0, 0, 27, 0, 0, 30, 0, 0] };
  const splash = { radius: 3, directDamage: 2, throughWalls: true };
  const surroundings = { obstacles: [{ sphere: { center: { z: 9 }, radius: 1 }, friendly: true }] };
  for (const target of [
    { ...moving, hitboxes },
    { ...moving, radius: 2, walker: { up, height: 6, planeNormal: { z: 1 } } },
    { history, hitboxes },
    { history },
  ]) {
    const request = { shooter: { position: {} }, target, projectile: { speed: 40, splash }, minRange: 5, surroundings };
    await user.paste(request);
    await user.drag("top", "shooter", 20, 0);
    assert.deepEqual({ ...(await user.request()), shooter: request.shooter }, request);
    assert.equal(await user.outcome(), "Hit");
    const [reach, projectile] = [await user.circle("#top .reach.front"), await user.circle("#top .projectile")];
    assertNear(Math.hypot(projectile.x - reach.x, projectile.y - reach.y), reach.radius, 0.5);
    assert.notEqual(await page.getAttribute("#top .forecast", "points"), "");
    if (!target.history) assertSamePixel((await user.ends("#top .forecast"))[1], (await user.ends("#top .target-path"))[1]);
    assert.equal(await page.locator("#comparison tr:last-child td.hit").count(), 1);
  }
});

scenario("a bad paste gets the service's reason, and leaves the scene alone", async (user) => {
  const before = await user.request();
  assert.match(await user.tryPaste('{\n  "target": {,}\n}'), /line 2/);
  assert.match(await user.tryPaste({ ...CROSSING, projectile: { sped: 50 } }), /sped/);
  assert.match(await user.tryPaste({ projectile: { speed: 50 } }), /target/);
  await user.click("Cancel");
  assert.deepEqual(await user.request(), before);
  assert.equal(await user.outcome(), "Hit");
}, { failedCalls: /status of 400/ });

for (const tool of ["curl", "grpcurl"]) {
  scenario(`the copied ${tool} command gives the page's answer`, async (user) => {
    const id = `Bob's "wall" $HOME $(echo a) \`echo b\` \\ é\n!`;
    await user.paste(blockedBy(id));
    await user.drag("top", "target", 10, 0);
    assert.equal((await assertSameAnswer(user, await user.copy(tool))).blockedBy, id);
  }, { skip: tool === "grpcurl" && !findProgram(tool) && "grpcurl is not on PATH" });
}

test("a token is asked for, used, and left out of copied commands", { timeout: 60_000 }, async (context) => {
  const token = "playground-test-token";
  const folder = await mkdtemp(join(tmpdir(), "leadshot-"));
  context.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "tokens"), token);
  const guarded = await startServer("--token-file", join(folder, "tokens"));
  context.after(guarded.stop);
  await visit(async (user, page) => {
    for (const [typed, outcome] of [["wrong", "No answer"], [token, "Hit"]]) {
      await page.fill("#token", typed);
      await user.click("Use");
      assert.equal(await user.outcome(), outcome);
    }
    const command = await user.copy("curl");
    assert.ok(!command.includes(token));
    await assertSameAnswer(user, command, { TOKEN: token });
  }, { origin: guarded.origin, failedCalls: /status of 401/ });
});

test("a server that has gone is reported, and its last answer is taken away", { timeout: 60_000 }, async (context) => {
  const brief = await startServer();
  context.after(brief.stop);
  await visit(async (user, page) => {
    await brief.stop();
    await user.drag("top", "target", 20, 0);
    assert.match(await user.reason(), /did not answer/);
    assert.equal(await page.locator(".shot").count(), 0);
  }, { origin: brief.origin, failedCalls: /net::ERR_/ });
});
