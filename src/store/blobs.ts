// Raw mail and files are written, read and copied a chunk at a time, so that a large one never holds up other work.

import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { limits } from "../limits.ts";
import type { Chunk } from "./queries/blobs.ts";
import type { Store } from "./store.ts";
import type { Tx } from "./tx.ts";

/** Well under either database's limit on the values in one statement. */
const CHUNKS_PER_WRITE = 500;

/**
 * Stores each item's bytes and gives it a `blob` id. The transaction that refers to a blob must `keep` it. Small items
 * share a commit, and `lastly` runs in the last transaction.
 */
export async function writeBlobs<Item extends { bytes: Uint8Array }>(
  store: Store,
  items: Item[],
  now: Date,
  lastly?: (tx: Tx, stored: (Item & { blob: string })[]) => Promise<void>,
): Promise<(Item & { blob: string })[]> {
  const stored = items.map((item) => ({ blob: newBlobId(now), ...item }));
  let batch: Chunk[] = [];
  let size = 0;
  for (const chunk of stored.flatMap(chunksOf)) {
    if (size + chunk.bytes.length > limits.chunkBytes || batch.length === CHUNKS_PER_WRITE) {
      await store.transaction((tx) => tx.blobs.write(batch, now));
      await store.checkpoint();
      batch = [];
      size = 0;
    }
    batch.push(chunk);
    size += chunk.bytes.length;
  }
  if (batch.length === 0 && !lastly) return stored;
  await store.transaction(async (tx) => {
    await tx.blobs.write(batch, now);
    await lastly?.(tx, stored);
  });
  return stored;
}

// The time comes first so that new chunks go to the end of their index.
function newBlobId(now: Date): string {
  return now.getTime().toString(36) + randomHex();
}

// 80 random bits. They come from a UUID because Node draws those from a pool, which is faster than `randomBytes`.
function randomHex(): string {
  const uuid = randomUUID();
  return uuid.slice(0, 8) + uuid.slice(24);
}

// The last chunk is always short, if need be empty, which is how a reader knows the end.
function chunksOf({ blob, bytes }: { blob: string; bytes: Uint8Array }): Chunk[] {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return Array.from({ length: Math.floor(whole.length / limits.chunkBytes) + 1 }, (_, n) => {
    return { blob, n, bytes: whole.subarray(n * limits.chunkBytes, (n + 1) * limits.chunkBytes) };
  });
}

export async function* streamBlob(store: Store, blob: string): AsyncGenerator<Buffer> {
  for (let n = 0; ; n++) {
    const bytes = (await store.read((tx) => tx.blobs.chunks([blob], n))).get(blob);
    if (!bytes) throw new Error(`Chunk ${n} of the blob ${blob} is missing`);
    yield bytes;
    if (bytes.length < limits.chunkBytes) return;
  }
}

/** `first` is its first chunk, if that has been read already. For a small blob it is the whole. */
export async function readBlob(store: Store, blob: string, first?: Buffer): Promise<Buffer> {
  if (first && first.length < limits.chunkBytes) return first;
  const pieces: Buffer[] = [];
  for await (const bytes of streamBlob(store, blob)) {
    pieces.push(bytes);
    // On PostgreSQL, reading a chunk slows the queries of whoever holds the write lock, so let waiting writers go
    // first.
    if (bytes.length === limits.chunkBytes) await store.giveWay();
  }
  return joined(pieces);
}

/** Copying or hashing 30 MB takes tens of milliseconds, so this gives pieces and lets requests be served in between. */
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
