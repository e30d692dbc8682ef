// Hands out the pool's connections. A server may hang for minutes on one recipient, so while any of them is stuck, a mail
// that would have to wait gets a spare connection of its own.

import { units } from "../limits.ts";

/** A connection that has been at one mail for this long counts as stuck. */
const STUCK_AFTER = 2 * units.SECOND;

export class Connections {
  readonly #free: { pooled: number; spare: number };
  readonly #waiting: ((isSpare: boolean) => void)[] = [];
  #stuck = 0;

  constructor(pooled: number, spare: number) {
    this.#free = { pooled, spare };
  }

  async use<Result>(work: (isSpare: boolean) => Promise<Result>): Promise<Result> {
    const isSpare = await new Promise<boolean>((resolve) => {
      this.#waiting.push(resolve);
      this.#handOut();
    });
    let isStuck = false;
    const timer = setTimeout(() => {
      isStuck = true;
      this.#stuck++;
      this.#handOut();
    }, STUCK_AFTER);
    try {
      return await work(isSpare);
    } finally {
      clearTimeout(timer);
      if (isStuck) this.#stuck--;
      this.#free[isSpare ? "spare" : "pooled"]++;
      this.#handOut();
    }
  }

  #handOut(): void {
    while (this.#waiting.length > 0) {
      const kind = this.#free.pooled > 0 ? "pooled" : this.#stuck > 0 && this.#free.spare > 0 ? "spare" : null;
      if (!kind) return;
      this.#free[kind]--;
      this.#waiting.shift()?.(kind === "spare");
    }
  }
}
