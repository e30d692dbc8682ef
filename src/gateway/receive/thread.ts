import { limits } from "../../limits.ts";
import { readAddressee } from "../../mail/read/commands/addressee.ts";
import type { Reading } from "../../mail/read/reading.ts";
import type { Queued } from "../../tasks/mail-record.ts";
import type { Member } from "../../tasks/member.ts";
import { parseTaskId, taskTagIn } from "../../tasks/task-id.ts";
import type { Scene } from "../scene.ts";

export type Thread = {
  /** The mails to this sender whose keys the reply has, newest first. Only these can prove it. */
  keyed: Queued[];
  /** Those, and the ones that it names by a provider's id. */
  known: Queued[];
  /** The newest of them. */
  answered: Queued | undefined;
  /** The task of whatever in the mail names none. It may not exist. */
  task: number | null;
  /** It is known only by a member's mail that this one replies to, as in a reply-all. */
  amongMembers: boolean;
  /** It answers our question which task a reply was for, and names one. */
  settles?: Queued;
};

/** Our mails that this one refers to, whoever they went to, newest first. */
export async function quotedMails({ tx }: Scene, reading: Reading): Promise<Queued[]> {
  const localParts = reading.parents.slice(0, limits.cluesPerMail).map((id) => id.slice(1).split("@")[0] ?? "");
  return tx.outbox.issued(reading.keys.slice(0, limits.cluesPerMail), localParts);
}

/** Which task: the newest key, else a known Message-ID, else the subject. */
export async function findThread(scene: Scene, reading: Reading, sender: Member): Promise<Thread> {
  const quoted = await quotedMails(scene, reading);
  const known = quoted.filter(({ member }) => member === sender.id);
  const keyed = known.filter(({ key }) => reading.keys.includes(key));
  const ours = [...keyed, ...known, ...quoted].find((mail) => mail.task !== null)?.task;
  // A further forward from the same thread that names a member is more work, not a remark on the first.
  const handsOver = reading.forwarded && readAddressee(reading.text.slice(0, limits.noteLength), scene.roster.names);
  const theirs = ours || handsOver ? undefined : await taskOfParent(scene, reading);
  const tagged = ours ? null : await taskInSubject(scene, reading);
  return { keyed, known, answered: known[0], task: ours ?? theirs ?? tagged, amongMembers: Boolean(theirs && !tagged) };
}

async function taskOfParent({ tx }: Scene, { parents }: Reading): Promise<number | undefined> {
  const nearest = parents.slice(0, limits.cluesPerMail);
  const found = await tx.inbox.tasksOf(nearest);
  return nearest.flatMap((id) => found.find(({ messageId }) => messageId === id)?.task ?? [])[0];
}

export function tagIn(subject: string): number | null {
  return parseTaskId(taskTagIn(subject) ?? "");
}

async function taskInSubject({ tx }: Scene, { subject, forwarded }: Reading): Promise<number | null> {
  const id = tagIn(subject);
  // Other systems tag subjects too, so in a forward an unknown tag is only part of the title.
  return forwarded && !(await tx.tasks.find(id)) ? null : id;
}
