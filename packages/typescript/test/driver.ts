// Drives this package in Node, for the tests.

import { createInterface } from "node:readline";
import { answerLine } from "./exchange.js";

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answerLine(line);
  if (reply) console.log(reply);
}
