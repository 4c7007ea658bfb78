// How a call fails, wherever it runs.

import type { RequestError } from "#messages";

/** gRPC's codes, since a browser's bundle has no gRPC. In lower case, these are their names in the Connect protocol. */
export const status = {
  OK: 0,
  CANCELED: 1,
  UNKNOWN: 2,
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  NOT_FOUND: 5,
  RESOURCE_EXHAUSTED: 8,
  FAILED_PRECONDITION: 9,
  ABORTED: 10,
  UNIMPLEMENTED: 12,
  INTERNAL: 13,
  UNAVAILABLE: 14,
  UNAUTHENTICATED: 16,
};

/** These leave a world as it was. */
export const REFUSALS = [status.INVALID_ARGUMENT, status.RESOURCE_EXHAUSTED];

/** An Engine's call failed or was refused, in this process or on a server. */
export class CallError extends Error {
  override readonly name = "CallError";
  /** A gRPC status code. */
  readonly code: number;
  /** Such as "projectile.speed". It may be empty. */
  readonly field: string;

  constructor({ code, message, field }: RequestError) {
    super(message);
    this.code = code;
    this.field = field;
  }
}
