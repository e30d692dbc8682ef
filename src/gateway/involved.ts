// A change wakes every waiting check. One query tells them all which of them need look again.

import type { Store } from "../store/store.ts";
import type { Roster } from "../tasks/roster.ts";

/** `members` are those involved in the tasks that changed, and `head` is the number of the latest change. */
export type Involved = { head: number; members: Set<number>; roster: Roster };

const queued = new WeakMap<Store, Map<number, Promise<Involved>>>();

/** For the changes after number `after`. Callers share a read until it begins, since after that it may miss a change. */
export function involvedSince(store: Store, after: number): Promise<Involved> {
  const reads = queued.get(store) ?? new Map<number, Promise<Involved>>();
  queued.set(store, reads);
  const shared = reads.get(after);
  if (shared) return shared;
  const close = (): void => {
    if (reads.get(after) === read) reads.delete(after);
  };
  const read: Promise<Involved> = store
    .read(async (tx) => {
      close();
      const head = await tx.activity.head();
      return { head, members: await tx.search.involved(after), roster: await tx.members.roster() };
    })
    .finally(close);
  reads.set(after, read);
  return read;
}
