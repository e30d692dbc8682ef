import type { TaskFilter } from "../../store/queries/search.ts";
import { saysSomething } from "../../tasks/activity.ts";
import { is, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import type { Task } from "../../tasks/task.ts";
import { type Cursor, cursorAt, readCursor, writeCursor } from "../../tasks/wire/cursor.ts";
import type { TaskQueryInput } from "../../tasks/wire/inputs.ts";
import type { ListedTaskView, TaskPage } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import type { Scene } from "../scene.ts";
import { viewOfActivity, viewOfTask } from "../views.ts";
import { involvedSince } from "./involved.ts";
import { lookUntil } from "./look-until.ts";
import { NO_WAIT } from "./wait.ts";

/** A check that found nothing up to change number `head`. */
type NoWork = { head: number; filter: TaskFilter };

/** Checks for work. While there is none, it looks again after each change that may bring some, until `waiting` is aborted. */
export async function listTasks(
  gateway: Gateway,
  caller: Caller,
  query: TaskQueryInput,
  waiting: AbortSignal = NO_WAIT,
): Promise<TaskPage | Refused> {
  const check = async (last?: TaskPage | NoWork | Refused): Promise<TaskPage | NoWork | Refused> => {
    const still = last && "head" in last ? await stillNoWork(gateway, last) : undefined;
    return still ?? look(gateway, caller, (scene, reader) => onePage(scene, reader, query));
  };
  const found = await lookUntil(gateway, waiting, check, (found) => !("head" in found));
  return "head" in found ? { tasks: [], cursor: writeCursor(cursorAt(found.head)) } : found;
}

/** Undefined unless the shared query is enough to tell. */
async function stillNoWork({ store }: Gateway, { head: after, filter }: NoWork): Promise<NoWork | undefined> {
  const { reader, assignedTo, handedBy } = filter;
  const member = assignedTo ?? handedBy;
  if (!member) return undefined;
  const { head, members, roster } = await involvedSince(store, after);
  // After a removal or a renaming, the check may be refused, or a name in it may mean another member.
  const isStale = [reader, assignedTo, handedBy].some((was) => was && !keepsName(was, roster.byId(was.id)));
  return isStale || members.has(member.id) ? undefined : { head, filter };
}

function keepsName(was: Member, now: Member): boolean {
  return !now.removed && now.name === was.name;
}

async function onePage(scene: Scene, reader: Member, query: TaskQueryInput): Promise<TaskPage | NoWork | Refused> {
  const { tx, roster } = scene;
  const assignedTo = query.assignedTo ? roster.named(query.assignedTo, reader) : undefined;
  if (isRefused(assignedTo)) return assignedTo;
  const handedBy = query.handedBy ? roster.named(query.handedBy, reader) : undefined;
  if (isRefused(handedBy)) return handedBy;
  const head = await tx.activity.head();
  const cursor = readCursor(query.since, head);
  if (isRefused(cursor)) return cursor;

  const filter: TaskFilter = { reader, assignedTo, handedBy, status: query.status, q: query.q };
  const found = await tx.search.changed(filter, cursor, query.limit + 1);
  if (found.length === 0) return { head, filter };
  const tasks: ListedTaskView[] = [];
  for (const task of found.slice(0, query.limit)) tasks.push(await listed(scene, task, reader, cursor));
  const last = found.length > query.limit ? found[query.limit - 1] : undefined;
  if (last) return { tasks, cursor: writeCursor({ ...cursor, after: last.seq }), more: true };
  return { tasks, cursor: writeCursor(cursorAt(head)) };
}

async function listed({ tx }: Scene, task: Task, reader: Member, { start, whole }: Cursor): Promise<ListedTaskView> {
  const recent = await tx.activity.of(task.id, whole ? Math.min(start, task.turn - 1) : start);
  // The note that a task was made with is in the task itself. A checkpoint is a note to oneself.
  const notes = recent
    .filter((line) => line.type !== "created" && saysSomething({ ...line, report: line.report ?? undefined }))
    .filter((line) => whole || line.forSelf || !is(line.by, reader))
    .map(viewOfActivity);
  return { ...viewOfTask(task, await tx.tasks.ancestors(task)), notes: notes.length > 0 ? notes : undefined };
}
