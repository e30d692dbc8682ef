// Who is speaking: a From address proves nothing by itself.

import { limits } from "../../limits.ts";
import { reaches } from "../../rfc/address.ts";
import { misplacedIn, type Queued } from "../../tasks/mail-record.ts";
import { isPerson } from "../../tasks/member.ts";
import { awaitsApproval, taskId } from "../../tasks/task.ts";
import type { Mailbox } from "../gateway.ts";
import type { Scene } from "../scene.ts";
import type { Message } from "./message.ts";
import type { Prepared } from "./prepare.ts";

/** `spends` is the hold notice whose key was used up. `lacks` says why the mail is not proven. */
export type Proof = { spends?: Queued } | { lacks: string };

/** `repeats`: this mail was proven before, so a hold notice's key may have been spent on it. */
export async function prove(scene: Scene, mailbox: Mailbox, message: Message, repeats: boolean): Promise<Proof> {
  const { prepared, thread } = message;
  const unsigned = whyUnsigned(prepared, mailbox);
  if (!unsigned) return {};
  if (mailbox.requireSigned) return { lacks: `${unsigned}, and this gateway takes signed mail only` };
  if (prepared.dmarcFailed) return { lacks: "the mailbox's provider reports that it fails DMARC" };
  const beyondKeys = await whatKeysLack(scene, message);
  if (!beyondKeys) return {};
  const notice = thread.keyed.find(({ occasion, spent }) => occasion.kind === "hold" && (!spent || repeats));
  return notice ? { spends: notice } : { lacks: `${unsigned}, and ${beyondKeys}` };
}

function whyUnsigned({ mail, reading, signature }: Prepared, { address }: Mailbox): string | null {
  if (mail.origin === "local" || mail.vouchedBy) return null;
  if (signature.result !== "pass") return `it has no valid signature (${signature.reason})`;
  // A member's signed mail to someone else, or from long ago, could be sent on to us by anyone.
  if (![...reading.to, ...reading.cc].some((recipient) => reaches(recipient, address))) {
    return "it is signed, but this gateway is not in its To or Cc";
  }
  const age = reading.date && Math.abs(mail.arrivedAt.getTime() - reading.date.getTime());
  return age !== null && age <= limits.signatureAge
    ? null
    : "it is signed, but its Date is not within 7 days of its arrival";
}

function isAbout(mail: Queued, id: number): boolean {
  return mail.task === id || Boolean(misplacedIn(mail)?.tasks.some((choice) => choice.id === id));
}

/** A key proves its member for its own task, and for the queries that are about no task. */
async function whatKeysLack({ tx }: Scene, { sender, thread, orders }: Message): Promise<string | null> {
  if (thread.keyed.length === 0) return "it has no key that was issued to its sender";
  const tasks = orders.length > 0 ? orders.map(({ task }) => task) : [thread.task];
  const keyless = tasks.find((id) => id !== null && !thread.keyed.some((mail) => isAbout(mail, id)));
  if (typeof keyless === "number") return `it has no key for ${taskId(keyless)}`;
  const resent = orders.length === 0 && thread.task === null && thread.answered?.occasion.kind === "hold";
  if (resent || orders.some(({ name, task }) => name === "remember" && task === null)) return "its key is for no task";
  if (!isPerson(sender) || sender.unsigned) return null;
  for (const { name, task: id } of orders) {
    const task = name === "approve" || name === "deny" ? await tx.tasks.find(id) : undefined;
    if (task && awaitsApproval(task)) return "a key alone cannot decide an approval, since cards get forwarded";
  }
  return null;
}
