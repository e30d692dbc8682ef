// Works through the queue of outgoing mail. A mail stays queued until the server has accepted it.

import { setImmediate, setTimeout } from "node:timers/promises";
import { backoff, units } from "../../limits.ts";
import type { Letter } from "../../mail/write/letter.ts";
import { StoreUnavailable } from "../../store/store.ts";
import { withoutKeys } from "../../tasks/keys.ts";
import { type Queued, queuedId } from "../../tasks/mail-record.ts";
import { getsMail } from "../../tasks/member.ts";
import { stillTrue } from "../../tasks/rules/who-is-told.ts";
import { taskId } from "../../tasks/task-id.ts";
import { everyOne, type Gateway, type Health, type Post } from "../gateway.ts";
import type { Accepted, Failure } from "../ports.ts";
import { type Scene, sceneOf } from "../scene.ts";
import { type Gathered, gather, letterOf } from "./gather.ts";
import { lease, whileLeased } from "./lease.ts";
import { giveUp, startClock, storedWords } from "./outcome.ts";
import { countSends, room, whenRoom } from "./pace.ts";

/**
 * The longest pause after the mail server fails. It is short enough that mail flows soon after the server is back, and
 * long enough that failed logins do not get the account locked.
 */
const LONGEST_PAUSE = 30 * units.SECOND;

/** Works through the queue, and backs off as a whole while the server takes nothing. */
export class Sender {
  readonly #gateway: Gateway;
  readonly #post: Post;
  readonly #health: Health;
  readonly #accepted: Acceptances;
  #failures = 0;
  #pausedUntil = new Date(0);

  constructor(gateway: Gateway, post: Post, health: Health) {
    this.#gateway = gateway;
    this.#post = post;
    this.#health = health;
    this.#accepted = new Acceptances(gateway);
  }

