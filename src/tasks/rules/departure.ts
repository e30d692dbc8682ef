import { distinct, is, isPerson, type Member } from "../member.ts";
import { awaitsApproval, type Task } from "../task.ts";
import { type Change, type Context, newTurn, sign } from "./change.ts";
import { reviewerAfter } from "./decide.ts";
import { nearestPeople } from "./permission.ts";

/**
 * What becomes of a task when `gone` is removed: its work returns to the asker, what it asked for passes to `heir`,
 * an owner, and its approval request is withdrawn. The context's roster no longer has it.
 */
export function afterRemoval(task: Task, gone: Member, heir: Member, by: Member | null, context: Context): Change {
  const askedBy = is(task.askedBy, gone) ? heir : task.askedBy;
  const doer = is(task.doer, gone) ? null : task.doer;
  const cleared: Task = { ...task, askedBy, doer, watchers: distinct(task.watchers, gone) };
  const placed = place(task, cleared, gone, context);
  const after = { ...placed, reviewer: reviewerAfter(task, placed) };
  const withdrawn = awaitsApproval(task) && !awaitsApproval(after) ? " The request for approval is withdrawn." : "";
  const note = `${gone.name} was removed.${withdrawn}`;
  if (placed === cleared || task.status === "done") return sign(task, after, { type: "edit", by, note }, [], context);
  return moveTo(task, after, by, note, context);
}

function place(before: Task, task: Task, gone: Member, context: Context): Task {
  const held = is(task.assignedTo, gone);
  const withAsker = { ...task, assignedTo: task.askedBy };
  if (awaitsApproval(task)) {
    if (is(before.doer, gone)) return { ...withAsker, reason: null, request: null };
    return held ? withNextPerson(task, context) : task;
  }
  if (!held) return task;
  if (task.status === "done" || task.status === "blocked") return withAsker;
  if (task.status !== "need_review") return { ...withAsker, status: "open", takenFree: false };
  const [reviewer] = distinct([task.askedBy, ...context.roster.owners], task.doer);
  return reviewer ? { ...task, assignedTo: reviewer } : { ...withAsker, status: "blocked", reason: null };
}

/** Only a person can decide an approval, so it moves on when its holder stops being one. */
export function afterDemotion(task: Task, by: Member | null, context: Context): Change | null {
  if (!awaitsApproval(task) || isPerson(task.assignedTo)) return null;
  return moveTo(task, withNextPerson(task, context), by, `${task.assignedTo.name} can no longer approve.`, context);
}

function withNextPerson(task: Task, context: Context): Task {
  const [person] = nearestPeople(task, context);
  if (person) return { ...task, assignedTo: person };
  return { ...task, assignedTo: task.askedBy, reason: null, request: null };
}

function moveTo(before: Task, moved: Task, by: Member | null, note: string, context: Context): Change {
  // The gateway made the move, whoever caused it, so even that member gets the card.
  const after = newTurn(before, moved, null, context.now);
  return sign(before, after, { type: "status", by, note }, [{ to: after.assignedTo, kind: "card" }], context);
}
