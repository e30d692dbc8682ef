// A change wakes every waiting check. One query tells them all which of them need look again.

import type { Store } from "../../store/store.ts";
import type { Roster } from "../../tasks/roster.ts";

/** `members` are those involved in the tasks that changed, and `head` is the number of the latest change. */
export type Involved = { head: number; members: Set<number>; roster: Roster };

/** One read, and the earliest change that any who share it has seen. */
type Round = { after: number; begun: boolean; read: Promise<Involved> };

const latest = new WeakMap<Store, Round>();

/**
 * For the changes after number `after`, and perhaps a few before. Rounds take turns, and callers share one until it
 * begins, since after that it may miss a change.
 */
export function involvedSince(store: Store, after: number): Promise<Involved> {
  const last = latest.get(store);
  if (last && !last.begun) {
    last.after = Math.min(last.after, after);
    return last.read;
  }
  const begin = (): Promise<Involved> => {
    round.begun = true;
    return store.read(async (tx) => {
      const head = await tx.activity.head();
      return { head, members: await tx.search.involved(round.after), roster: await tx.members.roster() };
    });
  };
  const round: Round = { after, begun: false, read: Promise.resolve(last?.read).then(begin, begin) };
  latest.set(store, round);
  return round.read;
}
