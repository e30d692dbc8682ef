import { limits, units } from "../limits.ts";
import { is, type Member } from "../tasks/member.ts";
import type { Notice } from "../tasks/notice.ts";
import type { Task } from "../tasks/task.ts";
import { brakesMail } from "./brake.ts";
import { answersMail, channelsOf, firstChannel, queue } from "./queue.ts";
import type { Scene } from "./scene.ts";

const corrections: Notice["kind"][] = ["refusal", "hint", "clarify"];

/** Queues a mail or a webhook's call, unless the member has had its ration of that kind. */
export async function tell(scene: Scene, notice: Notice, task: Task | null, author?: Member | null): Promise<void> {
  // While a card waits, other mail about its task would be taken for it.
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
  if (kind === "note" && author?.role === "agent") {
    const sent = await tx.outbox.count({ ...about, kinds: ["note"], byAgent: true, fromSeq: task?.turn });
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
