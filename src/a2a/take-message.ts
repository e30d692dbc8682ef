// Applies an A2A message. One with no task id makes a task, and any other is a reply to the task that it names.

import { createHash } from "node:crypto";
import { Message } from "@a2a-js/sdk";
import type { Caller } from "../gateway/caller.ts";
import { addFile, type Upload } from "../gateway/files.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { addTask } from "../gateway/work/add.ts";
import { replyToTask } from "../gateway/work/change.ts";
import { type Refused, refuse } from "../tasks/refusal.ts";
import { standing, type Task } from "../tasks/task.ts";
import { taskId } from "../tasks/task-id.ts";
import { newTaskInput, statusInput, validate } from "../tasks/wire/inputs.ts";
import type { TaskView } from "../tasks/wire/outputs.ts";
import { must } from "./errors.ts";
import { newContextInput } from "./inputs.ts";
import { readMessage, titleAndNote } from "./read-message.ts";
import { contextIdOf, hasEnded } from "./state.ts";

// The URL gives the assignee, and the message gives the note and topic, so `metadata.intray` may not set them.
const newTaskFields = newTaskInput.omit({ note: true, assignTo: true, topic: true }).partial();
const replyFields = statusInput.omit({ note: true });

/** A2A §3.3.1: a retry is known by its `messageId`, and gives the task as the first try left it. */
export async function takeMessage(gateway: Gateway, sender: Caller, to: string, message: Message): Promise<TaskView> {
  const request = createHash("sha256")
    .update(JSON.stringify([to, Message.toJSON(message)]))
    .digest("base64url");
  const caller = { ...sender, once: { key: `a2a message ${message.messageId}`, request, called: "messageId" } };
  const said = must(readMessage(message));

  async function withFiles<Input extends { files?: string[] | null }>(input: Input): Promise<Input> {
    return { ...input, files: [...(input.files ?? []), ...(await upload(gateway, sender, request, said.uploads))] };
  }

  if (message.taskId) {
    const input = must(validate(statusInput, { ...must(validate(replyFields, said.fields)), note: said.text }));
    const objection = (task: Task): Refused | null => wrongContext(task, message.contextId) ?? ended(task);
    return must(await replyToTask(gateway, caller, message.taskId, await withFiles(input), objection));
  }
  const fields = must(validate(newTaskFields, said.fields));
  const topic = must(validate(newContextInput, message)).contextId || undefined;
  const input = must(validate(newTaskInput, { ...titleAndNote(said, gateway.now()), ...fields, assignTo: to, topic }));
  return must(await addTask(gateway, caller, await withFiles(input)));
}

async function upload(gateway: Gateway, sender: Caller, request: string, uploads: Upload[]): Promise<string[]> {
  const ids: string[] = [];
  for (const [at, file] of uploads.entries()) {
    const once = { key: `a2a file ${request} ${at}`, request, called: "messageId" };
    ids.push(must(await addFile(gateway, { ...sender, once }, file)).id);
  }
  return ids;
}

/** A2A §3.4.3: a message that names both a task and a context must name that task's context. */
function wrongContext({ id, topic }: Task, given: string): Refused | null {
  const actual = contextIdOf({ id: taskId(id), topic });
  return given && given.toLowerCase() !== actual
    ? refuse("invalid", `contextId: that of ${taskId(id)} is "${actual}".`)
    : null;
}

/** A2A §3.1.1 and §3.1.5: a task in a terminal state takes no message, and cannot be canceled. */
export function ended(task: Task): Refused | null {
  if (!hasEnded(task)) return null;
  const why = task.status === "blocked" ? ` (${task.reason})` : "";
  const detail = `${standing(task)}${why}, which is final in A2A. Send a message with no taskId to start a new task.`;
  return refuse("invalid_move", detail, { offers: [] });
}
