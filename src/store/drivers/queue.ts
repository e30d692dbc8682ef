import { setImmediate } from "node:timers/promises";
import { Mutex } from "async-mutex";

/** How long work goes on before sockets are read. A request waits about this long for each of its turns. */
const GLANCE = 3;
/** Other processes cannot be seen to wait, so no turn goes on for longer than this. */
const LONGEST = 200;

/** Long work must still get on when requests never stop. */
const COURTESY = 20;

/** One at a time, in the order of asking. */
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

  /** For whoever has the turn: whether to end it now. A request cannot ask for one until its socket has been read. */
  async shouldCommit(): Promise<boolean> {
    return (await this.yieldToSockets()) && (this.#waiting > 0 || this.#glanced - this.#began > LONGEST);
  }

  /** A request takes a turn for its token and another for its work, and should not wait behind long work for each. */
  async giveWay(): Promise<void> {
    const end = performance.now() + COURTESY;
    do {
      await this.take(() => {});
      await setImmediate();
    } while (this.#mutex.isLocked() && performance.now() < end);
  }
}
