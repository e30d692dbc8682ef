// An owner's view of received and outgoing mail, and what can be done with mail that is held, failed or unsent.

import {
  parseMailId,
  type Queued,
  queuedActions,
  queuedId,
  type Received,
  receivedActions,
  receivedId,
} from "../../tasks/mail-record.ts";
import { GATEWAY_NAME, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { cursorAt, readCursor, writeCursor } from "../../tasks/wire/cursor.ts";
import {
  type MailQueryInput,
  memberChangeInput,
  type OutboxQueryInput,
  type ReleaseInput,
  validate,
} from "../../tasks/wire/inputs.ts";
import type { MailPage, QueuedView, ReceivedView } from "../../tasks/wire/outputs.ts";
import { type Caller, readAsOwner, writeAsOwner } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { setOptions } from "../members/manage.ts";
import { liftFromSender, liftFromTask, retriesEnd } from "../notify.ts";
import type { Scene } from "../scene.ts";
import { startClock } from "../send/outcome.ts";
import { viewOfQueued, viewOfReceived } from "../views.ts";
import { PRUNED, sourceFor } from "../work/show.ts";

/** Received mail in the order of its fates, so that a cursor misses none. */
export function listMail(gateway: Gateway, caller: Caller, query: MailQueryInput): Promise<MailPage | Refused> {
  return readAsOwner(gateway, caller, async ({ tx }) => {
    const head = await tx.inbox.head();
    const cursor = readCursor(query.since, head);
    if (isRefused(cursor)) return cursor;
    const found = await tx.inbox.settled(query.fate, cursor.after, query.limit + 1);
    const mail = found.slice(0, query.limit).map(viewOfReceived);
    const last = found.length > query.limit ? found[query.limit - 1]?.seq : null;
    return last
      ? { mail, cursor: writeCursor(cursorAt(last)), more: true }
      : { mail, cursor: writeCursor(cursorAt(head)) };
  });
}

/** The newest received mail, with any that has no fate yet, oldest first. */
export function recentMail(
  gateway: Gateway,
  caller: Caller,
  { fate, limit }: MailQueryInput,
): Promise<{ mail: ReceivedView[] } | Refused> {
  return readAsOwner(gateway, caller, async ({ tx }) => ({
    mail: (await tx.inbox.newest(fate, limit)).reverse().map(viewOfReceived),
  }));
}

/** The newest outgoing mail, oldest first. */
export function recentQueued(
  gateway: Gateway,
  caller: Caller,
  { state, limit }: OutboxQueryInput,
): Promise<{ mail: QueuedView[] } | Refused> {
  return readAsOwner(gateway, caller, async ({ tx, roster }) => {
    return { mail: (await tx.outbox.newest(state, limit)).reverse().map((mail) => viewOfQueued(mail, roster)) };
  });
}

export async function showMail(
  gateway: Gateway,
  caller: Caller,
  id: string,
): Promise<ReceivedView | QueuedView | Refused> {
  const found = await readAsOwner(gateway, caller, async (scene) => {
    const mail = await findMail(scene, id);
    return isRefused(mail) || "fate" in mail ? mail : { ...viewOfQueued(mail, scene.roster), text: mail.copy?.text };
  });
  if (isRefused(found) || !("blob" in found)) return found;
  if (found.blob === null) {
    return viewOfReceived(found.discarded ? found : { ...found, why: `${found.why} This mail ${PRUNED}`.trim() });
  }
  return { ...viewOfReceived(found), text: (await sourceFor(gateway, found, null)) || undefined };
}

async function findMail({ tx }: Scene, id: string): Promise<Received | Queued | Refused> {
  const parsed = parseMailId(id);
  const mail = parsed && (await (parsed.box === "received" ? tx.inbox.find(parsed.id) : tx.outbox.find(parsed.id)));
  return (
    mail ?? refuse("not_found", "There is no such mail. Received mail has ids like M-7, and outgoing mail like Q-7.")
  );
}

type Handled = Promise<ReceivedView | QueuedView | Refused>;
type Step<Mail> = (scene: Scene, mail: Mail, by: Member | null) => Promise<Refused | null>;

/** Vouches for a held mail, which is then applied as its sender's. */
export function releaseMail(gateway: Gateway, caller: Caller, id: string, input: ReleaseInput): Handled {
  const release: Step<Received> = async (scene, mail, by) => {
    const refused =
      checkFate(mail, receivedActions.release) ?? checkStored(mail) ?? (await knowSender(scene, mail, input, by));
    if (refused) return refused;
    if (mail.member !== null) await liftFromSender(scene, mail.member);
    await scene.tx.inbox.requeue(mail.id, by?.name ?? GATEWAY_NAME);
    return null;
  };
  return handle(gateway, caller, id, release, sendAgain);
}

export function discardMail(gateway: Gateway, caller: Caller, id: string): Handled {
  const discard: Step<Received> = async (scene, mail, by) => {
    const refused = checkFate(mail, receivedActions.discard);
    if (refused) return refused;
    if (mail.member !== null) await liftFromSender(scene, mail.member);
    if (mail.blob) await scene.tx.blobs.loosen(mail.blob, scene.now);
    await scene.tx.inbox.dropBlob(mail.id);
    await scene.tx.inbox.settle(mail.id, { fate: "refused", discarded: true, why: discardedBy(by) });
    return null;
  };
  return handle(gateway, caller, id, discard, async (scene, mail, by) => {
    const refused = checkState(mail, queuedActions.discard);
    if (refused) return refused;
    await scene.tx.outbox.update(mail.id, { state: "skipped", why: discardedBy(by) });
    await startClock(scene, mail);
    return null;
  });
}

/** Takes a mail through every check again, or sends it again. */
export function retryMail(gateway: Gateway, caller: Caller, id: string): Handled {
  const retry: Step<Received> = async ({ tx }, mail) => {
    const refused = checkFate(mail, receivedActions.retry) ?? checkStored(mail);
    if (!refused) await tx.inbox.requeue(mail.id, mail.vouchedBy);
    return refused;
  };
  return handle(gateway, caller, id, retry, sendAgain);
}

function handle(gateway: Gateway, caller: Caller, id: string, received: Step<Received>, queued: Step<Queued>): Handled {
  return writeAsOwner(gateway, caller, async (scene, by) => {
    const mail = await findMail(scene, id);
    if (isRefused(mail)) return mail;
    const after =
      (await ("fate" in mail ? received(scene, mail, by) : queued(scene, mail, by))) ?? (await findMail(scene, id));
    if (isRefused(after)) return after;
    return "fate" in after ? viewOfReceived(after) : viewOfQueued(after, scene.roster);
  });
}

async function sendAgain(scene: Scene, mail: Queued): Promise<Refused | null> {
  const refused = checkState(mail, queuedActions.retry);
  if (refused) return refused;
  // A queued mail with no failed try is being sent or is next in line, so there is nothing to retry.
  if (mail.state === "queued" && mail.tries === 0) return null;
  if (mail.state === "waiting" && mail.heldBy === "brake" && mail.task !== null) await liftFromTask(scene, mail.task);
  await scene.tx.outbox.update(mail.id, {
    state: "queued",
    tries: 0,
    dueAt: scene.now,
    expiresAt: retriesEnd(scene.now),
  });
  return null;
}

/** A mail is applied as a member's, so a stranger's address must be given to a member first. */
async function knowSender(
  scene: Scene,
  mail: Received,
  input: ReleaseInput,
  by: Member | null,
): Promise<Refused | null> {
  if (!mail.from) return refuse("invalid", `${receivedId(mail.id)} has no single From address, so it is nobody's.`);
  if (!input.member) {
    if (scene.roster.byEmail(mail.from)) return null;
    return refuse("invalid", `${mail.from} is no member's address. Name the member to add it to.`, {
      members: scene.roster.names,
    });
  }
  const member = scene.roster.named(input.member, by);
  if (isRefused(member)) return member;
  const options = validate(memberChangeInput, { emails: [...member.emails, mail.from] });
  const changed = isRefused(options) ? options : await setOptions(scene, by, member, options);
  return isRefused(changed) ? changed : null;
}

function discardedBy(by: Member | null): string {
  return by ? `Discarded by ${by.name}.` : "Discarded from the command line.";
}

function checkFate({ id, fate }: Received, allowed: Received["fate"][]): Refused | null {
  if (allowed.includes(fate)) return null;
  return refuse(
    "invalid",
    `${receivedId(id)} is ${fate ?? "waiting to be applied"}. This is for mail that is ${allowed.join(" or ")}.`,
  );
}

function checkState({ id, state }: Queued, allowed: Queued["state"][]): Refused | null {
  if (allowed.includes(state)) return null;
  return refuse("invalid", `${queuedId(id)} is ${state}. This is for mail that is ${allowed.join(" or ")}.`);
}

function checkStored({ id, blob }: Received): Refused | null {
  return blob ? null : refuse("invalid", `${receivedId(id)} ${PRUNED}`);
}
