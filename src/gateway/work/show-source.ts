import { limits } from "../../limits.ts";
import { maskCodes } from "../../mail/read/mask-codes.ts";
import { fenced } from "../../mail/write/blocks.ts";
import { readBlob } from "../../store/blobs.ts";
import type { Received } from "../../tasks/mail-record.ts";
import { isPerson, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { maySeeSource } from "../../tasks/rules/permission.ts";
import { type Task, taskId } from "../../tasks/task.ts";
import { clean, cut } from "../../tasks/text.ts";
import type { SourceView } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { findTask, type Scene } from "../scene.ts";

/** Said of a mail that the quota or INTRAY_KEEP_MAIL has let go. */
export const PRUNED = "is no longer kept: it was pruned for its age or to save space. The mailbox may still have it.";

export async function showSource(gateway: Gateway, caller: Caller, id: string): Promise<SourceView | Refused> {
  const found = await look(gateway, caller, async (scene, member) => {
    const task = await findTask(scene, id);
    const mail = isRefused(task) ? task : await findSource(scene, task, member);
    return isRefused(mail) ? mail : { mail, member };
  });
  if (isRefused(found)) return found;
  const { mail, member } = found;
  if (mail.blob === null) return refuse("not_found", `The mail that made this task ${PRUNED}`);
  const text = await sourceFor(gateway, mail, member);
  if (!isPerson(member)) return { from: mail.from ?? undefined, text: fenced(text), untrusted: true };
  return { from: mail.from ?? undefined, subject: mail.subject || undefined, text, untrusted: true };
}

export async function findSource({ tx }: Scene, task: Task, member: Member): Promise<Received | Refused> {
  const id = taskId(task.id);
  if (!maySeeSource(task, await tx.tasks.subtasks(task), member)) {
    return refuse("forbidden", `Only people, the asker, and the holder of ${id} or of a subtask can see its source.`);
  }
  return (await tx.inbox.find(task.source)) ?? refuse("not_found", `${id} was not made from a mail.`);
}

/** The whole mail as text. An agent gets it with one-time codes masked. */
export async function sourceFor(
  { store, reader }: Gateway,
  { blob }: Received,
  member: Member | null,
): Promise<string> {
  if (blob === null) return `This mail ${PRUNED}`;
  const text = clean(cut(await reader.sourceText(await readBlob(store, blob)), limits.sourceLength));
  return member && !isPerson(member) ? maskCodes(text) : text;
}
