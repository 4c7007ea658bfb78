// How two replies in JSON differ, in what they decide and where they aim.

/** The greatest distance between two unit vectors that agree. */
export const TOLERANCE = 1e-9;
/** An outcome, a refusal's status, and a choice of target. */
const DECISIONS = new Set(["outcome", "outcomes", "code", "candidate"]);

/** By path. */
interface Facts {
  decisions: Map<string, unknown>;
  directions: Map<string, number[]>;
}

export interface Comparison {
  differences: string[];
  /** For each direction that both replies have. */
  gaps: number[];
}

function gather(value: unknown, path: string, name: string, facts: Facts): void {
  if (name === "direction") {
    const { x = 0, y = 0, z = 0 } = value as Partial<Record<string, unknown>>;
    facts.directions.set(path, [x, y, z].map(Number));
  } else if (name === "launchVelocities") {
    // A volley has no directions of its own.
    const parts = (value as unknown[]).map(Number);
    for (let start = 0; start < parts.length; start += 3) {
      const velocity = parts.slice(start, start + 3);
      const speed = Math.hypot(...velocity) || 1;
      facts.directions.set(`${path}[shot ${start / 3}]`, velocity.map((part) => part / speed));
    }
  } else if (Array.isArray(value)) {
    for (const [index, element] of value.entries()) gather(element, `${path}[${index}]`, name, facts);
  } else if (typeof value === "object" && value !== null) {
    for (const [key, member] of Object.entries(value)) gather(member, path ? `${path}.${key}` : key, key, facts);
  } else if (DECISIONS.has(name)) {
    facts.decisions.set(path, value);
  }
}

function factsOf(reply: string): Facts {
  const facts: Facts = { decisions: new Map(), directions: new Map() };
  gather(JSON.parse(reply), "", "", facts);
  return facts;
}

/** Each path that either has, with both values. */
function paired<T>(native: Map<string, T>, wasm: Map<string, T>): [string, T | undefined, T | undefined][] {
  return [...new Set([...native.keys(), ...wasm.keys()])].map((path) => [path, native.get(path), wasm.get(path)]);
}

export function compare(nativeReply: string, wasmReply: string): Comparison {
  const [native, wasm] = [factsOf(nativeReply), factsOf(wasmReply)];
  const differences: string[] = [];
  const gaps: number[] = [];
  for (const [path, wanted, got] of paired(native.decisions, wasm.decisions)) {
    if (wanted !== got) differences.push(`${path} is ${JSON.stringify(got ?? "unset")}, and natively ${JSON.stringify(wanted ?? "unset")}`);
  }
  for (const [path, wanted, got] of paired(native.directions, wasm.directions)) {
    if (!wanted || !got) {
      differences.push(`${path} is only in the ${wanted ? "native" : "module's"} reply`);
      continue;
    }
    const gap = Math.hypot(...wanted.map((part, axis) => part - (got[axis] ?? NaN)));
    gaps.push(gap);
    // Written so that NaN is a difference.
    if (!(gap <= TOLERANCE)) differences.push(`${path} differs by ${gap.toExponential(1)}`);
  }
  return { differences, gaps };
}
