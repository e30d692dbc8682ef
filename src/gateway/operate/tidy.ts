// Periodic clean-up of stored mail, blobs and idempotency keys.

import { limits, units } from "../../limits.ts";
import type { Tx } from "../../store/tx.ts";
import type { Gateway } from "../gateway.ts";
import { restoredAt } from "./restore.ts";

/**
 * A new blob is loose until a transaction keeps it, which takes moments. One still loose after this long is garbage.
 */
const LOOSE_FOR = units.HOUR;

/** Keeps each transaction short when a new setting lets years of mail go. */
const BATCH = 100;

/**
 * Frees what is no longer needed: mail past the quota or older than `keepMail`, blobs that nothing refers to, old
 * idempotency keys.
 */
export async function tidy({ store, now }: Gateway, keepMail: number | null = null): Promise<void> {
  const ago = (span: number): Date => new Date(now().getTime() - span);
  const drop = async (tx: Tx, { id, blob }: { id: number; blob: string | null }): Promise<void> => {
    if (blob) await tx.blobs.drop(blob);
    await tx.inbox.dropBlob(id);
  };
  const dropOld = async (tx: Tx, before: Date, afterId: number): Promise<number | undefined> => {
    // Mail that a restore holds is already old when it is first seen, so its age counts from the restore.
    const sparesHeld = ((await restoredAt(tx)) ?? before) > before;
    const old = await tx.upkeep.storedMail({ before, afterId, sparesHeld }, BATCH);
    for (const mail of old) await drop(tx, mail);
    return old[BATCH - 1]?.id;
  };

  for (let next: number | undefined = 0; keepMail !== null && next !== undefined; ) {
    const afterId: number = next;
    next = await store.transaction((tx) => dropOld(tx, ago(keepMail), afterId));
  }
  await store.transaction(async (tx) => {
    await tx.upkeep.rewind(now());
    await tx.idempotency.forget(ago(limits.idempotencyLife));
    const stored = await tx.inbox.prunable();
    let excess = stored.reduce((total, { bytes }) => total + bytes, 0) - limits.unappliedMailBytes;
    for (const mail of stored) {
      if (excess <= 0) break;
      await drop(tx, mail);
      excess -= mail.bytes;
    }
  });
  while (await store.transaction((tx) => tx.blobs.clearOne(ago(LOOSE_FOR))));
}
