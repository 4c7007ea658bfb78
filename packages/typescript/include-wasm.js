// Before packing, puts the WebAssembly module in dist: the one that LEADSHOT_WASM names, or else the checkout's build.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { env } from "node:process";

const built = "../../target/wasm32-unknown-unknown/wasm/leadshot_c.wasm";
const packed = "dist/leadshot_c.wasm";

// One from an earlier pack may be out of date.
rmSync(packed, { force: true });
if (env.LEADSHOT_WASM || existsSync(built)) writeFileSync(packed, readFileSync(env.LEADSHOT_WASM || built));
