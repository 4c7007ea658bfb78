// The one class that a game talks to.

import type { DeepPartial, FiredShot, InterceptRequest, Observation, Obstacle, RequestError } from "#messages";
import { Asks, type Answer } from "./asks.js";
import { Engine, placeOf, type ServerOptions } from "./engine.js";
import type { Link } from "./link.js";
import { LocalLink } from "./local.js";
import { Memories } from "./memories.js";
import { RemoteLink } from "./remote.js";
import { State } from "./state.js";
import { WasmEngine } from "./wasm.js";

const DEFAULT_ADDRESS = "127.0.0.1:50051";

export interface WorldOptions extends ServerOptions {
  /** A level that the engine or the server has loaded. */
  level?: string | undefined;
  /** One more throws a RangeError. The default is the server's, 10000. */
  maxObstacles?: number | undefined;
  /** Likewise, 1000. */
  maxTracks?: number | undefined;
  /** How many names' memories to keep. The default is the server's, 128. With 0, nothing is saved. */
  maxMemories?: number | undefined;
}

/**
 * A game's obstacles and tracks, in this process or on a server, and the shots that it asks for.
 *
 * No method waits for the network, or throws because of it. A server's calls advance only while the event
 * loop runs, so yield to it between ticks. Every message is copied, so the game may change it afterwards.
 */
export class World {
  readonly #state: State;
  readonly #asks: Asks;
  readonly #memories: Memories;
  readonly #link: Link;
  #errors: readonly RequestError[] = [];
  #closed = false;

  /**
   * @param address `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities. With an Engine, the World
   * runs where that does, with its token, caCert and timeout, so `new World(new Engine())` is in this process.
   */
  constructor(address: string | Engine = DEFAULT_ADDRESS, options: WorldOptions = {}) {
    const { token, caCert, timeout, level = "", maxObstacles = 10_000, maxTracks = 1000, maxMemories = 128 } = options;
    this.#state = new State(level, maxObstacles, maxTracks);
    this.#asks = new Asks(this.#state);
    this.#memories = new Memories(maxMemories);
    const engine = address instanceof Engine ? address : new Engine(address || DEFAULT_ADDRESS, { token, caCert, timeout });
    const place = placeOf(engine);
    const parts = [this.#state, this.#asks, this.#memories] as const;
    this.#link = place instanceof WasmEngine ? new LocalLink(() => placeOf(engine) as WasmEngine, ...parts) : new RemoteLink(place, ...parts);
  }

  /** Seconds of game time from sending to collecting. It is added to each shooter's delay. */
  get delay(): number {
    return this.#link.delay;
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
    if (!this.#closed) this.#link.flush?.();
  }

  /** Returns a copy of the newest memory of each `learnAs` name, for the game to store. */
  memories(): Map<string, Uint8Array> {
    return this.#memories.kept;
  }

  /** Puts a stored memory in place of what the name has learnt. */
  restore(name: string, data: Uint8Array): void {
    this.#memories.restore(name, data);
    if (!this.#closed) this.#link.flush?.();
  }

  /** Asks for a shot, in place of any ask with this key that has not been sent yet. */
  ask(key: string, request: DeepPartial<InterceptRequest>): void {
    this.#asks.add(key, request);
  }

  /** Sends what is new, and returns the answers that have come: in process, all of them. Call it at the end of every tick, with the game's time in seconds. */
  tick(now: number): Answer[] {
    if (this.#closed) throw new Error("the world is closed");
    if (!Number.isFinite(now)) throw new RangeError("now must be finite");
    this.#asks.stamp(now);
    this.#memories.advance(now);
    const { answers, errors } = this.#link.tick(now);
    this.#errors = errors;
    return answers;
  }

  /** Ends the world, which a server does in the background. Open asks get no answer. */
  close(): void {
    if (!this.#closed) this.#link.close();
    this.#closed = true;
  }
}
