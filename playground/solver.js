// Keeps one analysis in flight, so that a drag cannot queue up calls or get its answers out of order.

/** @import { Analysis } from "./analysis.js" */
import { Failure, RETRY_MS } from "./service.js";

/** @typedef {{analysis?: Analysis, failure?: Failure}} Answer With neither, the page is waiting. */
/** @typedef {() => Promise<Analysis | undefined>} Task */

/** How long an answer may outlive the scene that it is about. With no time at all, a drag would flicker. */
const GRACE_MS = 300;

export class Solver {
  #onAnswer;
  /** @type {Task | undefined} */
  #latest;
  #isPending = false;
  #isRunning = false;
  /** When the answer in flight will be too old to show. */
  #expiry = Infinity;
  /** The timer that takes the shown answer away. */
  #withdrawal = 0;
  #retry = 0;

  /** @param {(answer: Answer, isLatest: boolean) => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /**
   * @param {Task} task
   * @param {boolean} isGradual Whether the scene is only a step of a drag away from the last.
   */
  ask(task, isGradual) {
    const grace = isGradual ? GRACE_MS : 0;
    this.#latest = task;
    this.#expiry = Math.min(this.#expiry, performance.now() + grace);
    if (isGradual) this.#withdrawal ||= setTimeout(this.#withdraw, grace);
    else this.#withdraw();
    void this.#run();
  }

  askAgain() {
    if (this.#latest) this.ask(this.#latest, false);
  }

  #withdraw = () => this.#show({}, false, Infinity);

  /** @type {(answer: Answer, isLatest: boolean, lifetime: number) => void} */
  #show(answer, isLatest, lifetime) {
    clearTimeout(this.#withdrawal);
    this.#withdrawal = lifetime < Infinity ? setTimeout(this.#withdraw, lifetime) : 0;
    this.#onAnswer(answer, isLatest);
  }

  #run = async () => {
    clearTimeout(this.#retry);
    this.#isPending = true;
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.#isPending && this.#latest) {
        this.#isPending = false;
        this.#expiry = Infinity;
        /** @type {Answer} */
        const answer = await this.#latest().then(
          (analysis) => ({ analysis }),
          (error) => ({ failure: Failure.of(error) }),
        );
        const lifetime = this.#expiry - performance.now();
        if (lifetime > 0) this.#show(answer, !this.#isPending, lifetime);
        if (answer.failure?.isTransient && !this.#isPending) this.#retry = setTimeout(this.#run, RETRY_MS);
      }
    } finally {
      this.#isRunning = false;
    }
  };
}
