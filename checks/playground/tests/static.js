// The page that playground/build.sh makes, with no server.

/** @import { Page } from "playwright-core" */
/** @import { Steps } from "../scenario.js" */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { CROSSING, SHOT, assertNear, screen } from "../checks.js";
import { settled } from "../harness.js";
import { TIMEOUT, scenario, visit } from "../scenario.js";

/** @param {string} path */
const inCheckout = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const folder = await mkdtemp(join(tmpdir(), "leadshot #1 é-"));
after(() => rm(folder, { recursive: true }));
await promisify(execFile)(inCheckout("playground/build.sh"), [folder]);
const built = join(folder, "index.html");
const address = pathToFileURL(built).href;

/** @type {(name: string, steps: Steps) => Promise<void>} */
const fromDisk = (name, steps) => scenario(`from disk, ${name}`, steps, { address });

/**
 * Returns the page's notice, and fails if the page would let the browser open the files.
 * @type {(page: Page, files: Record<string, string>) => Promise<string | null>}
 */
async function drop(page, files) {
  const defaults = await page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
    return ["dragover", "drop"].filter((type) => document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true })));
  }, files);
  assert.deepEqual(defaults, []);
  await page.locator("#notice", { hasNotText: "Loading…" }).waitFor();
  await settled(page);
  return page.textContent("#notice");
}

test("every preset gets the server's verdict from disk, and so does a miss with a remedy", TIMEOUT, async () => {
  /** @type {string[][]} */
  const [served, local] = [[], []];
  /** @type {(verdicts: string[]) => Steps} */
  const readInto = (verdicts) => async (user, page) => {
    for (const preset of await page.locator("#presets button").all()) {
      await preset.dispatchEvent("click");
      await settled(page);
      verdicts.push(await user.text("#verdict"));
    }
    await user.paste({ target: { position: { x: 100 }, velocity: { x: 60 } }, projectile: { speed: 50 } });
    verdicts.push(await user.reason());
  };
  await Promise.all([visit(readInto(served)), visit(readInto(local), { address })]);
  assert.ok(served.length > 5);
  assert.match(served[served.length - 1], /it would hit/);
  assert.deepEqual(local, served);
});

fromDisk("a dropped level is used, drawn and replaced, and a bad file is explained", async (user, page) => {
  await user.paste(SHOT);
  const notice = await drop(page, { "<b>yard.obj": screen(60), "attic.OBJ": screen(160), "<b>bad.obj": "f 1 2 3" });
  assert.match(notice ?? "", /^Loaded the level “<b>yard”.\nLoaded the level “attic”.\n<b>bad.obj: line 1: there is no vertex 1/);
  assert.deepEqual([await user.reason(), await user.count("b")], ["The shot is blocked by “<b>yard” at 1.2 s.", 0]);
  assert.deepEqual(await page.locator("#level option").allTextContents(), ["None", "<b>yard", "attic"]);
  await user.select("Level", "attic");
  await drop(page, { "attic.obj": screen(120) });
  const [start, end] = await user.ends("#top .shot.hit");
  assertNear((await user.bounds("#top .terrain > .section")).x, start.x + 1.2 * (end.x - start.x), 1);
  assert.match((await drop(page, { "map.bsp": "" })) ?? "", /^map.bsp: it needs a name, and then .obj/);

  await user.reload();
  assert.match(await user.reason(), /no such level was loaded: drop its file on the page/);
  await drop(page, { "other.obj": screen(20), "attic.obj": screen(60) });
  assert.equal(await user.reason(), "The shot is blocked by “attic” at 1.2 s.");
});

fromDisk("a model is chosen with the button, and used from its menu", async (user, page) => {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.click("Load a level or a model")]);
  await chooser.setFiles(inCheckout("tests/data/patrol-v1.model"));
  await page.locator("#model:disabled").waitFor();
  const history = { up: { z: 1 }, times: [-0.2, -0.1, 0], positions: [20, 0, 0, 20, 0.5, 0, 20, 1, 0] };
  await user.paste({ target: { history, radius: 0.5 }, projectile: { speed: 20 } });
  const alone = await user.text("#figures");
  await user.select("Model", "patrol-v1");
  assert.equal((await user.request()).target.history.model, "patrol-v1");
  assert.match(await user.text("#figures"), /Chance of a hit/);
  assert.notEqual(await user.text("#figures"), alone);
});

fromDisk("a link opens only if it can be read, and commands name the usual server", async (user, page) => {
  /** @param {object} request */
  const open = (request) => user.open(`${address}#${new URLSearchParams({ request: JSON.stringify(request) })}`);
  await open({ ...CROSSING, target: { history: { positions: { length: 1e9 } } } });
  assert.match(await user.text("#paste-problem:visible"), /^The scene in the address cannot be opened: .*expected a list/);
  await open({ ...CROSSING, projectile: { speed: -3 } });
  assert.deepEqual([await user.outcome(), (await user.request()).projectile.speed], ["Refused", -3]);
  assert.ok(await page.isHidden("#needs-server"));
  for (const [format, server] of [["curl", "'http://127.0.0.1:50051/leadshot.v1."], ["grpcurl", "'127.0.0.1:50051'"]]) {
    await user.click(format);
    assert.ok((await user.text("#snippet")).includes(server) && (await page.isVisible("#needs-server")));
  }
});

fromDisk("the page goes on drawing while a costly request is solved", async (user, page) => {
  const costly = { ...CROSSING, strategy: "STRATEGY_FORWARD_INTEGRATION", limits: { maxIterations: 1e6, step: 1e-9 } };
  const obstacles = Array.from({ length: 8 }, (_, y) => ({ sphere: { center: { x: -50, y }, radius: 1 } }));
  await user.click("Paste a request");
  await page.fill("#paste-text", JSON.stringify({ ...costly, surroundings: { obstacles } }));
  // An engine on this thread would answer before the first of these tasks.
  const tasks = await page.locator("#paste-load").evaluate(async (/** @type {HTMLElement} */ button) => {
    button.click();
    let count = 0;
    for (; button.ariaDisabled === "true"; count++) await new Promise((resolve) => setTimeout(resolve));
    return count;
  });
  assert.ok(tasks > 5, `only ${tasks} tasks ran`);
  assert.equal(await user.text("#paste-problem"), "");
});

test("the static page is one file, and works under any path of a host", TIMEOUT, async (context) => {
  assert.deepEqual(await readdir(folder), ["index.html"]);
  const html = await readFile(built);
  const host = createServer((_, response) => response.setHeader("content-type", "text/html").end(html)).listen(0, "127.0.0.1");
  context.after(() => host.close());
  await once(host, "listening");
  const hosted = `http://127.0.0.1:${/** @type {{port: number}} */ (host.address()).port}/any/path/?v=1`;
  await visit(async (user, page) => {
    await user.paste(CROSSING);
    await user.reload();
    assert.deepEqual([await user.outcome(), await user.request(), page.url().split("#")[0]], ["Hit", CROSSING, hosted]);
  }, { address: hosted });
});

scenario("a served page has no file button, and says where a dropped file belongs", async (user, page) => {
  assert.ok(await page.isHidden("#choose-files"));
  assert.match((await drop(page, { "yard.obj": screen(60) })) ?? "", /--levels folder/);
  await user.click("curl");
  assert.ok(await page.isHidden("#needs-server"));
});
