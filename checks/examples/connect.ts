// Shows that Connect's own client gets, over HTTP/1.1, what it gets over gRPC.
// Standard input has the requests to compare, one InterceptRequest in JSON a line.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { create, fromJsonString, toJson } from "@bufbuild/protobuf";
import { Code, ConnectError, createClient, type Client, type Interceptor, type Transport } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { ADDRESS, DEADLINE_MS } from "../../examples/typescript/src/settings.js";
import * as pb from "./gen/leadshot/v1/aim_pb.js";

type AimClient = Client<typeof pb.AimService>;

const common = { baseUrl: `http://${ADDRESS}`, defaultTimeoutMs: DEADLINE_MS };
const http1 = { ...common, httpVersion: "1.1" } as const;

const PROTOCOLS: Record<string, (interceptors: Interceptor[]) => Transport> = {
  "Connect with JSON": (interceptors) => createConnectTransport({ ...http1, interceptors, useBinaryFormat: false }),
  "Connect with protobuf": (interceptors) => createConnectTransport({ ...http1, interceptors, useBinaryFormat: true }),
  "gRPC-Web": (interceptors) => createGrpcWebTransport({ ...http1, interceptors }),
};

/** Gives the server a millisecond, and leaves the client's own timer long, so that only the server can time out. */
const hurryServer: Interceptor = (next) => (request) => {
  if (request.header.has("grpc-timeout")) request.header.set("grpc-timeout", "1m");
  else request.header.set("connect-timeout-ms", "1");
  return next(request);
};

/** Far more than a millisecond's work. */
const SLOW_BATCH = create(pb.InterceptBatchRequestSchema, {
  requests: Array.from({ length: 2000 }, () => ({
    target: { position: { x: 300 }, velocity: { z: 10 } },
    projectile: { launch: { case: "speed" as const, value: 200 }, gravity: { y: -9.81 }, quadraticDrag: 0.002 },
  })),
});

function describeError(reason: unknown): object {
  const { code, rawMessage, details } = ConnectError.from(reason);
  return { code, rawMessage, details: details.map((detail) => ("type" in detail ? [detail.type, [...detail.value]] : detail)) };
}

async function askEverything(client: AimClient, requests: pb.InterceptRequest[]): Promise<unknown[]> {
  const answers: unknown[] = [];
  for (const request of requests) {
    answers.push(await client.intercept(request).then((answer) => toJson(pb.InterceptResponseSchema, answer), describeError));
  }
  answers.push(toJson(pb.InterceptBatchResponseSchema, await client.interceptBatch({ requests })));

  const projectile = { launch: { case: "speed", value: 50 } } as const;
  const candidates = [{ position: { x: 90 } }, { position: { x: 40 }, velocity: { y: 30 } }];
  answers.push(toJson(pb.SelectTargetResponseSchema, await client.selectTarget({ request: { projectile }, candidates })));
  const volley = { projectile, shooterPositions: [0, 0, 0], targetPositions: [90, 0, 0, 0, 40, 0] };
  answers.push(toJson(pb.InterceptVolleyResponseSchema, await client.interceptVolley(volley)));
  return answers;
}

const lines = (await text(process.stdin)).trim().split("\n");
const requests = lines.map((line) => fromJsonString(pb.InterceptRequestSchema, line));
const expected = await askEverything(createClient(pb.AimService, createGrpcTransport(common)), requests);
assert.match(JSON.stringify(expected), /google\.rpc\.BadRequest/, "no request was refused with details");

for (const [name, transport] of Object.entries(PROTOCOLS)) {
  assert.deepEqual(await askEverything(createClient(pb.AimService, transport([])), requests), expected);
  console.log(`ok: ${name} gets gRPC's answers, errors and error details`);

  const started = performance.now();
  await assert.rejects(createClient(pb.AimService, transport([hurryServer])).interceptBatch(SLOW_BATCH), {
    code: Code.DeadlineExceeded,
  });
  assert.ok(performance.now() - started < DEADLINE_MS, "it was the client that timed out");
  console.log(`ok: the server keeps the timeout of ${name}`);
}
