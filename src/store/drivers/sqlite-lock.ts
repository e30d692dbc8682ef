// SQLite's lock keeps no queue: a process that waits gets it only by trying while it is free.

import { setTimeout } from "node:timers/promises";
import { units } from "../../limits.ts";

/** In a backlog the server would never be seen without the lock, so it leaves it free for `BREAK` this often. */
const BREAK_EVERY = 250;
const BREAK = 3;
/** Far longer than any other process of ours holds it, short of an import. */
export const PATIENCE = 5 * units.SECOND;

/** Takes the write lock in a way that is fair to other processes, such as the command line. */
export class WriteLock {
  #heldSince = 0;
  #freedAt = 0;

  /** `tryToBegin` throws if the lock is held. It is called again while `isBusy` says that this is why. */
  async take(tryToBegin: () => void, isBusy: (error: unknown) => boolean): Promise<void> {
    const hadBreak = performance.now() - this.#freedAt >= BREAK;
    const needsBreak = !hadBreak && performance.now() - this.#heldSince > BREAK_EVERY;
    if (needsBreak) await setTimeout(BREAK);
    if (hadBreak || needsBreak) this.#heldSince = performance.now();
    for (const end = performance.now() + PATIENCE; ; await setTimeout(1)) {
      try {
        return tryToBegin();
      } catch (error) {
        if (!isBusy(error) || performance.now() > end) throw error;
      }
    }
  }

  freed(): void {
    this.#freedAt = performance.now();
  }
}
