// What Node and a browser each provide, behind "#platform", to reach a server.

import type { RequestError } from "#messages";

/** `incurable` tells a call that is too large from one that a busy server has shed, since both have the same code. */
export type Reply<T> = { response: T } | { error: RequestError; incurable: boolean };

export interface Server {
  address: string;
  token: string | undefined;
  caCert: string | Uint8Array | undefined;
  /** Each call's deadline, in seconds. */
  timeout: number;
}

export interface Connection {
  /** It never rejects. `world` is for a balancer to route by. */
  call<T>(method: string, request: Uint8Array, decode: (response: Uint8Array) => T, world?: string): Promise<Reply<T>>;
  /** To be told how each call ended. */
  callEnded(code: number): void;
  close(): void;
}
