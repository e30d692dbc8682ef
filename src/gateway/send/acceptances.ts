import type { Letter } from "../../mail/write/letter.ts";
import { StoreUnavailable } from "../../store/store.ts";
import { withoutKeys } from "../../tasks/keys.ts";
import type { Queued } from "../../tasks/mail-record.ts";
import { everyOne } from "../every-one.ts";
import type { Gateway } from "../gateway.ts";
import type { Accepted } from "../ports.ts";
import { type Scene, sceneOf } from "../scene.ts";
import { startClock } from "./outcome.ts";

type Acceptance = { mail: Queued; copy: Queued["copy"]; providerId: string | undefined };

/**
 * Mail that the server has taken and the database still calls queued. Several share a commit. If that fails they wait
 * here, so that a full disk does not have the same cards sent again and again.
 */
export class Acceptances {
  readonly #gateway: Gateway;
  readonly #waiting: Acceptance[] = [];

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  add(mail: Queued, { to, subject, text }: Letter, { providerId }: Accepted): void {
    this.#waiting.push({ mail, copy: { to, subject, text: withoutKeys(text) }, providerId });
  }

  record(): Promise<void> {
    return this.#record(this.#waiting.splice(0));
  }

  async #record(taken: Acceptance[]): Promise<void> {
    const { store, now } = this.#gateway;
    if (taken.length === 0) return;
    try {
      await store.transaction(async (tx) => {
        const scene = await sceneOf(tx, now(), "intray");
        for (const acceptance of taken) await markSent(scene, acceptance);
      });
    } catch (error) {
      if (error instanceof StoreUnavailable) this.#waiting.push(...taken);
      // One that cannot be recorded must not have the others sent again.
      else if (taken.length > 1) return void (await everyOne(taken.map((one) => this.#record([one]))));
      throw error;
    }
  }
}

async function markSent(scene: Scene, { mail, copy, providerId }: Acceptance): Promise<void> {
  // Its bounce may have been applied while we waited for the server's answer.
  const bounced = (await scene.tx.outbox.find(mail.id))?.state === "bounced";
  await scene.tx.outbox.update(mail.id, {
    ...(!bounced && { state: "sent", reason: "" }),
    sentAt: scene.now,
    providerId,
    copy,
  });
  await startClock(scene, mail);
}