  /** Gives when to call again, or null if nothing waits. */
  async step(): Promise<Date | null> {
    if (this.#gateway.now() < this.#pausedUntil) return this.#pausedUntil;
    const { transport } = this.#post;
    // After a failure, one login tests the server. If that fails too, each due mail gets its error without being sent.
    const failure = this.#health.smtp === "ok" ? null : await transport.check();
    const down: Failure | null = failure && { ...failure, failed: "server" };
    const post = down ? { ...this.#post, transport: { ...transport, send: async () => down } } : this.#post;
    const { next, server } = await sendMail(this.#gateway, post, this.#accepted);
    const words = down?.words ?? (typeof server === "object" ? server.down : undefined);
    if (words !== undefined) return this.#pause(words);
    this.#health.smtp = "ok";
    if (server === "ok" || next === null) this.#failures = 0;
    return next;
  }

  #pause(words: string): Date {
    const retryInMs = backoff(this.#failures++, LONGEST_PAUSE);
    this.#health.smtp = "failing";
    this.#gateway.log.warn({ words: storedWords(words), retryInMs }, "Cannot send mail");
    this.#pausedUntil = new Date(this.#gateway.now().getTime() + retryInMs);
    return this.#pausedUntil;
  }
}

/** A few mails for each connection of the pool. In a larger batch, a mail could go out of date while it waits. */
const BATCH = 12;

/** How long a sent mail waits for the rest of its batch, to share their commit. A crash in that time repeats it. */
const SHARED_COMMIT = 100;

/**
 * The longest wait before one mail is retried. If the server is at fault the whole queue pauses, so it can be short.
 */
const LONGEST_WAIT = { server: units.SECOND, later: 30 * units.MINUTE };

export type SendResult = {
  /** When to call again, or null if the queue is empty. */
  next: Date | null;
  /** What the attempts showed of the server. Left out if there were none. */
  server?: "ok" | { down: string };
};

/** Sends the next few mails, each the oldest of its thread. A mail stays queued until the server has accepted it. */
export async function sendMail(gateway: Gateway, post: Post, accepted: Acceptances): Promise<SendResult> {
  const { store, now } = gateway;
  await accepted.record();
  const takenAt = now();
  const batch = await store.transaction(async (tx) => {
    const taken = await takeUp(await sceneOf(tx, now(), "intray"), post);
    for (const { sheet } of taken) await lease(gateway, tx, sheet.mail);
    await countSends(tx, post.rate, takenAt, taken.length);
    return taken;
  });
  const results = await deliverAll(gateway, post, accepted, batch);
  const down = results.filter((result): result is Failure => "failed" in result && result.failed === "server");
  if (post.rate && batch.length > 0) {
    // The provider counts a mail when it receives it. So move the count to now, and drop the mails that never reached
    // it.
    await store.transaction(async (tx) => {
      await countSends(tx, post.rate, takenAt, -batch.length);
      await countSends(tx, post.rate, now(), batch.length - down.length);
    });
  }
  const next = await store.read(async (tx) => {
    const more = (await tx.outbox.sendable(now(), 1)).length > 0;
    return whenRoom(tx, post.rate, now(), more ? now() : await tx.outbox.nextDue("mail"));
  });
  if (down[0] && down.length === results.length) return { next, server: { down: storedWords(down[0].words) } };
  return { next, server: results.length > 0 ? "ok" : undefined };
}

async function takeUp(scene: Scene, post: Post): Promise<Gathered[]> {
  const batch: Gathered[] = [];
  const allowed = await room(scene.tx, post.rate, scene.now);
  for (const mail of await scene.tx.outbox.sendable(scene.now, BATCH)) {
    const why = await whyNot(scene, mail);
    if (why) {
      await scene.tx.outbox.update(mail.id, { state: "skipped", why });
      await startClock(scene, mail);
    } else if (batch.length < allowed) {
      batch.push(await gather(scene, post, mail));
    }
  }
  return batch;
}

async function whyNot({ tx, roster }: Scene, mail: Queued): Promise<string | null> {
  const to = roster.byId(mail.member);
  if (!getsMail(to)) return `${to.name} gets no mail any more.`;
  const task = await tx.tasks.find(mail.task);
  if (!task) return null;
  if (!stillTrue(mail, task, to)) return "A newer change made it untrue.";
  const thread = { member: to.id, task: task.id };
  if (mail.occasion.kind === "card" && (await tx.outbox.count({ ...thread, kinds: ["card"], afterId: mail.id })) > 0) {
    return "A newer card takes its place.";
  }
  if (mail.occasion.kind !== "stop" || (await tx.activity.lastBy(task.id, to))) return null;
  return (await tx.outbox.count({ ...thread, states: ["sent"] })) === 0 ? `${to.name} never got the card.` : null;
}

async function deliverAll(
  gateway: Gateway,
  post: Post,
  accepted: Acceptances,
  batch: Gathered[],
): Promise<(Accepted | Failure)[]> {
  const sends = batch.map(async (gathered, place) => {
    // Each mail is written in a turn of the event loop of its own, so the first are on their way while the rest wait.
    for (let turn = 0; turn < place; turn++) await setImmediate();
    return deliver(gateway, post, accepted, gathered);
  });
  const allEnded = Promise.allSettled(sends);
  return everyOne(
    sends.map(async (send) => {
      const result = await send;
      await Promise.race([allEnded, setTimeout(SHARED_COMMIT)]);
      await accepted.record();
      return result;
    }),
  );
}

async function deliver(
  gateway: Gateway,
  post: Post,
  accepted: Acceptances,
  gathered: Gathered,
): Promise<Accepted | Failure> {
  const { store, now, log } = gateway;
  const { mail, to } = gathered.sheet;
  const fields = {
    mail: queuedId(mail.id),
    kind: mail.occasion.kind,
    to: to.name,
    task: mail.task ? taskId(mail.task) : undefined,
  };
  const letter = await letterOf(gateway, post, gathered).catch((error: unknown): Failure => {
    if (error instanceof StoreUnavailable) throw error;
    return { failed: "later", words: `It could not be written: ${error instanceof Error ? error.message : error}` };
  });
  const result = "failed" in letter ? letter : await whileLeased(gateway, mail, () => post.transport.send(letter));
  if ("failed" in result) {
    const hadFiles = "files" in letter && letter.files.length > 0;
    await store.transaction(async (tx) => noteFailure(await sceneOf(tx, now(), "intray"), mail, result, hadFiles));
    log.warn({ ...fields, failure: result.failed, words: storedWords(result.words) }, "Mail not sent");
  } else if ("files" in letter) {
    accepted.add(mail, letter, result);
    log.info(fields, "Mail sent");
  }
  return result;
}

async function noteFailure(scene: Scene, mail: Queued, { failed, words }: Failure, hadFiles: boolean): Promise<void> {
  const { tx, now } = scene;
  // While we tried to send it, the mail may have been discarded, or sent by a server that took over our lease.
  if ((await tx.outbox.find(mail.id))?.state !== "queued") return;
  const tried = { tries: mail.tries + 1, why: storedWords(words) };
  // Servers refuse mail for its size or for a type of file, and a card with links may still get through.
  if (failed === "refused" && hadFiles) return tx.outbox.update(mail.id, { ...tried, linksOnly: true, dueAt: now });
  if (failed === "refused" || now >= mail.expiresAt) return giveUp(scene, mail, "failed", words);
  const wait = backoff(mail.tries, LONGEST_WAIT[failed]);
  await tx.outbox.update(mail.id, { ...tried, dueAt: new Date(now.getTime() + wait) });
}

type Acceptance = { mail: Queued; copy: Queued["copy"]; providerId: string | undefined };

/**
 * Mail that the server has accepted but that is not yet marked as sent. Several are marked in one commit. If that fails
 * they wait here, so that a full disk does not cause the same cards to be sent again and again.
 */
class Acceptances {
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
      // One bad mail fails the whole commit, so mark each on its own. Otherwise the others would be sent again.
      else if (taken.length > 1) return void (await everyOne(taken.map((one) => this.#record([one]))));
      throw error;
    }
  }
}

async function markSent(scene: Scene, { mail, copy, providerId }: Acceptance): Promise<void> {
  // Its bounce may have been applied while we waited for the server's answer.
  const bounced = (await scene.tx.outbox.find(mail.id))?.state === "bounced";
  await scene.tx.outbox.update(mail.id, {
    ...(!bounced && { state: "sent", why: "" }),
    sentAt: scene.now,
    providerId,
    copy,
  });
  await startClock(scene, mail);
}
