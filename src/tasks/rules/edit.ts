// The rule for editing a task's title, note and brief.

import type { Brief } from "../brief.ts";
import { distinct, isPerson, type Member } from "../member.ts";
import { refuse } from "../refusal.ts";
import { mayStepIn, type Task } from "../task.ts";
import { taskId } from "../task-id.ts";
import { type Context, type Decision, withActivity } from "./change.ts";
import { checkBrief, checkGivers } from "./permission.ts";

export type Edit = Pick<Task, "title" | "note" | "brief">;

/** Only the asker or a person edits, so authority and constraints cannot be loosened by whoever holds the task. */
export function edit(task: Task, actor: Member, next: Edit, context: Context): Decision {
  if (!mayStepIn(task, actor)) {
    return refuse(
      "forbidden",
      `Only ${task.askedBy.name}, who asked for ${taskId(task.id)}, or a person can edit it. Add a note instead.`,
    );
  }
  const changed = changedFields(task, next);
  if (changed.length === 0) return { unchanged: task };
  const dueAt = next.brief.due === task.brief.due ? task.dueAt : next.brief.due ? new Date(next.brief.due) : null;
  const after = { ...task, ...next, dueAt };
  const [doer] = distinct([task.status === "done" ? null : task.doer], task.askedBy);
  if (doer) {
    // An edit gives the doer new instructions, so an agent may edit only if the doer takes work from it. Nor may an
    // edit make the brief fall short of what the doer requires.
    const barred = isPerson(actor) ? null : checkGivers(after, doer, actor, context);
    const refused = barred ?? (checkBrief(task, doer, context) ? null : checkBrief(after, doer, context));
    if (refused) return refused;
  }
  const listeners = task.status === "done" ? [] : distinct([task.assignedTo], actor);
  const tell = listeners.map((to) => ({ to, kind: "edit" }) as const);
  return withActivity(
    task,
    after,
    { type: "edit", by: actor, event: "edited", facts: { fields: changed } },
    tell,
    context,
  );
}

function changedFields(task: Task, next: Edit): string[] {
  const before = { title: task.title, note: task.note, ...task.brief };
  const after = { title: next.title, note: next.note, ...next.brief };
  const fields = Object.keys({ ...before, ...after }) as (keyof Brief | "title" | "note")[];
  return fields.filter((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));
}
