// A line of activity: one signed entry in a task's history.

import type { EventCode, EventFacts } from "./events.ts";
import type { Member } from "./member.ts";
import type { Report } from "./report.ts";
import type { FileRef, Material, Reason, Status, Verdict } from "./task.ts";

export const activityTypes = [
  "created",
  "status",
  "approval",
  "progress",
  "note",
  "automatic",
  "edit",
  "subtask",
] as const;
export type ActivityType = (typeof activityTypes)[number];

/** The types that change a task's status or holder. */
export const moveTypes: ActivityType[] = ["created", "status", "approval"];

export const doors = ["http", "mail", "mcp", "a2a", "board", "cli", "intray"] as const;
export type Via = (typeof doors)[number];

/** What a member says with a change. A file or a report counts as a note. */
export type Words = { note?: string; report?: Report; files?: FileRef[] };

/** One signed line. `status`, `reason` and `assignedTo` are the task's just after the change. */
export type Activity = {
  type: ActivityType;
  /** Null if the gateway itself acted. */
  by: Member | null;
  at: Date;
  via: Via;
  status: Status;
  reason: Reason | null;
  assignedTo: Member;
  /** The holder before, if the line changed it. */
  takenFrom: Member | null;
  /** What happened, where `type` does not say it all. Null on a member's note. */
  event: EventCode | null;
  /** For an event of the gateway's own, the values that its sentence needs (see events.ts). */
  facts: EventFacts | null;
  /** The words of a member or a server. Show it through `shownNote`, which adds the gateway's sentence. */
  note: string;
  report: Report | null;
  files: FileRef[];
  /** Outside content that was forwarded with a note. It is added to the task's material too. */
  material: Material[];
  decision: Verdict | null;
  /** The author gave the task to a member of its own choosing. */
  handsOn: boolean;
  /** The author left work for itself, which its next check must show. */
  forSelf: boolean;
  /** A note that was mailed to nobody, because it is to go with the next move. */
  heldBack: boolean;
  /** The member whose turn the gateway passed with this line. */
  turnOf: Member | null;
};

/** Activity as stored. `seq` numbers the changes of all tasks in commit order. */
export type StoredActivity = Activity & {
  seq: number;
  task: number;
  mail: number | null;
  /** The names of the pictures in that mail which belong to its signature or to a mail that it quotes. */
  leftOut: string[] | null;
};

export function saysSomething({ note, report, files }: Words): boolean {
  return Boolean(note || report || files?.length);
}

/** What the line's mail had that the task lacks, and how to get it. */
export function shownLeftOut({ leftOut, by }: StoredActivity): string | undefined {
  if (!leftOut) return undefined;
  const names = leftOut.join(", ");
  return `Left out, as pictures of a signature or a quoted mail: ${names}. To get one, ${by?.name ?? "its sender"} must send it as an attachment.`;
}
