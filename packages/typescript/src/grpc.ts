// Node's channel to a server, and what every call on it carries.

import { Client, credentials, Metadata, status, type ChannelCredentials, type ServiceError } from "@grpc/grpc-js";
import { RequestError } from "#messages";
import { wallTime } from "./clock.js";
import type { Connection, Reply, Server } from "./transport.js";
import { badField, findFields } from "./wire.js";

/**
 * Seconds without an answer after which a failed call ends its channel. A new channel has this long
 * to connect, however short the calls' timeout.
 */
const MAX_SILENCE = 1;
const UNANSWERED: number[] = [status.DEADLINE_EXCEEDED, status.UNAVAILABLE];

const OPTIONS = {
  // Otherwise a new channel would share the old one's connection.
  "grpc.use_local_subchannel_pool": 1,
  // Otherwise each new channel would wait for a TXT record.
  "grpc.service_config_disable_resolution": 1,
  "grpc.initial_reconnect_backoff_ms": 100,
  // The server's own default for --max-response-bytes.
  "grpc.max_receive_message_length": 32 << 20,
};

export class GrpcConnection implements Connection {
  readonly #target: string;
  readonly #security: ChannelCredentials;
  readonly #metadata = new Metadata();
  readonly #timeout: number;
  #client: Client;
  #heardAt = 0;

  constructor({ address, token, caCert, timeout }: Server) {
    if (token) this.#metadata.set("authorization", `Bearer ${token}`);
    this.#timeout = timeout;
    const roots = caCert === undefined ? null : Buffer.from(caCert);
    this.#security = roots || address.startsWith("https://") ? credentials.createSsl(roots) : credentials.createInsecure();
    this.#target = address.replace(/^https?:\/\/|\/$/g, "");
    this.#client = this.#open();
  }

  call<T>(method: string, request: Uint8Array, decode: (response: Uint8Array) => T, world?: string): Promise<Reply<T>> {
    const metadata = this.#metadata.clone();
    if (world) metadata.set("leadshot-world", world);
    const deadline = Date.now() + Math.ceil(this.#timeout * 1000);
    const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes);
    return new Promise((resolve) => {
      this.#client.makeUnaryRequest(`/leadshot.v1.AimService/${method}`, toBuffer, decode, request, metadata, { deadline }, (error, response) => {
        resolve(error ? describe(error) : { response: response as T });
      });
    });
  }

  /** Replaces a silent channel, since gRPC would keep its connection and its address. */
  callEnded(code: number): void {
    if (!UNANSWERED.includes(code)) {
      this.#heardAt = wallTime();
    } else if (wallTime() >= this.#heardAt + MAX_SILENCE) {
      this.#client.close();
      this.#client = this.#open();
    }
  }

  close(): void {
    this.#client.close();
  }

  #open(): Client {
    this.#heardAt = wallTime();
    return new Client(this.#target, this.#security, OPTIONS);
  }
}

function describe({ code, details: message, metadata }: ServiceError): Reply<never> {
  // These are google.rpc.Status.details, each an Any with a type's URL and a value.
  const details = metadata.get("grpc-status-details-bin").flatMap((encoded) => findFields(Buffer.from(encoded), 3));
  const badRequest = details.find((any) => new TextDecoder().decode(findFields(any, 1)[0]).endsWith(".BadRequest"));
  const field = badField(badRequest && findFields(badRequest, 2)[0]);
  return { error: RequestError.create({ code, message, field }), incurable: metadata.get("grpc-retry-pushback-ms").length > 0 };
}
