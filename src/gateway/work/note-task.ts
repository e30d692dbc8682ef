import { saysSomething } from "../../tasks/activity.ts";
import type { Member } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { addNote } from "../../tasks/rules/notes.ts";
import { wordsOf } from "../../tasks/rules/status-change.ts";
import type { FileRef, Task } from "../../tasks/task.ts";
import type { NoteInput } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import type { Caller } from "../caller.ts";
import { findFiles } from "../files.ts";
import type { Gateway } from "../gateway.ts";
import { record } from "../record.ts";
import { contextOf, type Scene } from "../scene.ts";
import { changeTask } from "./change.ts";

export function noteTask(gateway: Gateway, caller: Caller, id: string, input: NoteInput): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, async (scene, author, task) => {
    const files = await findFiles(scene, input.files);
    return isRefused(files) ? files : keepNote(scene, author, task, input, files);
  });
}

export async function keepNote(
  scene: Scene,
  author: Member,
  task: Task,
  input: NoteInput,
  files: FileRef[],
): Promise<Task | Refused> {
  const words = wordsOf(input, files);
  if (!saysSomething(words))
    return refuse("invalid", "note: must not be empty, unless there are files.", { offers: [] });
  return record(scene, addNote(task, author, words, await contextOf(scene, task)));
}
