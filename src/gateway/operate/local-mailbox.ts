// Local mode's mailboxes, in which an owner plays any member.

import { limits } from "../../limits.ts";
import { getsMail, isPerson, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { screened } from "../../tasks/text.ts";
import type { LocalMailInput } from "../../tasks/wire/inputs.ts";
import { type Caller, readAsOwner } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import type { KeptMail, LocalMailboxes } from "../ports.ts";

export type ShownMail = Pick<KeptMail, "id" | "at" | "subject" | "text" | "task">;

export type LocalMailbox = { members: Member[]; member?: Member; mail: ShownMail[] };

const FORWARD_HEADING = "---------- Forwarded message ---------";

/** A member's mailbox, by default the first agent's. Keys and sign-in links are removed: local mail needs neither. */
export async function readLocalMailbox(
  gateway: Gateway,
  caller: Caller,
  boxes: LocalMailboxes,
  name: string | undefined,
): Promise<LocalMailbox | Refused> {
  const found = await findMailbox(gateway, caller, name);
  if (isRefused(found)) return found;
  const kept = found.address ? await boxes.newest(found.address, limits.boardRows) : [];
  const mail = kept.map(({ id, at, subject, text, task }) => ({
    id,
    at,
    task,
    subject: screened(subject),
    text: screened(text),
  }));
  return { members: found.members, member: found.member, mail };
}

/** Writes to the gateway as that member: a reply, a new mail or a forward. */
export async function sendLocalMail(
  gateway: Gateway,
  caller: Caller,
  boxes: LocalMailboxes,
  name: string,
  input: LocalMailInput,
): Promise<{ task?: string } | Refused> {
  const found = await findMailbox(gateway, caller, name);
  if (isRefused(found)) return found;
  const from = found.address ?? "";
  const answers = input.answers ? await boxes.find(from, input.answers) : undefined;
  if (input.answers && !answers) return refuse("not_found", "That mail is no longer in the mailbox.");
  if (!input.text && !input.forwarded) return refuse("invalid", "Write something first.");
  const letter = input.forwarded ? forward(input) : input;
  const subject = answers ? `Re: ${answers.subject.replace(/^re: */i, "")}` : letter.subject;
  await boxes.submit({ once: caller.once?.key, from, subject, text: letter.text, answers });
  return { task: answers?.task };
}

function forward({ subject, text, forwarded }: LocalMailInput): { subject: string; text: string } {
  const title = subject || (/^Subject: *(.*)/im.exec(forwarded)?.[1] ?? "");
  const heading = /^.*forwarded message/i.test(forwarded) ? "" : `${FORWARD_HEADING}\n`;
  return { subject: `Fwd: ${title.replace(/^fwd?: */i, "")}`, text: `${text}\n\n${heading}${forwarded}` };
}

function findMailbox(
  gateway: Gateway,
  caller: Caller,
  name: string | undefined,
): Promise<{ members: Member[]; member?: Member; address?: string } | Refused> {
  return readAsOwner(gateway, caller, async ({ roster }, owner) => {
    const members = roster.connected.filter(getsMail);
    const member = name ? roster.named(name, owner) : (members.find((each) => !isPerson(each)) ?? members[0]);
    if (isRefused(member)) return member;
    if (member && !getsMail(member)) return refuse("not_found", `${member.name} has no address, and so no mailbox.`);
    return { members, member, address: member?.emails[0] };
  });
}
