// Tells the owners, once, when the mailbox has been out of reach for long enough that it is no passing fault.

import { limits } from "../../limits.ts";
import type { Tx } from "../../store/tx.ts";
import type { Gateway } from "../gateway.ts";
import { tellOwners } from "../notify.ts";
import { sceneOf } from "../scene.ts";
import { storedWords } from "../send/outcome.ts";

/** It is there from when the owners were told until the mailbox is read again, so a restart does not tell them twice. */
const FACT = "owners told of an outage at";

export async function isOutage(tx: Tx): Promise<boolean> {
  return (await tx.facts.find(FACT)) !== undefined;
}

/** Neither method throws. If the database cannot be written, the next call tries again. */
export class OutageWatch {
  readonly #gateway: Gateway;
  #failingSince: number | null = null;
  /** Undefined until this process has looked. */
  #told: boolean | undefined;

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  async failing(words: string): Promise<void> {
    const now = this.#gateway.now();
    this.#failingSince = Math.min(this.#failingSince ?? Infinity, now.getTime());
    if (this.#told || now.getTime() - this.#failingSince < limits.outage) return;
    await this.#note(true, async (tx) => {
      if (await isOutage(tx)) return;
      await tx.facts.set(FACT, now.toISOString());
      await tellOwners(await sceneOf(tx, now, "intray"), { kind: "outage", words: storedWords(words) });
    });
  }

  async swept(): Promise<void> {
    const mayBeTold = this.#told !== false;
    this.#failingSince = null;
    if (mayBeTold) await this.#note(false, (tx) => tx.facts.remove(FACT));
  }

  async #note(told: boolean, work: (tx: Tx) => Promise<void>): Promise<void> {
    try {
      await this.#gateway.store.transaction(work);
      this.#told = told;
    } catch (err) {
      this.#gateway.log.warn({ err }, "Cannot record the state of the mailbox");
    }
  }
}
