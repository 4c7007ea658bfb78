// Calls that need no world, answered in this process or by a server.

import {
  AssignTargetsRequest,
  AssignTargetsResponse,
  InterceptBatchRequest,
  InterceptBatchResponse,
  InterceptRequest,
  InterceptResponse,
  InterceptVolleyRequest,
  InterceptVolleyResponse,
  RequestError,
  SelectTargetRequest,
  SelectTargetResponse,
  type DeepPartial,
  type MessageFns,
} from "#messages";
import { connect, readFile, wasmModule } from "#platform";
import { CallError, status } from "./errors.js";
import type { Connection, Server } from "./transport.js";
import { LoadError, WasmEngine } from "./wasm.js";

export interface ServerOptions {
  /** Sent to a server as a bearer token. */
  token?: string | undefined;
  /** Use TLS, and trust only these PEM authorities. Not in a browser. */
  caCert?: string | Uint8Array | undefined;
  /** The deadline of each call to a server, in seconds. The default is 1. */
  timeout?: number | undefined;
}

export interface EngineOptions extends ServerOptions {
  /** In process only. `{ max_work: 50000 }` stands for the server's `--max-work 50000`. */
  ceilings?: Record<string, number> | undefined;
}

/** Where an engine runs, for its Worlds. It throws once the engine is closed. */
export let placeOf: (engine: Engine) => WasmEngine | Server;

/**
 * Answers in this process or, given an address, asks that server. Any number of Worlds may be opened on it.
 *
 * Each call returns a promise either way, which rejects with a CallError if the call fails. In process, the work is
 * done on this thread before the call returns.
 */
export class Engine {
  readonly #place: WasmEngine | Server;
  #connection: Connection | undefined;
  #closed = false;

  static {
    placeOf = (engine) => engine.#openPlace;
  }

  /** @param address `HOST:PORT`, or `https://HOST:PORT` for TLS with the default authorities. */
  constructor(address?: string, { token, caCert, timeout = 1, ceilings }: EngineOptions = {}) {
    if (!address) {
      this.#place = new WasmEngine(wasmModule(), ceilings);
      return;
    }
    if (ceilings) throw new RangeError("ceilings are for an engine in process: a server has its own flags");
    if (!(timeout > 0 && timeout <= 3600)) throw new RangeError("timeout must be above 0, and at most 3600 seconds");
    // gRPC's own complaint would quote the token.
    if (token && !/^[ -~]+$/.test(token)) throw new RangeError("token must be printable ASCII, with no line break");
    this.#place = { address, token, caCert, timeout };
  }

  /**
   * Takes in a level or a model, which requests then name by the stem of `file`. In process only.
   * Node reads the file, unless `data` gives its bytes.
   */
  load(file: string, data?: Uint8Array): void {
    const place = this.#openPlace;
    if (!(place instanceof WasmEngine)) throw new Error("load is for an engine in process: a server has --levels and --models");
    const bytes = data ?? readFile(file);
    try {
      place.load(file, bytes);
    } catch (error) {
      throw error instanceof LoadError ? new CallError({ code: error.code, message: error.message, field: "" }) : error;
    }
  }

  intercept(request: DeepPartial<InterceptRequest>): Promise<InterceptResponse> {
    return this.#call("Intercept", InterceptRequest, request, InterceptResponse);
  }

  interceptBatch(request: DeepPartial<InterceptBatchRequest>): Promise<InterceptBatchResponse> {
    return this.#call("InterceptBatch", InterceptBatchRequest, request, InterceptBatchResponse);
  }

  interceptVolley(request: DeepPartial<InterceptVolleyRequest>): Promise<InterceptVolleyResponse> {
    return this.#call("InterceptVolley", InterceptVolleyRequest, request, InterceptVolleyResponse);
  }

  selectTarget(request: DeepPartial<SelectTargetRequest>): Promise<SelectTargetResponse> {
    return this.#call("SelectTarget", SelectTargetRequest, request, SelectTargetResponse);
  }

  assignTargets(request: DeepPartial<AssignTargetsRequest>): Promise<AssignTargetsResponse> {
    return this.#call("AssignTargets", AssignTargetsRequest, request, AssignTargetsResponse);
  }

  /** Frees the engine, or ends its connection. Close its Worlds first. */
  close(): void {
    this.#closed = true;
    if (this.#place instanceof WasmEngine) this.#place.free();
    this.#connection?.close();
    this.#connection = undefined;
  }

  get #openPlace(): WasmEngine | Server {
    if (this.#closed) throw new Error("the engine is closed");
    return this.#place;
  }

  async #call<Q, R>(method: string, requests: MessageFns<Q>, request: DeepPartial<Q>, responses: MessageFns<R>): Promise<R> {
    const place = this.#openPlace;
    const encoded = requests.encode(requests.fromPartial(request)).finish();
    if (place instanceof WasmEngine) {
      const { status: code, reply } = place.call(method, 0, encoded);
      if (code !== status.OK) throw new CallError(RequestError.decode(reply));
      return responses.decode(reply);
    }
    const reply = await (this.#connection ??= connect(place)).call(method, encoded, (bytes) => responses.decode(bytes));
    // After `close`, this must not open another channel.
    if (!this.#closed) this.#connection.callEnded("error" in reply ? reply.error.code : status.OK);
    if ("error" in reply) throw new CallError(reply.error);
    return reply.response;
  }
}
