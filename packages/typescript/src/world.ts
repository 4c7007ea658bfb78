// The one class that a game talks to.

import { status } from "@grpc/grpc-js";
import { Asks, type Answer } from "./asks.js";
import { Caller } from "./caller.js";
import { Connection } from "./connection.js";
import { RequestError, type DeepPartial, type FiredShot, type InterceptRequest, type Observation, type Obstacle } from "./gen/leadshot/v1/aim.js";
import { Memories } from "./memories.js";
import { State } from "./state.js";

/** The delay is the longest of this many round trips, since an early answer can wait. */
const ROUND_TRIPS = 8;

export interface WorldOptions {
  /** Sent as a bearer token. */
  token?: string | undefined;
  /** Use TLS, and trust only these PEM authorities. */
  caCert?: string | Uint8Array | undefined;
  /** Each call's deadline, in seconds. The default is 1. */
  timeout?: number | undefined;
  /** A level that the server has loaded. */
  level?: string | undefined;
  /** One more throws a RangeError. The default is the server's, 10000. */
  maxObstacles?: number | undefined;
  /** Likewise, 1000. */
  maxTracks?: number | undefined;
  /** How many names' memories to keep. The default is the server's, 128. With 0, nothing is saved. */
  maxMemories?: number | undefined;
}

/**
 * A game's obstacles and tracks, kept on a server, and the shots that it asks for there.
 *
 * No method waits for the network, or throws because of it. Calls advance only while the event loop
 * runs, so yield to it between ticks. Every message is copied, so the game may change it afterwards.
 */
export class World {
  readonly #state: State;
  readonly #asks: Asks;
  readonly #memories: Memories;
  readonly #caller: Caller;
  readonly #timeout: number;
  readonly #roundTrips: number[] = [];
  #errors: readonly RequestError[] = [];
  /** The last failure, until the server has the whole world again. */
  #outage: RequestError | undefined;
  #sentAt = 0;
  #sentEverything = false;
  #closed = false;

  /** @param address `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities. */
  constructor(address = "127.0.0.1:50051", options: WorldOptions = {}) {
    const { token, caCert, timeout = 1, level = "", maxObstacles = 10_000, maxTracks = 1000, maxMemories = 128 } = options;
    this.#state = new State(level, maxObstacles, maxTracks);
    this.#asks = new Asks(this.#state);
    this.#memories = new Memories(maxMemories);
    this.#caller = new Caller(new Connection(address, token, caCert, timeout), () => {
      this.#state.markUnsent();
      this.#memories.markUnsent();
    });
    this.#timeout = timeout;
  }

  /** Seconds of game time from sending to collecting. It is added to each shooter's delay. */
  get delay(): number {
    return Math.max(0, ...this.#roundTrips);
  }

  /** What the last `tick` learnt of: a call that failed, or changes that were refused. */
  get errors(): readonly RequestError[] {
    return this.#errors;
  }

  /** Whether a memory that `save` asked for has yet to come. */
  get isSaving(): boolean {
    return this.#memories.isSaving;
  }

  /** Adds an obstacle, in place of any with its id. */
  putObstacle(obstacle: DeepPartial<Obstacle>): void {
    this.#state.putObstacle(obstacle);
  }

  removeObstacle(id: string): void {
    this.#state.removeObstacle(id);
  }

  /** Adds a sample to a track. Its time is on the clock that `tick` is given. */
  observe(observation: DeepPartial<Observation>): void {
    this.#memories.observe(this.#state.observe(observation));
  }

  /** Drops a track, as after a death or a teleport. */
  forget(track: string): void {
    this.#state.forget(track);
  }

  /** Tells the server of a real shot, for it to learn from. */
  reportFired(shot: DeepPartial<FiredShot>): void {
    this.#state.reportFired(shot);
  }

  /** Asks for a fresh memory of each name that has been observed. Tick while `isSaving`. */
  save(): void {
    this.#memories.save();
  }

  /** Returns a copy of the newest memory of each `learnAs` name, for the game to store. */
  memories(): Map<string, Uint8Array> {
    return this.#memories.kept;
  }

  /** Puts a stored memory in place of what the name has learnt. */
  restore(name: string, data: Uint8Array): void {
    this.#memories.restore(name, data);
  }

  /** Asks for a shot, in place of any ask with this key that has not been sent yet. */
  ask(key: string, request: DeepPartial<InterceptRequest>): void {
    this.#asks.add(key, request);
  }

  /** Sends what is new, and returns the answers that have come. Call it at the end of every tick, with the game's time in seconds. */
  tick(now: number): Answer[] {
    if (this.#closed) throw new Error("the world is closed");
    if (!Number.isFinite(now)) throw new RangeError("now must be finite");
    this.#asks.stamp(now);
    this.#memories.advance(now);
    const answers = this.#collect(now);
    const failures = this.#outage ? this.#asks.failWaiting(this.#outage) : [];
    if (this.#caller.isFree) this.#send(now);
    const late = RequestError.create({ code: status.DEADLINE_EXCEEDED, message: "the ask could not be sent in time" });
    return [...answers, ...failures, ...this.#asks.failWaiting(late, this.#timeout)];
  }

  /** Ends the world on the server, in the background. Open asks get no answer. */
  close(): void {
    if (!this.#closed) this.#caller.close();
    this.#closed = true;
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
    this.#memories.answer(reply.tick);
    this.#errors = reply.tick.errors;
    if (this.#roundTrips.push(now - this.#sentAt) > ROUND_TRIPS) this.#roundTrips.shift();
    if (this.#sentEverything) this.#outage = undefined;
    return this.#asks.answer(reply.tick);
  }

  #send(now: number): void {
    this.#sentAt = now;
    if (this.#caller.mustRetry) {
      this.#caller.retry();
      return;
    }
    // Memories follow the tracks, or the samples that are sent again would be learnt twice.
    const restore = this.#sentEverything && !this.#outage ? this.#memories.takeRestore() : undefined;
    if (restore) {
      // Alone, because the server takes an empty tick as the repeat of any call.
      this.#caller.send(new Uint8Array(), restore);
    } else if (this.#asks.areWaiting || this.#caller.isDue || this.#state.hasChanges || this.isSaving) {
      const changes = this.#state.takeChanges();
      this.#sentEverything = !this.#state.hasChanges;
      // Asks wait until every wall is in, and until the delay has been measured.
      const ready = this.#sentEverything && this.#roundTrips.length > 0;
      this.#caller.send(changes, ready ? Buffer.concat([this.#asks.take(now + this.delay), this.#memories.takeSave()]) : undefined);
    }
  }
}
