import type { Member } from "../../tasks/member.ts";
import type { Roster } from "../../tasks/roster.ts";
import type { Task } from "../../tasks/task.ts";
import type { Tables } from "../schema/schema.ts";

type Row = Tables["tasks"]["$inferSelect"];

export function memberOrNull(roster: Roster, id: number | null): Member | null {
  return id === null ? null : roster.byId(id);
}

export function taskOf(row: Row, roster: Roster): Task {
  return {
    ...row,
    askedBy: roster.byId(row.askedBy),
    assignedTo: roster.byId(row.assignedTo),
    assignedBy: memberOrNull(roster, row.assignedBy),
    doer: memberOrNull(roster, row.doer),
    reviewer: memberOrNull(roster, row.reviewer),
    movedBy: memberOrNull(roster, row.movedBy),
    watchers: row.watchers.map((id) => roster.byId(id)),
    report: row.report && { by: roster.byId(row.report.by), body: row.report.body },
    rulings: row.rulings.map((ruling) => ({ ...ruling, by: roster.byId(ruling.by), at: new Date(ruling.at) })),
  };
}

const idOrNull = (member: Member | null): number | null => member?.id ?? null;

/** The fields that are not stored as they are. */
const stored = {
  askedBy: ({ askedBy }) => askedBy.id,
  assignedTo: ({ assignedTo }) => assignedTo.id,
  assignedBy: ({ assignedBy }) => idOrNull(assignedBy),
  doer: ({ doer }) => idOrNull(doer),
  reviewer: ({ reviewer }) => idOrNull(reviewer),
  movedBy: ({ movedBy }) => idOrNull(movedBy),
  watchers: ({ watchers }) => watchers.map(({ id }) => id),
  report: ({ report }) => report && { by: report.by.id, body: report.body },
  rulings: ({ rulings }) => rulings.map((ruling) => ({ ...ruling, by: ruling.by.id, at: ruling.at.getTime() })),
} satisfies { [Field in keyof Row]?: (task: Task) => Row[Field] };

export function rowOf(task: Task): Omit<Row, "id"> {
  return changedColumns(undefined, task) as Omit<Row, "id">;
}

/** The rules never alter a value in place, so a field that is the same object has not changed. */
export function changedColumns(before: Task | undefined, task: Task): Partial<Omit<Row, "id">> {
  const columns: Record<string, unknown> = {};
  for (const field of Object.keys(task) as (keyof Task)[]) {
    if (field === "id" || before?.[field] === task[field]) continue;
    columns[field] = field in stored ? stored[field as keyof typeof stored](task) : task[field];
  }
  return columns;
}
