// Words that change no status, kept on their task.

import { saysSomething } from "../../tasks/activity.ts";
import type { Member } from "../../tasks/member.ts";
import type { Change } from "../../tasks/rules/change.ts";
import { addAutomaticNote, addNote } from "../../tasks/rules/notes.ts";
import { wordsOf } from "../../tasks/rules/status-change.ts";
import type { FileRef, Material, Task } from "../../tasks/task.ts";
import { keepFiles } from "../files.ts";
import { record } from "../record.ts";
import { contextOf, type Scene } from "../scene.ts";
import type { Effect } from "./effect.ts";
import type { Message } from "./message.ts";
import { noteOf } from "./words.ts";

/** Gives the task itself if there is nothing to keep. */
export async function keepWords(
  scene: Scene,
  author: Member,
  task: Task,
  note: string,
  files: FileRef[],
): Promise<Task> {
  const change = await asNote(scene, author, task, note, files);
  return change ? record(scene, change) : task;
}

/** Null if there is nothing to keep. */
export async function asNote(
  scene: Scene,
  author: Member,
  task: Task,
  note: string,
  files: FileRef[],
  material: Material[] = [],
): Promise<Change | null> {
  const words = wordsOf({ note: note || (material.length > 0 ? "(Forwarded a mail.)" : "") }, files);
  return saysSomething(words) ? addNote(task, author, words, await contextOf(scene, task), material) : null;
}

export async function keepAutomatic(scene: Scene, { prepared, sender, thread }: Message): Promise<Effect> {
  const task = await scene.tx.tasks.find(thread.task);
  const words = { note: noteOf(prepared.reading.text, prepared.reading), files: prepared.files };
  if (task && saysSomething(words)) {
    await keepFiles(scene, words.files, sender);
    await record(scene, addAutomaticNote(task, sender, words, await contextOf(scene, task)));
  }
  return { fate: "automatic", reason: "An automatic reply with no command.", task: task?.id };
}
