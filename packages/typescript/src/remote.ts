// A World's link to a server: what each call carries, and what to do when one fails.

import { RequestError } from "#messages";
import { connect } from "#platform";
import type { Answer, Asks } from "./asks.js";
import { Caller } from "./caller.js";
import { status } from "./errors.js";
import type { Link } from "./link.js";
import type { Memories } from "./memories.js";
import type { State } from "./state.js";
import type { Server } from "./transport.js";
import { concat } from "./wire.js";

/** The delay is the longest of this many round trips, since an early answer can wait. */
const ROUND_TRIPS = 8;

export class RemoteLink implements Link {
  readonly #state: State;
  readonly #asks: Asks;
  readonly #memories: Memories;
  readonly #caller: Caller;
  readonly #timeout: number;
  readonly #roundTrips: number[] = [];
  #errors: RequestError[] = [];
  /** The last failure, until the server has the whole world again. */
  #outage: RequestError | undefined;
  #sentAt = 0;
  #sentEverything = false;
  #justRestored = false;

  constructor(server: Server, state: State, asks: Asks, memories: Memories) {
    this.#state = state;
    this.#asks = asks;
    this.#memories = memories;
    this.#caller = new Caller(connect(server), () => {
      state.markUnsent();
      memories.markUnsent();
    });
    this.#timeout = server.timeout;
  }

  get delay(): number {
    return Math.max(0, ...this.#roundTrips);
  }

  tick(now: number): { answers: Answer[]; errors: RequestError[] } {
    const answers = this.#collect(now);
    const failures = this.#outage ? this.#asks.failWaiting(this.#outage) : [];
    if (this.#caller.isFree) this.#send(now);
    const late = RequestError.create({ code: status.DEADLINE_EXCEEDED, message: "the ask could not be sent in time" });
    return { answers: [...answers, ...failures, ...this.#asks.failWaiting(late, this.#timeout)], errors: this.#errors };
  }

  close(): void {
    this.#caller.close();
  }

  #collect(now: number): Answer[] {
    const reply = this.#caller.poll();
    this.#errors = [];
    if (!reply) return [];
    if ("error" in reply) {
      this.#errors = [reply.error, ...this.#memories.fail(reply.error)];
      this.#outage = reply.error;
      return this.#asks.failSent(reply.error);
    }
    this.#memories.answer(reply.response);
    this.#errors = reply.response.errors;
    if (this.#roundTrips.push(now - this.#sentAt) > ROUND_TRIPS) this.#roundTrips.shift();
    if (this.#sentEverything) this.#outage = undefined;
    return this.#asks.answer(reply.response);
  }

  #send(now: number): void {
    this.#sentAt = now;
    if (this.#caller.mustRetry) {
      this.#caller.retry();
      return;
    }
    // Memories follow the tracks, or the samples that are sent again would be learnt twice.
    const restore = this.#sentEverything && !this.#outage ? this.#takeRestore() : undefined;
    if (restore) {
      // Alone, because the server takes an empty tick as the repeat of any call.
      this.#caller.send(new Uint8Array(), restore);
    } else if (this.#asks.areWaiting || this.#caller.isDue || this.#state.hasChanges || this.#memories.isSaving) {
      const changes = this.#state.takeChanges();
      this.#sentEverything = !this.#state.hasChanges;
      // Asks wait until every wall is in, and until the delay has been measured.
      const ready = this.#sentEverything && this.#roundTrips.length > 0;
      this.#caller.send(changes, ready ? concat([this.#asks.take(now + this.delay), this.#memories.takeSave()]) : undefined);
    }
  }

  /** Never twice running, so that asks get by. */
  #takeRestore(): Uint8Array | undefined {
    const restore = this.#justRestored ? undefined : this.#memories.takeRestore();
    this.#justRestored = restore !== undefined;
    return restore;
  }
}
