import type { Delivery } from "../../store/queries/overview.ts";
import type { Entry } from "../../tasks/activity.ts";
import type { Offer } from "../../tasks/answers.ts";
import { is, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { offers } from "../../tasks/rules/offers.ts";
import type { Task } from "../../tasks/task.ts";
import type { ListedTaskView } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { findTask } from "../scene.ts";
import { viewOfTask } from "../views.ts";

/** `answered` is for cards: the member wrote on the task before it was sent the next one. */
export type Sent = Delivery & { to: Member; answered: boolean };

export type Step = Entry & { sent: Sent[] };

export type Handoff = {
  task: Task;
  inherited: ListedTaskView["inherited"];
  subtasks: Task[];
  steps: Step[];
  offers: Offer[];
  members: Member[];
};

/** All about one task: each signed line with what was sent because of it, and what the reader could do now. */
export function showHandoff(gateway: Gateway, caller: Caller, id: string): Promise<Handoff | Refused> {
  return look(gateway, caller, async (scene, reader) => {
    const { tx, roster } = scene;
    const task = await findTask(scene, id);
    if (isRefused(task)) return task;
    const lines = await tx.activity.of(task.id);
    const deliveries = await tx.overview.deliveries(task.id);
    const sent = deliveries.map((delivery): Sent => {
      const to = roster.byId(delivery.member);
      return { ...delivery, to, answered: wasAnswered(delivery, to, deliveries, lines) };
    });
    return {
      task,
      inherited: viewOfTask(task, await tx.tasks.ancestors(task)).inherited,
      subtasks: await tx.tasks.subtasks(task),
      steps: lines.map((line) => ({ ...line, sent: sent.filter(({ seq }) => seq === line.seq) })),
      offers: offers(task, reader),
      members: roster.connected,
    };
  });
}

function wasAnswered({ occasion, state, seq }: Delivery, to: Member, all: Delivery[], lines: Entry[]): boolean {
  if (occasion.kind !== "card" || state !== "sent" || seq === null) return false;
  const next = all.find((later) => later.occasion.kind === "card" && later.member === to.id && (later.seq ?? 0) > seq);
  const until = next?.seq ?? Number.POSITIVE_INFINITY;
  return lines.some((line) => line.seq > seq && line.seq <= until && is(line.by, to) && line.type !== "automatic");
}
