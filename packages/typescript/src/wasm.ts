// The binding of the WebAssembly module, for Node, browsers and workers alike. leadshot.h documents its functions.

/** With a status of 0 the reply is the response, and otherwise a RequestError. */
export interface WasmReply {
  status: number;
  reply: Uint8Array;
}

/** A file was refused, or its loading failed. */
export class LoadError extends Error {
  /** A gRPC status code. */
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** A pointer above 2 GiB comes back negative, so each one that is returned needs `>>> 0`. */
interface Exports {
  memory: WebAssembly.Memory;
  leadshot_alloc(length: number): number;
  leadshot_dealloc(data: number, length: number): void;
  leadshot_new_with(ceilings: number, error: number): number;
  leadshot_call(engine: number, method: number, encoding: number, request: number, length: number, reply: number): number;
  leadshot_load(engine: number, fileName: number, data: number, length: number, error: number): number;
  leadshot_geometry(engine: number, query: number, length: number, reply: number): number;
}

const JSON_ENCODING = 1;
const INTERNAL = 13;
const TRAPPED = "leadshot failed on this request, which is a bug: please report it. The engine's worlds are lost";
/** The size of a `leadshot_bytes`. */
const OUTPUT_BYTES = 8;
/** An argument that fits in this needs no allocation. */
const SCRATCH_BYTES = 1 << 16;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One instance of the module, with one engine in it. After a trap, nothing in it can be trusted. */
class Instance {
  readonly #exports: Exports;
  readonly #output: number;
  readonly #scratch: number;
  readonly #engine: number;
  /** The C strings of the methods that have been answered. */
  readonly #methods = new Map<string, number>();
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  constructor(module: WebAssembly.Module, ceilings: string) {
    this.#exports = new WebAssembly.Instance(module).exports as unknown as Exports;
    // The allocator gives bytes, and the library needs its output aligned.
    this.#output = Math.ceil(this.#allocate(2 * OUTPUT_BYTES) / OUTPUT_BYTES) * OUTPUT_BYTES;
    this.#scratch = this.#allocate(SCRATCH_BYTES);
    this.#engine = this.#withText(ceilings, (text) => this.#exports.leadshot_new_with(text, this.#output)) >>> 0;
    if (this.#engine === 0) throw new Error(decoder.decode(this.#takeOutput()));
  }

  call(method: string, encoding: number, request: Uint8Array): WasmReply {
    const known = this.#methods.get(method);
    if (known !== undefined) return this.#call(known, encoding, request);
    const answer = this.#withText(method, (name) => this.#call(name, encoding, request));
    // Only real methods are kept, so that wrong names cannot fill the memory.
    if (answer.status === 0) this.#methods.set(method, this.#copy(encoder.encode(method)));
    return answer;
  }

  load(fileName: string, data: Uint8Array): WasmReply {
    return this.#withText(fileName, (name) => {
      const input = this.#lend(data);
      return this.#finish(this.#exports.leadshot_load(this.#engine, name, input, data.length, this.#output), input, data);
    });
  }

  geometry(query: Uint8Array): WasmReply {
    const input = this.#lend(query);
    return this.#finish(this.#exports.leadshot_geometry(this.#engine, input, query.length, this.#output), input, query);
  }

  #call(name: number, encoding: number, request: Uint8Array): WasmReply {
    const input = this.#lend(request);
    const status = this.#exports.leadshot_call(this.#engine, name, encoding, input, request.length, this.#output);
    return this.#finish(status, input, request);
  }

  #withText<T>(text: string, use: (pointer: number) => T): T {
    // A zero would end the C string early, and so make a wrong name pass for a right one.
    const bytes = encoder.encode(text.replaceAll("\0", "\uFFFD"));
    const pointer = this.#copy(bytes);
    const result = use(pointer);
    this.#exports.leadshot_dealloc(pointer, bytes.length);
    return result;
  }

  /** Puts an argument in the module's memory, until `#finish`. */
  #lend(data: Uint8Array): number {
    if (data.length > SCRATCH_BYTES) return this.#copy(data);
    this.#memory().set(data, this.#scratch);
    return this.#scratch;
  }

  #finish(status: number, input: number, data: Uint8Array): WasmReply {
    if (input !== this.#scratch) this.#exports.leadshot_dealloc(input, data.length);
    return { status, reply: this.#takeOutput() };
  }

  #takeOutput(): Uint8Array {
    const memory = this.#memory();
    const data = this.#view.getUint32(this.#output, true);
    const length = this.#view.getUint32(this.#output + 4, true);
    const output = memory.slice(data, data + length);
    this.#exports.leadshot_dealloc(data, length);
    return output;
  }

  /** A zero follows the copy. */
  #copy(data: Uint8Array): number {
    const pointer = this.#allocate(data.length);
    this.#memory().set(data, pointer);
    return pointer;
  }

  #allocate(length: number): number {
    return this.#exports.leadshot_alloc(length) >>> 0;
  }

  /** Any call into the module may grow its memory, which empties the older views. */
  #memory(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#exports.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }
}

