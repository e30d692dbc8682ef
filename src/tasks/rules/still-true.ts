import type { Queued } from "../mail-record.ts";
import { is, type Member } from "../member.ts";
import { awaitsApproval, type Task } from "../task.ts";

/** Whether this is the card that gave the task to its present holder, with no move since. */
export function isCurrentCard({ channel, occasion, member, seq }: Queued, task: Task): boolean {
  const isCard = channel === "mail" && (occasion.kind === "card" || occasion.kind === "reminder");
  return isCard && member === task.assignedTo.id && task.status !== "done" && (seq ?? 0) >= task.turn;
}

/** False once a newer change has made a queued mail untrue. */
export function stillTrue({ occasion, seq }: Queued, task: Task, to: Member): boolean {
  const unfinished = task.status !== "done";
  const holds = unfinished && is(to, task.assignedTo);
  const unmoved = (seq ?? 0) >= task.turn;
  switch (occasion.kind) {
    case "card":
    case "edit":
      return holds;
    case "go_ahead":
      return holds && task.status === "in_progress";
    case "reminder":
      return holds && unmoved && !task.answered && !task.replied;
    case "clarify":
      return unmoved;
    case "warning":
      return holds && unmoved && task.warned && !task.passAt;
    case "stop":
      return task.reason === "cancelled" || !(holds || is(to, task.doer));
    case "lapsed":
      return unmoved;
    case "done":
      return !unfinished && unmoved;
    case "due":
      return unfinished;
    case "unreachable":
      return awaitsApproval(task);
    default:
      return true;
  }
}
