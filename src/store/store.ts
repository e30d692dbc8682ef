// The interface that both database drivers implement, and the errors that they throw.

import type { Topic } from "./queries/base.ts";
import type { Tx } from "./tx.ts";

/** The database, whichever it is. Never wait on the network inside `transaction` or `read`. */
export type Store = {
  /** Whether other servers may be at work on it too. */
  readonly shared: boolean;
  /** Whether a write has just waited for seconds in vain, since another process holds the lock. */
  readonly lockedOut: boolean;
  /** One writer at a time, among all processes. Commits durably if `work` resolves, and rolls back if it throws. */
  transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
  /** For a long transaction to ask between its pieces of work: whether to commit now, since others wait. */
  shouldCommit(): Promise<boolean>;
  /** For long work to call between its transactions. Those who wait go first. */
  giveWay(): Promise<void>;
  /**
   * Like `giveWay`, for between the parts of a large write. SQLite also checkpoints, so that no one checkpoint is long.
   */
  checkpoint(): Promise<void>;
  /** Sees one consistent state. */
  read<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
  /** Calls `listener` after each commit that touched the topic, and returns the way to stop. */
  listen(topic: Topic, listener: () => void): () => void;
  /** Calls the listeners if another process has committed since the last look. */
  lookForOutsideChanges(): Promise<void>;
  /** Unless the database is shared, makes this process its only server. Throws if another server has it. */
  lockToThisServer(): void;
  /** Whether this is the one server that reads the mailbox. Ask every second: a leader that stops is replaced. */
  lead(): Promise<boolean>;
  close(): Promise<void>;
};

/** The database is at fault (full, locked, unreachable), not the work, so the work is to be tried again. */
export class StoreUnavailable extends Error {}

export class NewerDatabase extends Error {
  constructor() {
    super("it was written by a newer release of Intray, so upgrade Intray to open it");
  }
}
