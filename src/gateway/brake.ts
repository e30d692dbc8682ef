// The last defence against agents that answer every mail: past a limit, the rest waits until a person acts.

import { limits, units } from "../limits.ts";
import { canBeWoken, isPerson, type Member } from "../tasks/member.ts";
import { queries } from "../tasks/notice.ts";
import { type Task, taskId } from "../tasks/task.ts";
import { firstChannel, queue, retriesEnd } from "./queue.ts";
import type { Scene } from "./scene.ts";

type Gauge = {
  on: "mails" | "tasks" | "queries";
  limit: number;
  span: number;
  count: (after: Date) => Promise<number>;
};

export function brakesMail(scene: Scene, to: Member, task: Task): Promise<boolean> {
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
