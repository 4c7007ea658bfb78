import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { vec, type Vec } from "./vec.js";

const BINARY =
  process.env.LEADSHOT_BINARY ?? fileURLToPath(new URL("../../../target/release/leadshot", import.meta.url));

export interface Shot {
  position: Vec;
  velocity: Vec;
  flightTime: number;
}

export interface AimedShot extends Shot {
  /** Of the barrel. */
  direction: Vec;
}

/** Where leadshot says that a shot goes. */
export interface Prediction extends Shot {
  /** Evenly spaced in time, from launch to `flightTime`. */
  path: Vec[];
}

/** Protobuf JSON leaves out the components that are zero. */
interface Response {
  outcome: string;
  shot: {
    direction: Partial<Vec>;
    launchPosition: Partial<Vec>;
    launchVelocity: Partial<Vec>;
    flightTime: number;
    projectilePath?: Partial<Vec>[];
  };
}

function shotOf(shot: Response["shot"]): AimedShot & Prediction {
  return {
    direction: vec(shot.direction),
    position: vec(shot.launchPosition),
    velocity: vec(shot.launchVelocity),
    flightTime: shot.flightTime,
    path: (shot.projectilePath ?? []).map(vec),
  };
}

/** The fields of a `ProjectileSpec` that are read here. */
export interface Spec {
  linearDrag?: number;
  stepping?: { engine: string };
}

/** A real server on a free loopback port. */
export class Server {
  private constructor(
    private readonly child: ChildProcess,
    private readonly address: string,
  ) {}

  static async start(): Promise<Server> {
    const child = spawn(BINARY, ["serve", "--listen", "127.0.0.1:0"], { stdio: ["ignore", "ignore", "pipe"] });
    process.once("exit", () => child.kill());
    for await (const line of createInterface(child.stderr)) {
      const address = /listening address=(\S+)/.exec(line)?.[1];
      if (address) {
        child.stderr.resume();
        return new Server(child, address);
      }
    }
    throw new Error(`${BINARY} did not start`);
  }

  /** Throws unless the request hits. */
  solve(request: object): AimedShot {
    return this.expect(request, "OUTCOME_HIT");
  }

  /** The shot that hits, if leadshot finds one. For a request with `pathPoints`. */
  search(request: object): Prediction | undefined {
    const { outcome, shot } = this.ask(request);
    return outcome === "OUTCOME_HIT" ? shotOf(shot) : undefined;
  }

  /** For a request with an `aim`, `pathPoints` and no target. */
  predict(request: object): Prediction {
    return this.expect(request, "OUTCOME_MISS");
  }

  private expect(request: object, expected: string): AimedShot & Prediction {
    const { outcome, shot } = this.ask(request);
    if (outcome !== expected) throw new Error(`${outcome} for ${JSON.stringify(request)}`);
    return shotOf(shot);
  }

  private ask(request: object): Response {
    const input = JSON.stringify(request);
    const output = execFileSync(BINARY, ["solve", "-", "--server", this.address], { input, encoding: "utf8" });
    return JSON.parse(output) as Response;
  }

  stop(): void {
    this.child.kill();
  }
}

/** Throws unless a rule fits the track file `csv`. */
export function calibrate(csv: string, flags: string[]): Spec {
  const folder = mkdtempSync(join(tmpdir(), "leadshot-"));
  try {
    const file = join(folder, "flights.csv");
    writeFileSync(file, csv);
    const spec = execFileSync(BINARY, ["calibrate", ...flags, file], { encoding: "utf8", stdio: "pipe" });
    return JSON.parse(spec) as Spec;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
