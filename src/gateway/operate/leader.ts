// Runs the work that only one server may do at a time, for as long as this server is the leader.

import { carrierStates, type Gateway, type Health } from "../gateway.ts";

const FACT = "reader's state";

/** What the leader runs: the poller, the applying of mail, and the timers. */
export type Duty = { stop(): Promise<void> };

/** Of several servers, one at a time reads the mailbox. The others show its state as their own. */
export class Lead {
  readonly #gateway: Gateway;
  readonly #health: Health;
  readonly #start: () => Duty;
  #duty: Duty | undefined;
  #published: Health["imap"] | undefined;

  constructor(gateway: Gateway, health: Health, start: () => Duty) {
    this.#gateway = gateway;
    this.#health = health;
    this.#start = start;
  }

  /** Starts or stops reading, as the database decides. A server that cannot reach it stands down. */
  async step(): Promise<void> {
    const { store, log } = this.#gateway;
    const leads = await store.lead().catch(async (error) => {
      await this.stop();
      throw error;
    });
    if (!leads) return this.#follow();
    if (!this.#duty) {
      if (store.shared) log.info({}, "This server now reads the mailbox");
      this.#health.imap = "starting";
      this.#duty = this.#start();
    }
    const state = this.#health.imap;
    if (!store.shared || state === this.#published) return;
    await store.transaction((tx) => tx.facts.set(FACT, state));
    this.#published = state;
  }

  async #follow(): Promise<void> {
    await this.stop();
    const published = await this.#gateway.store.read((tx) => tx.facts.find(FACT));
    this.#health.imap = carrierStates.find((state) => state === published) ?? "starting";
  }

  async stop(): Promise<void> {
    const duty = this.#duty;
    this.#duty = undefined;
    this.#published = undefined;
    await duty?.stop();
  }
}
