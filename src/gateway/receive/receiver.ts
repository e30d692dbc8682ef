// Decides when the timers may fire: only once the mail that was in the mailbox has been applied.

import type { Patience } from "../../tasks/rules/timers.ts";
import type { Gateway, Mailbox } from "../gateway.ts";
import { checkTimers } from "../work/timers.ts";
import { MailApplier } from "./apply-mail.ts";

/** Applies stored mail, and then acts on the timers that had run out when the last sweep began. */
export class Receiver {
  readonly #gateway: Gateway;
  readonly #applier: MailApplier;
  readonly #patience: Patience;
  #sweptAt: Date | null = null;

  constructor(gateway: Gateway, mailbox: Mailbox, patience: Patience) {
    this.#gateway = gateway;
    this.#applier = new MailApplier(gateway, mailbox);
    this.#patience = patience;
  }

  /** All the mail that was in the mailbox at `startedAt` is stored. */
  swept(startedAt: Date): void {
    this.#sweptAt = startedAt;
  }

  /** Gives when to call again, or null if no mail waits. */
  async step(): Promise<Date | null> {
    const next = await this.#applier.step();
    const sweptAt = this.#sweptAt;
    const idle = next === null || next > this.#gateway.now();
    if (!idle || !sweptAt) return next;
    const checked = await checkTimers(this.#gateway, this.#patience, sweptAt);
    // Another sweep may have ended meanwhile, and its timers are still to be checked.
    if (checked && this.#sweptAt === sweptAt) this.#sweptAt = null;
    return next;
  }

  stop(): Promise<void> {
    return this.#applier.stop();
  }
}
