// Keeps the members in memory between transactions, since nearly every one of them needs the members.

import type { Roster } from "../../tasks/roster.ts";
import type { Tx } from "../tx.ts";

export class MemberCache {
  #kept: { roster: Roster | undefined; version: unknown } | undefined;

  /** `version` is whatever the database gives that changes when another process has changed a member. */
  at(version: unknown): Roster | undefined {
    return this.#kept?.version === version ? this.#kept?.roster : undefined;
  }

  /** Call it once `tx` has committed, with the version that it began at. */
  keep({ members }: Tx, version: unknown): void {
    // A transaction that changed a member holds a roster that no longer matches `version`, so nothing is kept.
    if (members.changed) this.#kept = undefined;
    else if (members.known) this.#kept = { roster: members.known, version };
  }
}
