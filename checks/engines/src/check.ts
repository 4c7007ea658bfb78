import type { Engine } from "./engine.js";
import type { Server } from "./leadshot.js";

export interface Row {
  cells: string[];
  passed: boolean;
}

/** One table of the manual. Its first column, the engine's name, is added to each row. */
export interface Check {
  columns: string[];
  /** None for an engine that it does not apply to. */
  rows(engine: Engine, server: Server): AsyncIterable<Row>;
}

export function millimetres(metres: number, decimals = 0): string {
  return (metres * 1000).toFixed(decimals);
}

/** In millimetres. */
export function medianAndWorst(values: number[]): string[] {
  const sorted = [...values].sort((one, other) => one - other);
  return [sorted[Math.floor(sorted.length / 2)], sorted.at(-1)].map((value) => millimetres(value ?? NaN, 1));
}
