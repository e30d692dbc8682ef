// Who may give work to whom, add a subtask or see a task's source, and which limits a subtask inherits.

import { type Brief, missing } from "../brief.ts";
import { labelFor } from "../labelled/brief-labels.ts";
import { distinct, is, isPerson, type Member, takesWorkFrom } from "../member.ts";
import { type Refused, refuse } from "../refusal.ts";
import { mayStepIn, type Task } from "../task.ts";
import { taskId } from "../task-id.ts";
import type { Context } from "./change.ts";

/** Refuses unless `receiver` takes work from the giver and from every asker up the chain. */
export function checkGivers(task: Task, receiver: Member, giver: Member, { ancestors }: Context): Refused | null {
  const givers = [giver, task.askedBy, ...ancestors.map((ancestor) => ancestor.askedBy)];
  const barred = givers.find((member) => !takesWorkFrom(receiver, member));
  if (!barred) return null;
  const part = is(barred, giver)
    ? ""
    : is(barred, task.askedBy)
      ? ", who asked for this"
      : ", who asked for its parent";
  return refuse("forbidden", `${receiver.name} does not take work from ${barred.name}${part}. Choose another member.`);
}

export function checkBrief(task: Task, receiver: Member, { ancestors }: Context): Refused | null {
  const gaps = missing(withInherited(task.brief, ancestors), receiver.requires);
  if (gaps.length === 0) return null;
  const lines = gaps.map((field) => `"${labelFor(field)}: …"`).join(", ");
  const fix = task.id === 0 ? "Add it again" : `Its asker can edit it`;
  return refuse(
    "incomplete_brief",
    `${receiver.name} needs a brief that also has ${gaps.join(", ")}. ${fix} with ${lines}.`,
    { gaps },
  );
}

function withInherited(brief: Brief, ancestors: Task[]): Brief {
  const chain = [brief, ...ancestors.map((ancestor) => ancestor.brief)];
  return {
    ...brief,
    authority: chain.find((link) => link.authority)?.authority,
    constraints: chain.find((link) => link.constraints)?.constraints,
  };
}

/** The limits that a subtask inherits, outermost first. They are read from its ancestors, so it cannot drop them. */
export function inherited(ancestors: Task[]): { task: string; authority?: string; constraints?: string[] }[] {
  return ancestors
    .filter(({ brief }) => brief.authority || brief.constraints?.length)
    .map(({ id, brief }) => ({ task: taskId(id), authority: brief.authority, constraints: brief.constraints }))
    .reverse();
}

/**
 * The holder of a subtask may read its parent's source mail, so a member with no part in the parent may not add one.
 */
export function mayAddSubtask(parent: Task, member: Member): boolean {
  return mayStepIn(parent, member) || is(member, parent.assignedTo) || is(member, parent.doer);
}

export function maySeeSource(task: Task, subtasks: Task[], member: Member): boolean {
  return mayStepIn(task, member) || [task, ...subtasks].some((held) => is(member, held.assignedTo));
}

/** The people to turn to, nearest first: up the chain of askers, then the owners. */
export function nearestPeople(task: Task, { ancestors, roster }: Context): Member[] {
  const askers = [task, ...ancestors].map((link) => link.askedBy);
  return distinct([...askers, ...roster.owners]).filter(isPerson);
}
