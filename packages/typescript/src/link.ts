import type { RequestError } from "#messages";
import type { Answer } from "./asks.js";

/** Carries a World's changes, asks and memories to wherever it runs. */
export interface Link {
  readonly delay: number;
  tick(now: number): { answers: Answer[]; errors: RequestError[] };
  /** Saves and restores memories without a tick, if that needs no network. */
  flush?(): void;
  close(): void;
}
