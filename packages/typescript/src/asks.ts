// The game's asks, from when they are made until they are answered.

import { status } from "@grpc/grpc-js";
import { wallTime } from "./clock.js";
import {
  InterceptRequest,
  InterceptStreamRequest,
  RequestError,
  Shooter,
  type DeepPartial,
  type InterceptResponse,
  type InterceptStreamResponse,
} from "./gen/leadshot/v1/aim.js";

const MAX_WAITING = 10_000;

/** What came of an ask. It has either a response or an error. */
export interface Answer {
  readonly key: string;
  /** The request's time zero, on the game's clock. Fire at this plus the shot's launchTime. */
  readonly time: number;
  readonly response?: InterceptResponse;
  readonly error?: RequestError;
}

interface Ask {
  key: string;
  request: InterceptRequest;
  /** On the wall clock: when the key began to wait. */
  since: number;
  /** On the game's clock. The tick that follows the ask sets it. */
  time?: number;
}

const fail = ({ key, time = 0 }: Ask, error: RequestError): Answer => ({ key, time, error });

export class Asks {
  readonly #waiting = new Map<string, Ask>();
  #sent: Ask[] = [];

  /** `newestTime` gives the time of a track's newest sample. */
  constructor(private readonly newestTime: (track: string) => number | undefined) {}

  get areWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  add(key: string, request: DeepPartial<InterceptRequest>): void {
    const older = this.#waiting.get(key);
    if (!older && this.#waiting.size >= MAX_WAITING) throw new RangeError(`more than ${MAX_WAITING} asks are waiting`);
    this.#waiting.set(key, { key, request: InterceptRequest.fromPartial(request), since: older?.since ?? wallTime() });
  }

  stamp(now: number): void {
    for (const ask of this.#waiting.values()) ask.time ??= now;
  }

  /** Returns the waiting asks as an encoded tick, each delayed so that it launches no sooner than `fireAt`. */
  take(fireAt: number): Uint8Array {
    this.#sent = [...this.#waiting.values()];
    this.#waiting.clear();
    for (const ask of this.#sent) {
      ask.time = this.newestTime(ask.request.target?.history?.track ?? "") ?? ask.time ?? 0;
      (ask.request.shooter ??= Shooter.create()).delay += Math.max(0, fireAt - ask.time);
    }
    const requests = this.#sent.map((ask) => ask.request);
    return InterceptStreamRequest.encode({ ...InterceptStreamRequest.create(), requests }).finish();
  }

  answer(tick: InterceptStreamResponse): Answer[] {
    // A tick whose results would be too large has only the error that says so.
    const missing = tick.errors.at(-1) ?? RequestError.create({ code: status.UNKNOWN, message: "no result" });
    return this.#sent.splice(0).map((ask, index) => {
      const { response, error = missing } = tick.results[index] ?? {};
      return response ? { key: ask.key, time: ask.time ?? 0, response } : fail(ask, error);
    });
  }

  failSent(error: RequestError): Answer[] {
    return this.#sent.splice(0).map((ask) => fail(ask, error));
  }

  failWaiting(error: RequestError, olderThan = 0): Answer[] {
    const cutoff = wallTime() - olderThan;
    const failed = [...this.#waiting.values()].filter((ask) => ask.since <= cutoff);
    for (const { key } of failed) this.#waiting.delete(key);
    return failed.map((ask) => fail(ask, error));
  }
}
