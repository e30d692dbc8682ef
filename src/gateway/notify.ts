// Queues a mail or a webhook call for a member. Rations limit each kind of notice, and the brake stops a loop.

import { limits, units } from "../limits.ts";
import type { Queued } from "../tasks/mail-record.ts";
import { canBeWoken, getsMail, is, isAgent, isPerson, type Member } from "../tasks/member.ts";
import { type Notice, type Occasion, queries } from "../tasks/notice.ts";
import type { Task } from "../tasks/task.ts";
import { taskId } from "../tasks/task-id.ts";
import type { Scene } from "./scene.ts";
import { mailKey } from "./secrets.ts";

const corrections: Notice["kind"][] = ["refusal", "hint", "clarify"];

/** Queues a mail or a webhook's call, unless the member has had its ration of that kind. */
export async function tell(scene: Scene, notice: Notice, task: Task | null, author?: Member | null): Promise<void> {
  // The holder would mistake any other mail about the task for its card, so none is sent while the card waits.
  if (task?.cardWaits && is(notice.to, task.assignedTo) && !answersMail(notice)) return;
  if (channelsOf(notice).length === 0 || (await hadEnough(scene, notice, task, author))) return;
  const braked = task !== null && (await brakesMail(scene, notice.to, task));
  await queue(scene, notice, task, { author, braked });
}

async function hadEnough(
  { tx, now }: Scene,
  { kind, to }: Notice,
  task: Task | null,
  author?: Member | null,
): Promise<boolean> {
  const about = { member: to.id, channel: firstChannel(to), task: task?.id ?? null };
  const last = (span: number): Date => new Date(now.getTime() - span);
  if (kind === "note" && author && isAgent(author)) {
    const sent = await tx.outbox.count({ ...about, kinds: ["note"], byAgent: true, fromSeq: task?.lastMoveSeq });
    return sent >= limits.agentNotesPerTurn;
  }
  if (corrections.includes(kind)) {
    const sent = await tx.outbox.count({ ...about, kinds: corrections, after: last(units.HOUR) });
    return sent >= limits.correctionsPerHour;
  }
  if (kind === "hold") {
    return (await tx.outbox.count({ ...about, kinds: ["hold"], after: last(units.DAY) })) >= limits.holdNoticesPerDay;
  }
  return false;
}

export function retriesEnd(from: Date): Date {
  return new Date(from.getTime() + limits.sendPatience);
}

const answering: Notice["kind"][] = ["receipt", "refusal", "hint", "clarify", "go_ahead", ...queries];

function answersMail({ kind }: Occasion): boolean {
  return answering.includes(kind);
}

/** The channel on which a member's rations are counted. */
export function firstChannel(member: Member): Queued["channel"] {
  return getsMail(member) ? "mail" : "webhook";
}

/** An answer to a mail, a hold notice, a welcome and a sign-in link are only of use as mail. */
function channelsOf({ to, kind }: Notice): Queued["channel"][] {
  const wakes =
    !to.removed && to.webhook && (kind === "go_ahead" || ![...answering, "hold", "welcome", "sign_in"].includes(kind));
  return [...(getsMail(to) ? (["mail"] as const) : []), ...(wakes ? (["webhook"] as const) : [])];
}

/** Adds the notice to the outbox. Its key, and so its Message-ID, is fixed here. It is worded only when it is sent. */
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
    byAgent: author ? isAgent(author) : false,
    inReplyTo: answersMail(occasion) ? mail?.answerTo : null,
    state: braked ? "waiting" : "queued",
    heldBy: braked ? "brake" : null,
    createdAt: now,
    dueAt: now,
    expiresAt: retriesEnd(now),
  } as const;
  for (const channel of channelsOf(notice)) await tx.outbox.add({ channel, ...row }, (id) => mailKey(secret, id, now));
}

/** One limit of the brake, the last defence against agents that answer every mail. Past it, a person must act. */
type Gauge = {
  on: "mails" | "tasks" | "queries";
  limit: number;
  span: number;
  count: (after: Date) => Promise<number>;
};

function brakesMail(scene: Scene, to: Member, task: Task): Promise<boolean> {
  const count: Gauge["count"] = (after) =>
    scene.tx.outbox.count({
      member: to.id,
      channel: firstChannel(to),
      task: task.id,
      after,
      states: ["queued", "sent", "failed", "bounced"],
    });
  return brakes(scene, to, task, { on: "mails", limit: limits.mailsPerTaskPerDay, span: units.DAY, count });
}

export function brakesTasks(scene: Scene, sender: Member): Promise<boolean> {
  const count: Gauge["count"] = (after) => scene.tx.activity.tasksMadeByMail(sender, after);
  return brakes(scene, sender, null, { on: "tasks", limit: limits.tasksByMailPerHour, span: units.HOUR, count });
}

export function brakesQueries(scene: Scene, sender: Member): Promise<boolean> {
  const count: Gauge["count"] = (after) => scene.tx.outbox.count({ member: sender.id, kinds: [...queries], after });
  return brakes(scene, sender, null, { on: "queries", limit: limits.queriesPerHour, span: units.HOUR, count });
}

async function brakes(
  scene: Scene,
  member: Member,
  task: Task | null,
  { on, limit, span, count }: Gauge,
): Promise<boolean> {
  if (isPerson(member)) return false;
  const { tx, now, roster } = scene;
  const scope = task ? taskId(task.id) : on;
  const { engaged, liftedAt } = await tx.brakes.find(scope, member);
  if (engaged) return true;
  if ((await count(new Date(Math.max(now.getTime() - span, liftedAt?.getTime() ?? 0)))) < limit) return false;
  await tx.brakes.engage(scope, member);
  const owner = roster.owners.find(canBeWoken);
  if (owner) await queue(scene, { to: owner, kind: "brake", member: member.name, on }, task);
  return true;
}

export async function liftFromTask({ tx, now }: Scene, task: number): Promise<void> {
  if (await tx.brakes.lift(taskId(task), undefined, now)) await tx.outbox.release(task, retriesEnd(now));
}

export async function liftFromSender({ tx, now }: Scene, member: number): Promise<void> {
  for (const scope of ["tasks", "queries"]) await tx.brakes.lift(scope, member, now);
}
