// The game's asks, from when they are made until they are answered.

import {
  InterceptRequest,
  InterceptStreamRequest,
  RequestError,
  Shooter,
  type DeepPartial,
  type InterceptResponse,
  type InterceptStreamResponse,
} from "#messages";
import { Aims } from "./aims.js";
import { wallTime } from "./clock.js";
import { status } from "./errors.js";
import type { State } from "./state.js";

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
  /** Set when it is sent, if its target has a history. */
  trackSerial?: number;
}

export class Asks {
  readonly #waiting = new Map<string, Ask>();
  readonly #aims = new Aims();
  #sent: Ask[] = [];

  constructor(private readonly state: State) {}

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
    this.#aims.advance(now);
  }

  /** Returns the waiting asks as an encoded tick, each delayed so that it launches no sooner than `fireAt`. */
  take(fireAt: number): Uint8Array {
    this.#sent = [...this.#waiting.values()];
    this.#waiting.clear();
    for (const ask of this.#sent) {
      const history = ask.request.target?.history;
      ask.time = this.state.newestTime(history?.track ?? "") ?? ask.time ?? 0;
      (ask.request.shooter ??= Shooter.create()).delay += Math.max(0, fireAt - ask.time);
      if (history) ask.trackSerial = this.state.trackSerial(history.track);
      this.#aims.steady(ask.key, ask.trackSerial, ask.request);
    }
    const requests = this.#sent.map((ask) => ask.request);
    return InterceptStreamRequest.encode({ ...InterceptStreamRequest.create(), requests }).finish();
  }

  answer(tick: InterceptStreamResponse): Answer[] {
    // A tick whose results would be too large has only the error that says so.
    const missing = tick.errors.at(-1) ?? RequestError.create({ code: status.UNKNOWN, message: "no result" });
    return this.#sent.splice(0).map((ask, index) => {
      const { response, error = missing } = tick.results[index] ?? {};
      return response ? this.#succeed(ask, response) : this.#fail(ask, error);
    });
  }

  failSent(error: RequestError): Answer[] {
    return this.#sent.splice(0).map((ask) => this.#fail(ask, error));
  }

  failWaiting(error: RequestError, olderThan = 0): Answer[] {
    const cutoff = wallTime() - olderThan;
    const failed = [...this.#waiting.values()].filter((ask) => ask.since <= cutoff);
    for (const { key } of failed) this.#waiting.delete(key);
    return failed.map((ask) => this.#fail(ask, error));
  }

  #succeed({ key, time = 0, trackSerial }: Ask, response: InterceptResponse): Answer {
    this.#aims.keep(key, trackSerial, response);
    return { key, time, response };
  }

  #fail({ key, time = 0 }: Ask, error: RequestError): Answer {
    this.#aims.drop(key);
    return { key, time, error };
  }
}
