// Tasks as a terminal shows them. Members' words are indented, so that none can pass for a line of ours.

import { fenced } from "../mail/write/blocks.ts";
import { reportText } from "../tasks/labelled/report-text.ts";
import type { ActivityView, ListedTaskView, TaskPage, TaskView } from "../tasks/wire/outputs.ts";
import { indented, table } from "./terminal.ts";

function statusOf({ status, reason }: Pick<ActivityView, "status" | "reason">): string {
  return reason ? `${status} (${reason})` : `${status}`;
}

function row(task: ListedTaskView): string[] {
  return [task.id, statusOf(task), holderOf(task), task.title];
}

function holderOf({ assignedTo, cardWaits }: ListedTaskView): string {
  return cardWaits ? `${assignedTo} (its card waits)` : assignedTo;
}

export function taskLine(task: ListedTaskView): string {
  return table([row(task)], "");
}

export function taskPageText({ tasks, more, cursor }: TaskPage): string {
  return `${table(tasks.map(row), "There are no such tasks.")}${more ? `\nThere are more: add --since ${cursor}` : ""}`;
}

export function taskText(task: TaskView): string {
  const facts = {
    Status: statusOf(task),
    Holder: holderOf(task),
    Asker: task.askedBy,
    Doer: task.doer,
    Parent: task.parent,
    Subtasks: task.subtasks?.join(", "),
    Watchers: task.watchers?.join(", "),
    Topic: task.topic,
    Files: task.files?.map(({ name, id }) => `${name} (${id})`).join(", "),
  };
  const limits = task.inherited?.map(({ task: parent, ...fields }) => section(`From ${parent}`, labelled(fields)));
  return [
    `${task.id}  ${task.title}`,
    table(
      Object.entries(facts).filter(([, value]) => value),
      "",
    ),
    section("Note", task.note),
    section("Brief", labelled(task.brief ?? {})),
    ...(limits ?? []),
    ...(task.material ?? []).map(({ source, text }) => fenced(`${source}\n\n${text}`)),
    task.activity.map(activityText).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(heading: string, text: string | undefined): string | undefined {
  return text && `${heading}\n${indented(text)}`;
}

function labelled(fields: object): string {
  const shown = (value: unknown): string =>
    typeof value === "object" ? Object.values(value ?? {}).join(", source: ") : String(value);
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) =>
      Array.isArray(value) ? `${name}:${value.map((item) => `\n- ${shown(item)}`).join("")}` : `${name}: ${value}`,
    )
    .join("\n");
}

function activityText(line: ActivityView): string {
  const result = line.status ? `: ${statusOf(line)}, with ${line.assignedTo}` : "";
  const head = `${line.at.slice(0, 19)}Z  ${line.by} (${line.via})  ${line.decision ?? line.type}${result}`;
  const words = [line.type === "created" ? "" : line.note, line.report && reportText(line.report).trim()].filter(
    Boolean,
  );
  return [head, ...words.map((text) => indented(`${text}`))].join("\n");
}
