// Where the carriers hand mail in. Each mail is stored whole before anything reads it.

import { createHash } from "node:crypto";
import { inPieces, writeBlobs } from "../../store/blobs.ts";
import type { Gateway } from "../gateway.ts";
import type { Arrival, Intake } from "../ports.ts";

export function createIntake(gateway: Gateway, address: string, reports: Pick<Intake, "swept" | "failing">): Intake {
  const { store, now } = gateway;
  return {
    ...reports,
    // The start is kept under the address. If the host or login is respelt, the mailbox is then rescanned from that
    // start, and not taken for a new one whose mail so far is ignored.
    begin: () =>
      store.transaction(async (tx) => {
        const name = `reading ${address} since`;
        const known = await tx.facts.find(name);
        return { since: new Date(known ?? (await tx.facts.set(name, now().toISOString()))), first: !known };
      }),
    position: ({ mailbox, folder }) => store.read((tx) => tx.positions.find(mailbox, folder)),
    async store(arrivals, moved) {
      await writeBlobs(store, await unseen(gateway, arrivals), now(), async (tx, written) => {
        await tx.blobs.keep(written.map(({ blob }) => blob));
        await tx.inbox.add(
          written.map(({ blob, digest, size, bytes, origin, arrivedAt }) => {
            return { blob, digest, size, storedBytes: bytes.length, origin, arrivedAt };
          }),
        );
        if (moved) await tx.positions.save(moved);
      });
    },
  };
}

async function unseen(
  { store }: Gateway,
  arrivals: Arrival[],
): Promise<(Arrival & { bytes: Uint8Array; digest: string })[]> {
  const fresh = [];
  for (const arrival of arrivals) {
    const digest = await digestOf(arrival.raw);
    if (arrival.rescanned && (await store.read((tx) => tx.inbox.hasBytes(digest)))) continue;
    fresh.push({ bytes: arrival.raw, digest, ...arrival });
  }
  return fresh;
}

async function digestOf(raw: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of inPieces(raw)) hash.update(piece);
  return hash.digest("base64url");
}
