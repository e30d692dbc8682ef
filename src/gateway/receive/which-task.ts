// Some agents answer under one card's subject and another card's headers. A reply that could be about two tasks moves
// neither: its sender is asked which, and the reply is applied once it has said.

import { readCommands } from "../../mail/read/commands/read-commands.ts";
import { tasksNamedIn } from "../../mail/read/commands/tasks-named.ts";
import { limits } from "../../tasks/limits.ts";
import { misplacedIn } from "../../tasks/mail-record.ts";
import { is } from "../../tasks/member.ts";
import { noteMisplaced } from "../../tasks/notes.ts";
import { refuse } from "../../tasks/refusal.ts";
import { type FileRef, isFree, type Task, taskId } from "../../tasks/task.ts";
import { record } from "../record.ts";
import { contextOf, type Scene } from "../scene.ts";
import { tell } from "../tell.ts";
import type { Effect } from "./effect.ts";
import { changesStatus, type Message } from "./orders.ts";
import type { Prepared } from "./prepare.ts";
import { type Thread, tagIn } from "./thread.ts";
import { noteOf } from "./words.ts";

/** Null if it is clear which task the mail is about, or if it would move none. */
export async function askWhichTask(scene: Scene, message: Message): Promise<Effect | null> {
  const { prepared, sender, thread } = message;
  if (thread.settles) {
    await scene.tx.outbox.update(thread.settles.id, { spent: true });
    return null;
  }
  const tasks = mayMove(message) ? await candidates(scene, message) : [];
  const [first] = tasks;
  if (!first || tasks.length < 2) return null;

  const ids = tasks.map(({ id }) => taskId(id)).join(" or ");
  const text = noteOf(prepared.reading.text, prepared.reading);
  await record(
    scene,
    noteMisplaced(first, sender, ids, { note: text, files: prepared.files }, await contextOf(scene, first)),
  );
  const detail = `Your reply could be about ${ids}, so nothing has moved. Answer this mail with the id of the one that you meant.`;
  const { refused: refusal } = refuse("ambiguous", detail);
  const misplaced = { tasks: tasks.map(({ id, title }) => ({ id, title })), text, files: prepared.files };
  await tell(scene, { to: sender, kind: "refusal", refusal, misplaced }, null);
  return { fate: "refused", reason: `${refusal.code}: ${detail}`, task: first.id };
}

function mayMove({ orders, plain }: Message): boolean {
  if (orders.length > 0) return orders.some(changesStatus) && !orders.some(({ named }) => named);
  return plain !== undefined && plain.response !== "automatic" && plain.response !== "silence";
}

/** The thread's task first. An id in the text counts only if the sender holds it, since replies do mention other work. */
async function candidates({ tx }: Scene, { prepared, sender, thread }: Message): Promise<Task[]> {
  const { subject, text } = prepared.reading;
  const holds = (task: Task): boolean => is(sender, task.assignedTo) && task.status !== "done" && !isFree(task);
  const marked = [thread.task, tagIn(subject), ...thread.known.map(({ task }) => task)];
  const found: Task[] = [];
  for (const id of new Set([...marked, ...tasksNamedIn(text).slice(0, limits.commandsPerMail)])) {
    const task = await tx.tasks.find(id);
    if (!task) continue;
    // A runtime mixes up only the mails that it was sent, whether or not their tasks are still its own.
    const wasMailed = async (): Promise<boolean> =>
      id === tagIn(subject) && (await tx.outbox.count({ member: sender.id, task: id, states: ["sent"] })) > 0;
    if (id === thread.task || (holds(task) && !task.cardWaits) || (await wasMailed())) found.push(task);
  }
  return found.some(holds) ? found : [];
}

/** If the mail answers that question with one of the tasks, it stands for the reply that drew the question. */
export function withChosenTask(prepared: Prepared, thread: Thread): { prepared: Prepared; thread: Thread } {
  const { answered } = thread;
  const { reading } = prepared;
  const misplaced = answered?.spent ? undefined : misplacedIn(answered);
  if (!answered || !misplaced || reading.kind !== "message") return { prepared, thread };
  const named = tasksNamedIn(reading.text);
  const [chosen, another] = misplaced.tasks.filter(({ id }) => named.includes(id));
  if (!chosen || another) return { prepared, thread };
  const settled = { ...thread, task: chosen.id, amongMembers: false, settles: answered };
  const files = [...misplaced.files, ...prepared.files];
  if (reading.commands.length + reading.json.length > 0) return { prepared: { ...prepared, files }, thread: settled };
  // An answer of a few words only names the task. A longer one may say more, or take something back.
  const onlyNames = reading.text.length <= limits.titleLength / 4;
  const text = onlyNames ? misplaced.text : `${misplaced.text}\n\n${reading.text}`;
  const said = { ...reading, text, commands: readCommands(text) };
  return { prepared: { ...prepared, files, reading: said }, thread: settled };
}

/** The files that came with this very mail. Those of the reply that it stands for are kept already. */
export function ownFiles({ prepared, thread }: Message): FileRef[] {
  return prepared.files.slice(misplacedIn(thread.settles)?.files.length);
}
