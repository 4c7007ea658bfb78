// A browser's connection to a server, in the Connect protocol.

import { base64Decode } from "@bufbuild/protobuf/wire";
import { RequestError } from "#messages";
import { status } from "./errors.js";
import type { Connection, Reply, Server } from "./transport.js";
import { badField } from "./wire.js";

/** In base64, the start of a google.rpc.ErrorInfo whose reason is OVERLOADED. */
const OVERLOADED = "CgpPVkVSTE9BREVE";
const CODES = new Map(Object.entries(status).map(([name, code]) => [name.toLowerCase(), code]));

interface Failure {
  code?: string;
  message?: string;
  details?: { type: string; value: string }[];
}

export class FetchConnection implements Connection {
  readonly #url: string;
  readonly #timeoutMs: number;
  readonly #headers: Record<string, string>;

  constructor({ address, token, caCert, timeout }: Server) {
    if (caCert !== undefined) throw new RangeError("a browser trusts only its own authorities: leave out caCert, and begin the address with https://");
    this.#url = `${/^https?:\/\//.test(address) ? "" : "http://"}${address.replace(/\/$/, "")}/leadshot.v1.AimService/`;
    this.#timeoutMs = Math.ceil(timeout * 1000);
    this.#headers = { "content-type": "application/proto", "connect-timeout-ms": String(this.#timeoutMs) };
    if (token) this.#headers.authorization = `Bearer ${token}`;
  }

  async call<T>(method: string, request: Uint8Array, decode: (response: Uint8Array) => T, world?: string): Promise<Reply<T>> {
    const signal = AbortSignal.timeout(this.#timeoutMs);
    const headers = world ? { ...this.#headers, "leadshot-world": world } : this.#headers;
    try {
      const response = await fetch(this.#url + method, { method: "POST", headers, body: request.slice(), signal, redirect: "error" });
      return response.ok ? { response: decode(new Uint8Array(await response.arrayBuffer())) } : await readFailure(response);
    } catch (cause) {
      const error = signal.aborted
        ? { code: status.DEADLINE_EXCEEDED, message: "the server did not answer in time" }
        : { code: status.UNAVAILABLE, message: `${String(cause)}: is the server up, with this page's origin in --allow-origin?` };
      return { error: RequestError.create(error), incurable: false };
    }
  }

  callEnded(): void {
    // The browser replaces a silent connection itself.
  }

  close(): void {
    // The connection is the browser's.
  }
}

async function readFailure(response: Response): Promise<Reply<never>> {
  // A proxy with no server behind it answers with a page of its own.
  const { code = "", message = `HTTP ${response.status}`, details = [] } = (await response.json().catch(() => ({}))) as Failure;
  const badRequest = details.find(({ type }) => type === "google.rpc.BadRequest");
  const field = badField(badRequest && base64Decode(badRequest.value));
  const incurable = !details.some(({ value }) => value.startsWith(OVERLOADED));
  return { error: { code: CODES.get(code) ?? status.UNAVAILABLE, message, field }, incurable };
}
