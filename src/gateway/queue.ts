import { limits } from "../limits.ts";
import type { Queued } from "../tasks/mail-record.ts";
import { getsMail, type Member } from "../tasks/member.ts";
import { type Notice, type Occasion, queries } from "../tasks/notice.ts";
import type { Task } from "../tasks/task.ts";
import type { Scene } from "./scene.ts";
import { mailKey } from "./secrets.ts";

export function retriesEnd(from: Date): Date {
  return new Date(from.getTime() + limits.sendPatience);
}

const answering: Notice["kind"][] = ["receipt", "refusal", "hint", "clarify", "go_ahead", ...queries];

export function answersMail({ kind }: Occasion): boolean {
  return answering.includes(kind);
}

/** The channel on which a member's rations are counted. */
export function firstChannel(member: Member): Queued["channel"] {
  return getsMail(member) ? "mail" : "webhook";
}

/** An answer to a mail, a hold notice, a welcome and a sign-in link are only of use as mail. */
export function channelsOf({ to, kind }: Notice): Queued["channel"][] {
  const wakes =
    !to.removed && to.webhook && (kind === "go_ahead" || ![...answering, "hold", "welcome", "sign_in"].includes(kind));
  return [...(getsMail(to) ? (["mail"] as const) : []), ...(wakes ? (["webhook"] as const) : [])];
}

/** Its key, and so its Message-ID, is fixed here. Its words are chosen when it is sent. */
export async function queue(
  { tx, now, mail }: Scene,
  notice: Notice,
  task: Task | null,
  { author, braked }: { author?: Member | null; braked?: boolean } = {},
): Promise<void> {
  const { to, ...occasion } = notice;
  const secret = await tx.facts.secret();
  const row = {
    kind: occasion.kind,
    occasion,
    member: to.id,
    task: task?.id,
    seq: task?.seq,
    byAgent: author?.role === "agent",
    answers: answersMail(occasion) ? mail?.answerTo : null,
    state: braked ? "waiting" : "queued",
    reason: braked ? "The brake holds it until a person acts on the task." : "",
    createdAt: now,
    dueAt: now,
    expiresAt: retriesEnd(now),
  } as const;
  for (const channel of channelsOf(notice)) await tx.outbox.add({ channel, ...row }, (id) => mailKey(secret, id, now));
}
