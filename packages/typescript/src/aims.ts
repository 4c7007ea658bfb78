// Each key's last aim, which the server is told so that the next one stays near it.

import { Outcome, Shooter, type InterceptRequest, type InterceptResponse, type Vec3 } from "#messages";

/** Seconds of game time after which a barrel is no longer taken to be following an answer. */
const MAX_AGE = 0.25;
const MAX_AIMS = 10_000;

export class Aims {
  readonly #aims = new Map<string, { trackSerial: number; direction: Vec3; answeredAt: number }>();
  #now = 0;

  advance(now: number): void {
    this.#now = now;
    for (const [key, { answeredAt }] of this.#aims) {
      if (now < answeredAt || now - answeredAt > MAX_AGE) this.drop(key);
    }
  }

  /** `trackSerial` is undefined if the target had no history. */
  keep(key: string, trackSerial: number | undefined, { outcome, shot }: InterceptResponse): void {
    this.drop(key);
    if (outcome === Outcome.OUTCOME_HIT && shot?.direction && trackSerial !== undefined && this.#aims.size < MAX_AIMS) {
      this.#aims.set(key, { trackSerial, direction: { ...shot.direction }, answeredAt: this.#now });
    }
  }

  drop(key: string): void {
    this.#aims.delete(key);
  }

  /** Sets the request's previous direction, unless the game has given that or an aim. */
  steady(key: string, trackSerial: number | undefined, request: InterceptRequest): void {
    const aim = this.#aims.get(key);
    if (aim && aim.trackSerial === trackSerial && !request.aim) (request.shooter ??= Shooter.create()).previousDirection ??= aim.direction;
  }
}
