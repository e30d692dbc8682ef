// Runs transactions one at a time, and tells long work when to make way for requests.

import { setImmediate } from "node:timers/promises";
import { Mutex } from "async-mutex";

/** How many milliseconds work goes on before sockets are read. A request waits about this long for each transaction. */
const GLANCE = 3;
/** We cannot see whether another process is waiting, so long work commits after this many milliseconds anyway. */
const LONGEST = 200;

/** Long work gives way for at most this many milliseconds, so that it gets on even if requests never stop. */
const COURTESY = 20;

/** Runs work one piece at a time, in the order of asking. */
export class TransactionQueue {
  readonly #mutex = new Mutex();
  #waiting = 0;
  #began = 0;
  #glanced = 0;

  take<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    this.#waiting++;
    return this.#mutex.runExclusive(() => {
      this.#waiting--;
      this.#began = performance.now();
      return work();
    });
  }

  /** Lets sockets be read, unless that has only just happened. Says whether it did. */
  async yieldToSockets(): Promise<boolean> {
    if (performance.now() - this.#glanced < GLANCE) return false;
    await setImmediate();
    this.#glanced = performance.now();
    return true;
  }

  /**
   * Whether the running transaction should end now. Sockets are read first, since a request cannot queue until then.
   */
  async shouldCommit(): Promise<boolean> {
    return (await this.yieldToSockets()) && (this.#waiting > 0 || this.#glanced - this.#began > LONGEST);
  }

  /**
   * Pauses long work until the queue is empty. A request needs one transaction for its token and another for its work,
   * and should not wait behind long work for each.
   */
  async giveWay(): Promise<void> {
    const end = performance.now() + COURTESY;
    do {
      await this.take(() => {});
      await setImmediate();
    } while (this.#mutex.isLocked() && performance.now() < end);
  }
}
