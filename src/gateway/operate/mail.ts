import { parseMailId, type Queued, type Received } from "../../tasks/mail-record.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { cursorAt, readCursor, writeCursor } from "../../tasks/wire/cursor.ts";
import type { MailQueryInput, OutboxQueryInput } from "../../tasks/wire/inputs.ts";
import type { MailPage, QueuedView, ReceivedView } from "../../tasks/wire/outputs.ts";
import { type Caller, inspect } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import type { Scene } from "../scene.ts";
import { viewOfQueued, viewOfReceived } from "../views.ts";
import { PRUNED, sourceFor } from "../work/show-source.ts";

/** Received mail in the order of its fates, so that a cursor misses none. */
export function listMail(gateway: Gateway, caller: Caller, query: MailQueryInput): Promise<MailPage | Refused> {
  return inspect(gateway, caller, async ({ tx }) => {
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
  return inspect(gateway, caller, async ({ tx }) => ({
    mail: (await tx.inbox.newest(fate, limit)).reverse().map(viewOfReceived),
  }));
}

/** The newest outgoing mail, oldest first. */
export function recentQueued(
  gateway: Gateway,
  caller: Caller,
  { state, limit }: OutboxQueryInput,
): Promise<{ mail: QueuedView[] } | Refused> {
  return inspect(gateway, caller, async ({ tx, roster }) => {
    return { mail: (await tx.outbox.newest(state, limit)).reverse().map((mail) => viewOfQueued(mail, roster)) };
  });
}

export async function showMail(
  gateway: Gateway,
  caller: Caller,
  id: string,
): Promise<ReceivedView | QueuedView | Refused> {
  const found = await inspect(gateway, caller, async (scene) => {
    const mail = await findMail(scene, id);
    return isRefused(mail) || "fate" in mail ? mail : { ...viewOfQueued(mail, scene.roster), text: mail.copy?.text };
  });
  if (isRefused(found) || !("blob" in found)) return found;
  if (found.blob === null) {
    const discarded = found.reason.startsWith("Discarded");
    return viewOfReceived(discarded ? found : { ...found, reason: `${found.reason} This mail ${PRUNED}`.trim() });
  }
  return { ...viewOfReceived(found), text: (await sourceFor(gateway, found, null)) || undefined };
}

export async function findMail({ tx }: Scene, id: string): Promise<Received | Queued | Refused> {
  const parsed = parseMailId(id);
  const mail = parsed && (await (parsed.box === "received" ? tx.inbox.find(parsed.id) : tx.outbox.find(parsed.id)));
  return (
    mail ?? refuse("not_found", "There is no such mail. Received mail has ids like M-7, and outgoing mail like Q-7.")
  );
}
