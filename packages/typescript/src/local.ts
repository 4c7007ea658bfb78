// A World's link to an engine in this process, which answers each call as it is made.

import { InterceptStreamResponse, RequestError, TickWorldResponse } from "#messages";
import type { Answer, Asks } from "./asks.js";
import { REFUSALS, status } from "./errors.js";
import type { Link } from "./link.js";
import type { Memories } from "./memories.js";
import type { State } from "./state.js";
import type { WasmEngine } from "./wasm.js";
import { closeRequest, tickRequest } from "./wire.js";

let worldsBegun = 0;

export class LocalLink implements Link {
  readonly delay = 0;
  readonly #name = `world-in-process-${++worldsBegun}`;
  /** Since the last tick. */
  readonly #errors: RequestError[] = [];
  #sequence = 0n;

  /** `engine` throws once it is closed. */
  constructor(
    private readonly engine: () => WasmEngine,
    private readonly state: State,
    private readonly asks: Asks,
    private readonly memories: Memories,
  ) {}

  tick(now: number): { answers: Answer[]; errors: RequestError[] } {
    let answers: Answer[] = [];
    const failure = this.flush();
    if (failure) {
      answers = this.asks.failWaiting(failure);
    } else if (this.asks.areWaiting) {
      const reply = this.#call(this.asks.take(now));
      answers = "code" in reply ? this.asks.failSent(reply) : this.asks.answer(reply);
    }
    return { answers, errors: this.#errors.splice(0) };
  }

  /** Gives the engine every change and memory, or else returns why it could not. */
  flush(): RequestError | undefined {
    // An idle tick, too, must throw if the engine is closed.
    this.engine();
    while (!this.#isOpen() || this.state.hasChanges) {
      const reply = this.#call(this.state.takeChanges());
      if (!("code" in reply)) continue;
      // The good changes went with the bad, so the world must be built again.
      if (this.#isOpen()) this.memories.save();
      this.#fetchMemories();
      this.#startAgain();
      return reply;
    }
    for (let restore; this.#isOpen() && (restore = this.memories.takeRestore()); ) this.#call(restore);
    this.#fetchMemories();
    return this.#isOpen() ? undefined : this.#errors.at(-1);
  }

  close(): void {
    try {
      this.engine().call("TickWorld", 0, closeRequest(this.#name));
    } catch {
      // The world has gone with its engine.
    }
  }

  #isOpen(): boolean {
    return this.#sequence > 0n;
  }

  #fetchMemories(): void {
    for (let save; this.#isOpen() && this.memories.isSaving && (save = this.memories.takeSave()).length > 0; ) this.#call(save);
  }

  #call(tick: Uint8Array): InterceptStreamResponse | RequestError {
    const { status: code, reply } = this.engine().call("TickWorld", 0, tickRequest(this.#name, this.#sequence, tick));
    if (code !== status.OK) {
      const error = RequestError.decode(reply);
      this.#errors.push(error, ...this.memories.fail(error));
      // After a trap, the engine has no worlds.
      if (!REFUSALS.includes(code)) this.#startAgain();
      return error;
    }
    this.#sequence++;
    const response = TickWorldResponse.decode(reply).tick ?? InterceptStreamResponse.create();
    this.memories.answer(response);
    for (const error of response.errors) this.#errors.push(error);
    return response;
  }

  #startAgain(): void {
    this.#sequence = 0n;
    this.state.markUnsent();
    this.memories.markUnsent();
  }
}
