// One named world on the server: TickWorld's sequence, its retries, and opening it again.

import { InterceptStreamResponse, TickWorldResponse } from "#messages";
import { wallTime } from "./clock.js";
import { REFUSALS, status } from "./errors.js";
import type { Connection, Reply } from "./transport.js";
import { closeRequest, concat, tickRequest } from "./wire.js";

/** Seconds to wait after a failure. The wait doubles with each one in a row. */
const FIRST_PAUSE = 0.1;
const LONGEST_PAUSE = 1;
/** Seconds without a call after which an empty one is due, so that the world does not time out. */
const KEEP_ALIVE = 1;
/** A call that is refused this often is given up, in case the game has since mended its changes. */
const MAX_REFUSALS = 5;
const LOSSES = [status.NOT_FOUND, status.FAILED_PRECONDITION];

type TickReply = Reply<InterceptStreamResponse>;

const decode = (response: Uint8Array) => TickWorldResponse.decode(response).tick ?? InterceptStreamResponse.create();

/** `randomUUID` is missing from a page that is served without TLS. */
const newName = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export class Caller {
  readonly #connection: Connection;
  readonly #onEmptied: () => void;
  #name = newName();
  #sequence = 0n;
  #unconfirmed: Uint8Array | undefined;
  #call: { reply?: TickReply } | undefined;
  #refusals = 0;
  #pause = 0;
  #resumeAt = 0;
  #sentAt = 0;
  #openedAt = 0;

  /** `onEmptied` is called when the next call will go to an empty world. */
  constructor(connection: Connection, onEmptied: () => void) {
    this.#connection = connection;
    this.#onEmptied = onEmptied;
  }

  get isFree(): boolean {
    return !this.#call && wallTime() >= this.#resumeAt;
  }

  get mustRetry(): boolean {
    return this.#unconfirmed !== undefined;
  }

  get isDue(): boolean {
    return this.#sequence === 0n || wallTime() >= this.#sentAt + KEEP_ALIVE;
  }

  /** Each argument is an encoded InterceptStreamRequest. If the call fails, `changes` are repeated and `once` is not. */
  send(changes: Uint8Array, once: Uint8Array = new Uint8Array()): void {
    this.#unconfirmed = changes;
    this.#sentAt = wallTime();
    if (this.#sequence === 0n) this.#openedAt = this.#sentAt;
    const request = tickRequest(this.#name, this.#sequence, concat([changes, once]));
    const call: { reply?: TickReply } = (this.#call = {});
    void this.#connection.call("TickWorld", request, decode, this.#name).then((reply) => (call.reply = reply));
  }

  /** Repeats the failed call's changes. Its asks have been answered with the failure. */
  retry(): void {
    if (this.#unconfirmed) this.send(this.#unconfirmed);
  }

  /** Returns how the call in flight ended, or undefined if no call has just ended. */
  poll(): TickReply | undefined {
    const reply = this.#call?.reply;
    if (!reply) return undefined;
    this.#call = undefined;
    this.#connection.callEnded("error" in reply ? reply.error.code : status.OK);
    if ("error" in reply) {
      this.#recover(reply.error.code, reply.incurable);
    } else {
      this.#sequence++;
      this.#unconfirmed = undefined;
      this.#refusals = this.#pause = 0;
    }
    return reply;
  }

  close(): void {
    void this.#connection.call("TickWorld", closeRequest(this.#name), decode, this.#name).then(() => {
      this.#connection.close();
    });
  }

  #recover(code: number, incurable: boolean): void {
    if (LOSSES.includes(code)) {
      // Another replica may hold an old copy under the old name.
      this.#name = newName();
      // A balancer that ignores the name would otherwise cause a new world every other tick.
      this.#resumeAt = this.#openedAt + LONGEST_PAUSE;
      this.#startAgain();
      return;
    }
    this.#pause = Math.min(Math.max(2 * this.#pause, FIRST_PAUSE), LONGEST_PAUSE);
    this.#resumeAt = wallTime() + this.#pause;
    if (REFUSALS.includes(code) && incurable && ++this.#refusals === MAX_REFUSALS) this.#startAgain();
  }

  #startAgain(): void {
    this.#sequence = 0n;
    this.#unconfirmed = undefined;
    this.#refusals = 0;
    this.#onEmptied();
  }
}
