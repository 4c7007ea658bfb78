// What the server has learnt of each name: when to save it, and giving it to the next world.

import { InterceptStreamRequest, RequestError, type InterceptStreamResponse } from "#messages";

/** Seconds from a name's first observation to its first save, and so on. Then the longest repeats. */
const FIRST_SAVE_WAITS = [5, 5, 10, 20];
const LONGEST_SAVE_WAIT = 60;
/** Seconds between routine saves, so that names which began together do not slow a run of calls. */
const SAVE_GAP = 0.25;
/** Seconds for which a name must be out of use before it makes way for another. */
const IDLE = 10;
/** A name is set aside after this many failed calls in a row, which may be due to its memory's size. */
const MAX_FAILURES = 3;
const MAX_BYTES = 1 << 20;

class Entry {
  data: Uint8Array | undefined;
  /** Whether the server's world has yet to be given `data`. */
  unsent = false;
  /** It grows as the server learns. The other two are values that it has had. */
  version = 0;
  savedVersion = 0;
  wantedVersion = 0;
  saves = 0;
  failures = 0;
  /** When its last save was asked for, or else when it began. */
  askedAt: number;

  constructor(
    readonly name: string,
    public usedAt: number,
  ) {
    this.askedAt = usedAt;
  }

  get saveAt(): number {
    return this.askedAt + (FIRST_SAVE_WAITS[this.saves] ?? LONGEST_SAVE_WAIT);
  }

  get isSetAside(): boolean {
    return this.failures >= MAX_FAILURES;
  }

  get isWanted(): boolean {
    return this.wantedVersion > this.savedVersion && !this.isSetAside;
  }
}

/** A call restores or saves at most one memory, which bounds its size and its time. */
export class Memories {
  readonly #entries = new Map<string, Entry>();
  /** The game's time that has passed, which goes on even if its clock is set back. */
  #clock = 0;
  #now: number | undefined;
  #nextSaveAt = 0;
  #fullUntil = 0;
  #inFlight: Entry | undefined;
  #versionInFlight = 0;

  constructor(private readonly maxMemories: number) {}

  get kept(): Map<string, Uint8Array> {
    return new Map(this.#all.flatMap(({ name, data }) => (data ? [[name, new Uint8Array(data)]] : [])));
  }

  get isSaving(): boolean {
    return this.#all.some((entry) => entry.isWanted);
  }

  advance(now: number): void {
    this.#clock += Math.max(0, now - (this.#now ?? now));
    this.#now = now;
  }

  /** Takes the server's world to be empty. */
  markUnsent(): void {
    this.#inFlight = undefined;
    for (const entry of this.#entries.values()) {
      entry.unsent = entry.data !== undefined;
      entry.failures = 0;
    }
  }

  observe(name: string): void {
    const entry = name ? (this.#entries.get(name) ?? this.#add(name)) : undefined;
    if (!entry) return;
    entry.usedAt = this.#clock;
    entry.version++;
  }

  restore(name: string, data: Uint8Array): void {
    if (!name || data.length > MAX_BYTES) throw new RangeError("a memory needs a name, and has at most 1 MiB");
    // With a new entry, the call in flight cannot overwrite or drop this memory.
    this.#entries.delete(name);
    const entry = this.#add(name);
    if (!entry) throw new RangeError(`more than maxMemories, ${this.maxMemories}, are in use`);
    entry.data = new Uint8Array(data);
    entry.unsent = true;
  }

  save(): void {
    for (const entry of this.#all.filter(({ version }) => version > 0)) {
      // Fired shots teach it too, so it may have changed with no observation.
      entry.wantedVersion = ++entry.version;
      entry.failures = Math.min(entry.failures, MAX_FAILURES - 1);
    }
  }

  /** Returns an encoded tick that restores a memory, if one is waiting. */
  takeRestore(): Uint8Array | undefined {
    const [entry] = this.#all.filter(({ unsent, isSetAside }) => unsent && !isSetAside).sort((a, b) => b.usedAt - a.usedAt);
    if (!entry) return undefined;
    this.#inFlight = entry;
    return InterceptStreamRequest.encode(InterceptStreamRequest.fromPartial({ restore: [entry] })).finish();
  }

  /** Returns an encoded tick with the name to save now, if there is one. */
  takeSave(): Uint8Array {
    const [entry] = this.#all.filter((each) => this.#isDue(each)).sort((a, b) => a.saveAt - b.saveAt);
    if (!entry) return new Uint8Array();
    entry.saves++;
    entry.askedAt = this.#clock;
    this.#nextSaveAt = this.#clock + SAVE_GAP;
    this.#inFlight = entry;
    this.#versionInFlight = entry.version;
    return InterceptStreamRequest.encode(InterceptStreamRequest.fromPartial({ save: [entry.name] })).finish();
  }

  /** Takes what a call brought back, and adds the memory's name to any error about it. */
  answer(tick: InterceptStreamResponse): void {
    const entry = this.#inFlight;
    this.#inFlight = undefined;
    if (!entry) return;
    const refusal = tick.errors.find(({ field }) => /^(restore|save)\[/.test(field));
    if (refusal) refusal.message = `the memory of "${entry.name}" was refused: ${refusal.message}`;
    entry.failures = 0;
    if (!entry.unsent) {
      entry.savedVersion = this.#versionInFlight;
      // A copy, because a view would keep the whole response alive.
      if (tick.saved[0]) entry.data = new Uint8Array(tick.saved[0].data);
    } else if (!refusal) {
      entry.unsent = false;
    } else if (refusal.field.endsWith(".data")) {
      entry.data = undefined;
      entry.unsent = false;
    } else {
      // The memory is sound, and another world may have room for it.
      entry.failures = MAX_FAILURES;
    }
  }

  /** Takes a failed call, and returns an error if that sets a name aside. */
  fail({ code, message }: RequestError): RequestError[] {
    const entry = this.#inFlight;
    this.#inFlight = undefined;
    if (!entry) return [];
    entry.failures++;
    return entry.isSetAside ? [RequestError.create({ code, message: `the memory of "${entry.name}" is set aside: ${message}` })] : [];
  }

  get #all(): Entry[] {
    return [...this.#entries.values()];
  }

  #isDue(entry: Entry): boolean {
    // A save before the restore would put what little the new world knows in the memory's place.
    if (entry.unsent || entry.isSetAside || entry.version === entry.savedVersion) return false;
    return entry.isWanted || this.#clock >= Math.max(entry.saveAt, this.#nextSaveAt);
  }

  #add(name: string): Entry | undefined {
    if (this.#entries.size >= this.maxMemories && !this.#makeRoom()) return undefined;
    const entry = new Entry(name, this.#clock);
    this.#entries.set(name, entry);
    return entry;
  }

  #makeRoom(): boolean {
    if (this.#entries.size === 0 || this.#clock < this.#fullUntil) return false;
    const oldest = this.#all.reduce((a, b) => (b.usedAt < a.usedAt ? b : a));
    this.#fullUntil = oldest.usedAt + IDLE;
    return this.#clock >= this.#fullUntil && this.#entries.delete(oldest.name);
  }
}
