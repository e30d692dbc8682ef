// Copying 30 MB takes tens of milliseconds, so such work is done a piece at a time, with requests served in between.

import { setImmediate } from "node:timers/promises";
import { limits } from "../limits.ts";

export async function* inPieces(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += limits.chunkBytes) {
    if (at > 0) await setImmediate();
    yield bytes.subarray(at, at + limits.chunkBytes);
  }
}

/** A copy of the parts, end to end, in memory of its own. */
export async function joined(parts: Uint8Array[]): Promise<Buffer> {
  const whole = Buffer.allocUnsafeSlow(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    if (at > 0) await setImmediate();
    for await (const piece of inPieces(part)) {
      whole.set(piece, at);
      at += piece.length;
    }
  }
  return whole;
}
