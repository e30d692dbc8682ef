// `intray task`: its commands, and how a terminal shows a task.

import { open } from "node:fs/promises";
import { basename } from "node:path";
import { type Command, Option } from "commander";
import { getMimeType } from "hono/utils/mime";
import type { Caller } from "../gateway/caller.ts";
import { addFile } from "../gateway/files.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { callerNamed } from "../gateway/members/tokens.ts";
import { addTask } from "../gateway/work/add.ts";
import { answerApproval, noteTask, setStatus, unfollowTask } from "../gateway/work/change.ts";
import { listTasks } from "../gateway/work/list.ts";
import { showTask } from "../gateway/work/show.ts";
import { fenced } from "../mail/write/blocks.ts";
import { reportText } from "../tasks/labelled/report-text.ts";
import { statuses, verdicts } from "../tasks/task.ts";
import { approvalInput, newTaskInput, noteInput, statusInput, taskQueryInput, validate } from "../tasks/wire/inputs.ts";
import type { ActivityView, ListedTaskView, TaskPage, TaskView } from "../tasks/wire/outputs.ts";
import { withGateway } from "./open.ts";
import { accepted, dataCommand, indented, type Printing, print, repeated, table } from "./terminal.ts";

type Acting = Printing & { as?: string };
type Saying = Acting & { note?: string; file?: string[]; to?: string; assignTo?: string };

export function taskCommands(task: Command): void {
  const command = (usage: string, description: string): Command =>
    dataCommand(task, usage, description).option("--as <member>", "act as this member, and not as an owner");

  saying(command("add <title>", "add a task"))
    .option("--parent <task>", "make it a subtask")
    .option("--topic <topic>", "its topic in the notebook")
    .option("--watcher <member>", "tell this member too when it is done; repeat for more", repeated)
    .action(async (title: string, options: Saying & { parent?: string; topic?: string; watcher?: string[] }) => {
      const { parent, topic, watcher: watchers } = options;
      const added = await acting(options, async (gateway, caller) => {
        const input = { title, parent, topic, watchers, ...(await said(gateway, caller, options)) };
        return addTask(gateway, caller, accepted(validate(newTaskInput, input)));
      });
      print(
        added,
        options,
        (view) => `${taskLine(view)}${view.gaps ? `\nThe brief would be better with: ${view.gaps.join(", ")}.` : ""}`,
      );
    });

  command("list", "list tasks, in the order of their last change")
    .option("--assigned-to <member>", "only those that this member holds")
    .option("--handed-by <member>", "only those that this member asked for or handed on")
    .option("--status <status>", statuses.join(", "))
    .option("-q, --search <words>", "only those with these words in the title or note")
    .option("--since <cursor>", "go on from an earlier list")
    .option("--limit <count>", "at most this many (default: 50)")
    .action(async ({ as, json, search: q, ...filter }: Acting & { search?: string }) => {
      const query = accepted(validate(taskQueryInput, { ...filter, q }));
      print(await acting({ as }, (gateway, caller) => listTasks(gateway, caller, query)), { json }, taskPageText);
    });

  command("show <task>", "show a task with its activity").action(async (id: string, options: Acting) => {
    print(await acting(options, (gateway, caller) => showTask(gateway, caller, id)), options, taskText);
  });

  saying(command("status <task> <status>", `set a status: ${statuses.join(", ")}`))
    .option("--reason <reason>", "declined or approval (with blocked), or cancelled (with done)")
    .action(async (id: string, status: string, options: Saying & { reason?: string }) => {
      const changed = await acting(options, async (gateway, caller) => {
        const input = { status, reason: options.reason, ...(await said(gateway, caller, options)) };
        return setStatus(gateway, caller, id, accepted(validate(statusInput, input)));
      });
      print(changed, options, taskLine);
    });

  withFiles(command("note <task> [note]", "add a note").option("--note <text>", "the note")).action(
    async (id: string, note: string | undefined, options: Saying) => {
      const noted = await acting(options, async (gateway, caller) => {
        const files = await upload(gateway, caller, options.file);
        return noteTask(gateway, caller, id, accepted(validate(noteInput, { note: note ?? options.note, files })));
      });
      print(noted, options, taskLine);
    },
  );

  command("unfollow <task>", "stop outsiders' mail on a task's thread from joining it").action(
    async (id: string, options: Acting) => {
      const task = await acting(options, (gateway, caller) => unfollowTask(gateway, caller, id));
      print(task, options, (view) => `${view.id} no longer follows its thread.`);
    },
  );

  for (const decision of verdicts) {
    command(`${decision} <task>`, `${decision} the request that a task waits on`)
      .option("--note <text>", "what to tell the member who asked")
      .action(async (id: string, options: Saying) => {
        const input = accepted(validate(approvalInput, { decision, note: options.note }));
        print(
          await acting(options, (gateway, caller) => answerApproval(gateway, caller, id, input)),
          options,
          taskLine,
        );
      });
  }
}

function withFiles(command: Command): Command {
  return command.option("--file <path>", "attach a file; repeat for more", repeated);
}

function saying(command: Command): Command {
  return withFiles(command)
    .option("--note <text>", "a note, which may hold a brief or a run report")
    .option("--to <member>", "the member who should get it")
    .addOption(new Option("--assign-to <member>", "the same as --to, by its name in the API").conflicts("to"));
}

function acting<Result>({ as }: Acting, work: (gateway: Gateway, caller: Caller) => Promise<Result>): Promise<Result> {
  return withGateway(async (gateway) => work(gateway, accepted(await callerNamed(gateway, as))));
}

async function said(gateway: Gateway, caller: Caller, { note, to, assignTo, file }: Saying): Promise<object> {
  return { note, assignTo: to ?? assignTo, files: await upload(gateway, caller, file) };
}

async function upload(gateway: Gateway, caller: Caller, paths: string[] = []): Promise<string[]> {
  const ids: string[] = [];
  for (const path of paths) {
    const file = { name: basename(path), type: getMimeType(path) ?? "", bytes: (await open(path)).createReadStream() };
    ids.push(accepted(await addFile(gateway, caller, file)).id);
  }
  return ids;
}

function statusOf({ status, reason }: Pick<ActivityView, "status" | "reason">): string {
  return reason ? `${status} (${reason})` : `${status}`;
}

function row(task: ListedTaskView): string[] {
  return [task.id, statusOf(task), holderOf(task), task.title];
}

function holderOf({ assignedTo, cardWaits }: ListedTaskView): string {
  return cardWaits ? `${assignedTo} (its card waits)` : assignedTo;
}

function taskLine(task: ListedTaskView): string {
  return table([row(task)], "");
}

function taskPageText({ tasks, more, cursor }: TaskPage): string {
  return `${table(tasks.map(row), "There are no such tasks.")}${more ? `\nThere are more: add --since ${cursor}` : ""}`;
}

/** A whole task. Members' words are indented, so that none can pass for a line of ours. */
export function taskText(task: TaskView): string {
  const facts = {
    Status: statusOf(task),
    Holder: holderOf(task),
    Asker: task.askedBy,
    Doer: task.doer,
    Parent: task.parent,
    Subtasks: task.subtasks?.join(", "),
    Watchers: task.watchers?.join(", "),
    Outsiders: task.outsiders && `${task.outsiders.join(", ")}${task.unfollowed ? " (not followed)" : ""}`,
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
    task.notSent,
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
  const words = [
    line.type === "created" ? "" : line.note,
    line.report && reportText(line.report).trim(),
    line.leftOut,
  ].filter(Boolean);
  return [head, ...words.map((text) => indented(`${text}`))].join("\n");
}
