// Encoded protobuf, for messages that are joined as bytes or have no type here.

import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { TickWorldRequest } from "#messages";

/** The number of TickWorldRequest.tick. */
const TICK_FIELD = 3;

export function concat(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A TickWorldRequest around an encoded InterceptStreamRequest. */
export function tickRequest(world: string, sequence: bigint, tick: Uint8Array): Uint8Array {
  const request = TickWorldRequest.encode(TickWorldRequest.create({ world, open: sequence === 0n, sequence }));
  return request.tag(TICK_FIELD, WireType.LengthDelimited).bytes(tick).finish();
}

/** Opening the world afresh makes the sequence right, whatever became of the last call. */
export function closeRequest(world: string): Uint8Array {
  return TickWorldRequest.encode(TickWorldRequest.create({ world, open: true, close: true })).finish();
}

/** Returns each length-delimited field with that number, or none if the message is malformed. */
export function findFields(message: Uint8Array, number: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const found = [];
  try {
    while (reader.pos < reader.len) {
      const [field, type] = reader.tag();
      if (field === number && type === WireType.LengthDelimited) found.push(reader.bytes());
      else reader.skip(type);
    }
    return found;
  } catch {
    return [];
  }
}

/** Returns the field that a google.rpc.BadRequest names, or an empty string. */
export function badField(badRequest: Uint8Array = new Uint8Array()): string {
  const [field] = findFields(badRequest, 1).flatMap((violation) => findFields(violation, 1));
  return new TextDecoder().decode(field);
}
