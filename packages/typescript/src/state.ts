// The game's own copy of its world, and which parts of it the server has yet to be sent.

import { InterceptStreamRequest, type DeepPartial, type FiredShot, type Observation, type Obstacle } from "#messages";
import { concat } from "./wire.js";

/** The server keeps no more of a track than this. */
const TRACK_SECONDS = 10;
const TRACK_SAMPLES = 1500;
const MAX_FIRED = 1000;
/** A call takes changes until it reaches either of these, both well within the server's defaults. */
const CALL_CHANGES = 5000;
const CALL_BYTES = 1 << 20;

interface Track {
  /** It tells this track from an earlier one of the same name. */
  serial: number;
  samples: { time: number; change: Uint8Array }[];
  /** How many of the last samples. */
  unsent: number;
  newest: number;
  learnAs: string;
  onServer: boolean;
}

/** Each change is kept as an encoded InterceptStreamRequest, since joining those merges them. */
function encode(change: DeepPartial<InterceptStreamRequest>): Uint8Array {
  return InterceptStreamRequest.encode(InterceptStreamRequest.fromPartial(change)).finish();
}

export class State {
  readonly #obstacles = new Map<string, Uint8Array>();
  readonly #tracks = new Map<string, Track>();
  readonly #obstaclesOnServer = new Set<string>();
  #tracksBegun = 0;
  #levelUnsent = false;
  #puts = new Map<string, Uint8Array>();
  #removals: string[] = [];
  #forgotten: string[] = [];
  #fired: Uint8Array[] = [];

  constructor(
    private readonly level: string,
    private readonly maxObstacles: number,
    private readonly maxTracks: number,
  ) {
    this.markUnsent();
  }

  /** Takes the server's world to be empty. */
  markUnsent(): void {
    this.#levelUnsent = this.level !== "";
    this.#puts = new Map(this.#obstacles);
    this.#obstaclesOnServer.clear();
    this.#removals = [];
    this.#forgotten = [];
    this.#fired = [];
    for (const track of this.#tracks.values()) {
      track.unsent = track.samples.length;
      track.onServer = false;
    }
  }

  putObstacle(obstacle: DeepPartial<Obstacle>): void {
    if (!obstacle.id) throw new RangeError("an obstacle needs an id");
    if (!this.#obstacles.has(obstacle.id) && this.#obstacles.size >= this.maxObstacles) {
      throw new RangeError(`more than maxObstacles, ${this.maxObstacles}: remove some`);
    }
    const change = encode({ putObstacles: [obstacle] });
    this.#obstacles.set(obstacle.id, change);
    this.#puts.set(obstacle.id, change);
  }

  removeObstacle(id: string): void {
    this.#obstacles.delete(id);
    this.#puts.delete(id);
    if (this.#obstaclesOnServer.delete(id)) this.#removals.push(id);
  }

  /** Returns the name that the track is learnt as. */
  observe(observation: DeepPartial<Observation>): string {
    const { track: name, time = 0 } = observation;
    if (!name) throw new RangeError("an observation needs a track");
    if (!Number.isFinite(time)) throw new RangeError("an observation's time must be finite");
    let track = this.#tracks.get(name);
    if (!track) {
      if (this.#tracks.size >= this.maxTracks) throw new RangeError(`more than maxTracks, ${this.maxTracks}: forget some`);
      track = { serial: ++this.#tracksBegun, samples: [], unsent: 0, newest: time, learnAs: "", onServer: false };
      this.#tracks.set(name, track);
    }
    // Every sample carries the name, because the one that gave it may be gone by a resend.
    if (observation.learnAs) track.learnAs = observation.learnAs;
    track.newest = Math.max(track.newest, time);
    const { samples, learnAs } = track;
    samples.push({ time, change: encode({ observations: [{ ...observation, learnAs }] }) });
    while (samples.length > TRACK_SAMPLES || (samples[0]?.time ?? time) < time - TRACK_SECONDS) samples.shift();
    track.unsent = Math.min(track.unsent + 1, samples.length);
    return learnAs;
  }

  forget(name: string): void {
    if (this.#tracks.get(name)?.onServer) this.#forgotten.push(name);
    this.#tracks.delete(name);
  }

  reportFired(shot: DeepPartial<FiredShot>): void {
    if (this.#fired.push(encode({ fired: [shot] })) > MAX_FIRED) this.#fired.shift();
  }

  newestTime(name: string): number | undefined {
    return this.#tracks.get(name)?.newest;
  }

  /** Returns 0 if there is no such track, as for a history with its own samples. */
  trackSerial(name: string): number {
    return this.#tracks.get(name)?.serial ?? 0;
  }

  get hasChanges(): boolean {
    const count = this.#puts.size + this.#removals.length + this.#forgotten.length + this.#fired.length;
    return this.#levelUnsent || count > 0 || [...this.#tracks.values()].some((track) => track.unsent > 0);
  }

  /** Returns as many changes as one call should carry, encoded, and counts them as sent. */
  takeChanges(): Uint8Array {
    const surroundings = this.#levelUnsent ? { level: this.level } : undefined;
    const changes = [encode({ surroundings, removeObstacles: this.#removals.splice(0), forget: this.#forgotten.splice(0) })];
    this.#levelUnsent = false;
    let bytes = 0;
    for (const change of this.#drain()) {
      bytes += change.length;
      if (changes.push(change) > CALL_CHANGES || bytes >= CALL_BYTES) break;
    }
    return concat(changes);
  }

  *#drain(): Generator<Uint8Array> {
    for (let change; (change = this.#fired.shift()); ) yield change;
    for (const [id, change] of this.#puts) {
      this.#puts.delete(id);
      this.#obstaclesOnServer.add(id);
      yield change;
    }
    for (const track of this.#tracks.values()) {
      for (const { change } of track.samples.slice(track.samples.length - track.unsent)) {
        track.unsent--;
        track.onServer = true;
        yield change;
      }
    }
  }
}
