import { limits } from "../../limits.ts";
import { type Queued, receivedId } from "../../tasks/mail-record.ts";
import { isPerson } from "../../tasks/member.ts";
import { type Refused, refuse } from "../../tasks/refusal.ts";
import { taskId } from "../../tasks/task.ts";
import { clean, cut } from "../../tasks/text.ts";
import { tell } from "../notify.ts";
import type { Scene } from "../scene.ts";
import type { Effect } from "./effect.ts";
import type { Message } from "./message.ts";

/** Holds an unproven mail from a member's address, and writes to that member. */
export async function hold(scene: Scene, message: Message, why: string): Promise<Effect> {
  const { sender, prepared } = message;
  if (prepared.reading.kind === "auto_reply")
    return { fate: "automatic", reason: "An automatic reply that is not proven." };
  if (prepared.mail.origin === "junk") return { fate: "held", reason: `It was in Junk and is not proven: ${why}.` };
  // An agent would confirm anything, and would obey what it read, so it is shown nothing that the sender chose.
  const told = isPerson(sender) ? { why, shown: whatWouldApply(message) } : {};
  await tell(scene, { to: sender, kind: "hold", mail: prepared.mail.id, ...told }, null);
  return { fate: "held", reason: `It is not proven: ${why}.` };
}

function whatWouldApply({ prepared: { reading, files }, thread, orders }: Message): {
  subject: string;
  text: string;
  effects: string[];
} {
  const on = (task: number | null): string => (task === null ? "" : ` on ${taskId(task)}`);
  const commands = orders.slice(0, limits.commandsPerMail).map(({ name, task, json }) => {
    return `${name === "json" ? cut(clean(JSON.stringify(json)), limits.materialLength) : name}${on(task)}`;
  });
  const effects = commands.length > 0 ? commands : [thread.task === null ? "a new task" : `a note${on(thread.task)}`];
  return {
    subject: cut(clean(reading.subject), limits.titleLength),
    text: clean(cut(reading.text, limits.noteLength)),
    effects: [
      ...effects,
      ...(reading.forwarded ? ["a forwarded mail"] : []),
      ...files.map(({ name }) => `the file ${name}`),
    ],
  };
}

/** A person's `confirm` vouches for the one mail that the answered notice showed. */
export async function confirm({ tx }: Scene, { sender, thread }: Message): Promise<Effect | Refused> {
  if (!isPerson(sender))
    return refuse("forbidden", "An agent cannot confirm. Send your mail again, in reply to the notice.");
  const [id] = thread.known.flatMap(({ occasion }) => (occasion.kind === "hold" ? [occasion.mail] : []));
  const held = await tx.inbox.find(id ?? null);
  if (!held)
    return refuse("not_found", 'There is nothing to confirm. Send "confirm" in reply to the notice about a held mail.');
  if (held.vouchedBy) return { fate: "noted", reason: `${receivedId(held.id)} was already confirmed or released.` };
  if (held.fate !== "held" || !held.blob) return refuse("invalid", "That mail is no longer held. Send it again.");
  await tx.inbox.requeue(held.id, sender.name);
  return { fate: "applied", reason: `It confirms ${receivedId(held.id)}.` };
}

/** The notice's key has proved its one mail. An owner must see that before releasing the first one as well. */
export async function spendNotice({ tx }: Scene, { id, occasion }: Queued, provedMail: number): Promise<void> {
  await tx.outbox.update(id, { spent: true });
  const held = await tx.inbox.find(occasion.kind === "hold" ? occasion.mail : null);
  if (held?.fate !== "held") return;
  const reason = `Its sender wrote again in ${receivedId(provedMail)}, so releasing it may apply it twice. ${held.reason}`;
  await tx.inbox.explain(held.id, reason);
}