/** The RequestError of a call that trapped. */
function trapped(encoding: number): WasmReply {
  // The message is under 128 bytes, so its length takes one.
  const reply =
    encoding === JSON_ENCODING
      ? encoder.encode(JSON.stringify({ code: INTERNAL, message: TRAPPED }))
      : Uint8Array.of(0x08, INTERNAL, 0x12, TRAPPED.length, ...encoder.encode(TRAPPED));
  return { status: INTERNAL, reply };
}

/** Without this, a caller's slip would look like a trap and cost it its worlds. */
function checkBytes(value: unknown, name: string): void {
  if (value instanceof Uint8Array) return;
  // This slower test also passes an array from another realm, such as a frame.
  if (Object.prototype.toString.call(value) !== "[object Uint8Array]") throw new TypeError(`${name} must be a Uint8Array`);
}

function checkText(value: unknown, name: string): void {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
}

/**
 * An engine whose calls run to their end on this thread.
 *
 * A panic, or running out of memory, traps. That call gets status 13, and the next has a fresh instance with the same
 * ceilings and files, but no worlds. For that, a copy of each loaded file is kept.
 */
export class WasmEngine {
  readonly #module: WebAssembly.Module;
  readonly #ceilings: string;
  readonly #files = new Map<string, { fileName: string; data: Uint8Array }>();
  #instance: Instance | undefined;
  #isFreed = false;

  /** `ceilings` are the server's flags, spelt as in `{ max_work: 1000000 }`. Throws if one is unknown or out of range. */
  constructor(module: WebAssembly.Module, ceilings: Record<string, number> = {}) {
    this.#module = module;
    this.#ceilings = JSON.stringify(ceilings);
    this.#instance = new Instance(module, this.#ceilings);
  }

  /** `encoding` is 0 for protobuf and 1 for JSON. The reply is the caller's to keep. */
  call(method: string, encoding: 0 | 1, request: Uint8Array): WasmReply {
    checkText(method, "method");
    checkBytes(request, "request");
    return this.#run((instance) => instance.call(method, encoding, request)) ?? trapped(encoding);
  }

  /** Takes in a level or a model, which requests name by the stem of `fileName`. Throws if the file is refused. */
  load(fileName: string, data: Uint8Array): void {
    checkText(fileName, "fileName");
    checkBytes(data, "data");
    const answer = this.#run((instance) => instance.load(fileName, data));
    if (!answer) throw new LoadError(INTERNAL, `${fileName}: ${TRAPPED}`);
    if (answer.status !== 0) throw new LoadError(answer.status, decoder.decode(answer.reply));
    // It replaces the level or the model of the same stem.
    const key = fileName.replace(/^.*[/\\]/s, "").replace(/\.[^.]*$/, (suffix) => (/^\.model$/i.test(suffix) ? "/model" : "/level"));
    this.#files.set(key, { fileName, data: new Uint8Array(data) });
  }

  /** The playground's query about what lies near a shot, in JSON. */
  geometry(query: Uint8Array): WasmReply {
    checkBytes(query, "query");
    return this.#run((instance) => instance.geometry(query)) ?? trapped(JSON_ENCODING);
  }

  /** Lets the garbage collector have the instance's whole memory. Any later call throws. */
  free(): void {
    this.#isFreed = true;
    this.#instance = undefined;
    this.#files.clear();
  }

  /** Returns undefined after a trap. */
  #run(task: (instance: Instance) => WasmReply): WasmReply | undefined {
    if (this.#isFreed) throw new Error("the engine has been freed");
    try {
      return task((this.#instance ??= this.#restart()));
    } catch {
      // Not only a RuntimeError: each host has its own error for a stack overflow.
      this.#instance = undefined;
      return undefined;
    }
  }

  #restart(): Instance {
    const instance = new Instance(this.#module, this.#ceilings);
    for (const { fileName, data } of this.#files.values()) instance.load(fileName, data);
    return instance;
  }
}
