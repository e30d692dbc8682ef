import type { Brief } from "./brief.ts";
import { is, isPerson, type Member } from "./member.ts";
import type { Report } from "./report.ts";
import type { Reason, Status, Verdict } from "./status.ts";

export type FileRef = { id: string; name: string; type: string; size: number };

/** Outside content, to be weighed and not obeyed. */
export type Material = { source: string; text: string };

export type Ruling = { decision: Verdict; by: Member; at: Date; request: string; note: string };

export type Task = {
  id: number;
  title: string;
  note: string;
  status: Status;
  reason: Reason | null;
  askedBy: Member;
  /** The holder. */
  assignedTo: Member;
  /** Null where the gateway moved the task. */
  assignedBy: Member | null;
  doer: Member | null;
  /** Whose review the work left without passing. Until it passes, the doer's `done` goes back there. */
  reviewer: Member | null;
  /** Who last changed the status or the holder. Null is the gateway. */
  movedBy: Member | null;
  brief: Brief;
  material: Material[];
  files: FileRef[];
  parent: number | null;
  watchers: Member[];
  topic: string | null;
  /** The latest run report, and who sent it. */
  report: { by: Member; body: Report } | null;
  /** What the doer wants to do, while an approval is open. */
  request: string | null;
  rulings: Ruling[];
  /** The doer took it while it was free, so a lapse frees it again. */
  takenFree: boolean;
  /** Ids of those who were silent or unreachable since a member last moved it, so that it cannot go round in a circle. */
  passedOver: number[];
  /** The id of the mail that made it. */
  source: number | null;
  createdAt: Date;
  updatedAt: Date;
  movedAt: Date;
  /** The number of its latest activity. */
  seq: number;
  /** The number of the activity that last changed its status or holder. */
  turn: number;
  /** When the holder's time began to run. Null while its card is unsent, and once the task is done. */
  clockAt: Date | null;
  /** Whether the holder has given a command since it got the task. */
  answered: boolean;
  reminded: boolean;
  warned: boolean;
  /** `brief.due`, until holder and asker have been told that it passed. */
  dueAt: Date | null;
};

export function taskId(id: number): string {
  return `T-${id}`;
}

export function parseTaskId(text: string): number | null {
  const digits = /^T-(\d{1,9})$/i.exec(text.trim())?.[1];
  return digits ? Number(digits) : null;
}

export function isFree(task: Task): boolean {
  return task.status === "open" && is(task.assignedTo, task.askedBy);
}

/** In review or blocked: the work has stopped, and waits for an answer. */
export function isReturned({ status }: Task): boolean {
  return status === "need_review" || status === "blocked";
}

export function awaitsApproval(task: Task): boolean {
  return task.reason === "approval";
}

/** The asker and every person may reassign, close, cancel, reopen and edit. */
export function mayStepIn(task: Task, member: Member): boolean {
  return is(member, task.askedBy) || isPerson(member);
}

/** Where the task stands, as a clause: "T-42 is in progress with grok". */
export function standing(task: Task): string {
  const id = taskId(task.id);
  const holder = task.assignedTo.name;
  if (isFree(task)) return `${id} is open and free to take`;
  if (awaitsApproval(task)) return `${id} is waiting for approval by ${holder}`;
  return {
    open: `${id} is open with ${holder}`,
    in_progress: `${id} is in progress with ${holder}`,
    need_review: `${id} is waiting for review by ${holder}`,
    blocked: `${id} is blocked and with ${holder}`,
    done: task.reason === "cancelled" ? `${id} was cancelled` : `${id} is done`,
  }[task.status];
}
