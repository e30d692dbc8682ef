import type { Words } from "../activity.ts";
import { readReport } from "../labelled/read-report.ts";
import { is, type Member } from "../member.ts";
import { isRefused, type Refused, refuse } from "../refusal.ts";
import type { Report } from "../report.ts";
import type { Roster } from "../roster.ts";
import { type FileRef, type Status, statuses, statusOfReason } from "../task.ts";
import type { StatusInput } from "../wire/inputs.ts";
import type { StatusChange } from "./transitions.ts";

/** What a run report's status means, and the statuses that would contradict it. */
const meaning: Record<Report["status"], { change: StatusChange; contradicts: Status[] }> = {
  done: { change: { status: "done" }, contradicts: [] },
  blocked: { change: { status: "blocked" }, contradicts: ["done"] },
  abandoned: { change: { status: "blocked", reason: "declined" }, contradicts: ["done"] },
  paused: { change: { status: "in_progress" }, contradicts: ["done"] },
};

/** A run report may come as JSON, or as text in the note. */
export function wordsOf(input: Pick<StatusInput, "note" | "report">, files: FileRef[]): Words {
  const note = input.note ?? "";
  if (input.report) return { note, report: input.report, files };
  const found = readReport(note);
  return found ? { note: found.rest, report: found.report, files } : { note, files };
}

/** The change that `actor` asks for, from any door. */
export function statusChange(
  input: StatusInput,
  files: FileRef[],
  actor: Member,
  roster: Roster,
): StatusChange | Refused {
  const words = wordsOf(input, files);
  const assignTo = input.assignTo ? roster.named(input.assignTo, actor) : undefined;
  if (isRefused(assignTo)) return assignTo;
  const reported = words.report && meaning[words.report.status];
  const status = input.status ?? reported?.change.status;
  if (!status) return refuse("invalid", `status: is required, and is one of ${statuses.join(", ")}.`);
  if (reported?.contradicts.includes(status) && !input.reason) {
    return refuse("invalid", `The status is ${status} but the report says ${words.report?.status}. Make them agree.`);
  }
  const asReported = status === reported?.change.status;
  const reason = input.reason ?? (asReported ? reported.change.reason : undefined);
  if (reason && statusOfReason[reason] !== status) {
    return refuse("invalid", `reason: ${reason} goes with the status ${statusOfReason[reason]}.`);
  }
  const successor = asReported && status === "in_progress" ? (assignTo ?? namedIn(words.report, roster)) : undefined;
  if (successor && !is(successor, actor)) return { status: "open", assignTo: successor, ...words };
  return { status, reason, assignTo, ...words };
}

function namedIn(report: Report | undefined, roster: Roster): Member | undefined {
  return report?.to ? roster.byName(report.to.replace(/^@/, "")) : undefined;
}
