// Runs every check in every real engine, and prints a table for each check.

import { banks } from "./checks/banks.js";
import { bounces } from "./checks/bounces.js";
import { caps } from "./checks/caps.js";
import { calibration } from "./checks/calibration.js";
import { forces } from "./checks/forces.js";
import { stepping } from "./checks/stepping.js";
import { box2dV2 } from "./engines/box2d-v2.js";
import { box2dV3 } from "./engines/box2d-v3.js";
import { godot2d, godot3d } from "./engines/godot.js";
import { godot4, godotJolt } from "./engines/godot4.js";
import { jolt } from "./engines/jolt.js";
import { physx } from "./engines/physx.js";
import { oldRapier, rapier } from "./engines/rapier.js";
import { Server } from "./leadshot.js";

const ENGINES = [physx, jolt, rapier, oldRapier, box2dV2, box2dV3, godot4, godotJolt, godot3d, godot2d];
const CHECKS = [stepping, caps, forces, bounces, banks, calibration];

function printRow(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

let passed = 0;
let failed = 0;
const server = await Server.start();
for (const check of CHECKS) {
  printRow(["Engine", ...check.columns]);
  printRow(["---", ...check.columns.map((column) => (column.endsWith(")") ? "---:" : "---"))]);
  for (const engine of ENGINES.filter(({ unavailable }) => !unavailable)) {
    for await (const row of check.rows(engine, server)) {
      if (row.passed) passed += 1;
      else failed += 1;
      printRow([engine.name + (row.passed ? "" : " FAILED"), ...row.cells]);
    }
  }
  console.log();
}
server.stop();
for (const { name, unavailable } of ENGINES) {
  if (unavailable) console.log(`skipped ${name}: ${unavailable}`);
}
console.log(`engines: ${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
