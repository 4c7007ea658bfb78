// The channel to a server, and what every call on it carries.

import { Client, credentials, Metadata, status, type ChannelCredentials } from "@grpc/grpc-js";
import { wallTime } from "./clock.js";
import { AimServiceService, InterceptStreamResponse, RequestError } from "./gen/leadshot/v1/aim.js";

/** `incurable` tells a call that is too large from one that a busy server has shed, since both have the same code. */
export type Reply = { tick: InterceptStreamResponse } | { error: RequestError; incurable: boolean };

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

export class Connection {
  readonly #target: string;
  readonly #security: ChannelCredentials;
  readonly #metadata = new Metadata();
  readonly #timeout: number;
  #client: Client;
  #heardAt = 0;

  constructor(address: string, token: string | undefined, caCert: string | Uint8Array | undefined, timeout: number) {
    if (!(timeout > 0 && timeout <= 3600)) throw new RangeError("timeout must be above 0, and at most 3600 seconds");
    // gRPC's own complaint would quote the token.
    if (token && !/^[ -~]+$/.test(token)) throw new RangeError("token must be printable ASCII, with no line break");
    if (token) this.#metadata.set("authorization", `Bearer ${token}`);
    this.#timeout = timeout;
    const roots = caCert === undefined ? null : Buffer.from(caCert);
    this.#security = roots || address.startsWith("https://") ? credentials.createSsl(roots) : credentials.createInsecure();
    this.#target = address.replace(/^https?:\/\/|\/$/g, "");
    this.#client = this.#open();
  }

  /** `request` is an encoded TickWorldRequest. */
  tickWorld(world: string, request: Uint8Array, done: (reply: Reply) => void): void {
    const { path, responseDeserialize } = AimServiceService.tickWorld;
    const metadata = this.#metadata.clone();
    metadata.set("leadshot-world", world);
    const deadline = Date.now() + Math.ceil(this.#timeout * 1000);
    const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes);
    this.#client.makeUnaryRequest(path, toBuffer, responseDeserialize, request, metadata, { deadline }, (error, response) => {
      if (error) {
        const incurable = error.metadata.get("grpc-retry-pushback-ms").length > 0;
        done({ error: RequestError.create({ code: error.code, message: error.details }), incurable });
      } else {
        done({ tick: response?.tick ?? InterceptStreamResponse.create() });
      }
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
