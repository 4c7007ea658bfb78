// The page's own description of the contract, against aim.proto.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { scenario } from "../scenario.js";

/** @param {string} path */
const read = (path) => readFile(new URL(`../../../${path}`, import.meta.url), "utf8");
const proto = (await read("proto/leadshot/v1/aim.proto")).replace(/\/\/.*/g, "");
/** @param {string} name */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** The names of the fields or values in some of the proto, in the order of their numbers. @param {string} text */
const namesIn = (text) => [...text.matchAll(/(\w+) = (\d+);/g)].sort((a, b) => Number(a[2]) - Number(b[2])).map(([, name]) => name);
/** @param {string} opening */
const block = (opening) => proto.split(`${opening} {`)[1].split("}")[0];

scenario("the page's enums, launches and field names are the contract's", async (user, page) => {
  const lists = await page.evaluate(async () => {
    const { STRATEGIES, ARCS, LAUNCHES } = await import("/playground/messages.js");
    return [STRATEGIES, ARCS, [...LAUNCHES].sort()];
  });
  assert.deepEqual(lists, [namesIn(block("enum Strategy")), namesIn(block("enum ArcChoice")), namesIn(block("oneof launch")).map(camelCase).sort()]);
  const types = await read("playground/messages.js");
  const named = [...types.matchAll(/@property \{.*\} \[?(\w+)|(\w+)\?:/g)].map(([, property, inline]) => property ?? inline);
  const fields = namesIn(proto).map(camelCase);
  assert.ok(named.length > 100);
  // `source` is JSON.parse's.
  assert.deepEqual(named.filter((name) => !fields.includes(name)), ["source"]);
});
