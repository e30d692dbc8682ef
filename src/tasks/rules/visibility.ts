// What a member may see. Everyone sees the whole list, except a guest, who sees its own tasks and nothing else.
// `gateway/sight.ts` applies these rules for every door, and `store/queries/search.ts` has `maySee` as SQL.

import type { Activity } from "../activity.ts";
import type { Member } from "../member.ts";
import { is, isGuest } from "../member.ts";
import type { Refused } from "../refusal.ts";
import { refuse } from "../refusal.ts";
import type { Task } from "../task.ts";

/** A guest's tasks are those that it holds or does, and any that it has asked its own asker for. */
export function maySee(viewer: Member | undefined, task: Task): boolean {
  if (!viewer || !isGuest(viewer)) return true;
  return is(viewer, task.assignedTo) || is(viewer, task.doer) || is(viewer, task.askedBy);
}

/** Two kinds of line on a guest's own task have words from another: a subtask's end, and a reply that may be misplaced. */
export function maySeeLine(guest: Member, { type, event, facts }: Activity, seenSubtasks: Task[]): boolean {
  if (type === "subtask") return seenSubtasks.some(({ id }) => facts && "task" in facts && facts.task === id);
  return event !== "misplaced" || Boolean(facts && "member" in facts && facts.member === guest.name);
}

/** A topic may come from a parent and leads to the notebook, so a guest sees only one that it gave itself. */
export function topicFor(viewer: Member | undefined, task: Task): string | null {
  return viewer && isGuest(viewer) && !is(viewer, task.askedBy) ? null : task.topic;
}

/** The refusal of anything that is not a guest's own task. */
export function notForGuests(): Refused {
  return refuse("forbidden", "A guest can use only its own tasks, and this is not part of them.", { offers: [] });
}
