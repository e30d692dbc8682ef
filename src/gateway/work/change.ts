import type { Words } from "../../tasks/activity.ts";
import type { Member } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import type { Decision } from "../../tasks/rules/change.ts";
import { addNote } from "../../tasks/rules/notes.ts";
import { explained } from "../../tasks/rules/offers.ts";
import { standing, type Task } from "../../tasks/task.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { act, type Caller } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { record } from "../record.ts";
import { contextOf, findTask, type Scene } from "../scene.ts";
import { inFull } from "./show.ts";

/** Finds the task, lets `work` change it, and answers with the task or with where it stands. */
export function changeTask(
  gateway: Gateway,
  caller: Caller,
  id: string,
  work: (scene: Scene, actor: Member, task: Task) => Promise<Task | Refused>,
): Promise<TaskView | Refused> {
  return act(gateway, caller, async (scene, actor) => {
    const task = await findTask(scene, id);
    if (isRefused(task)) return task;
    if (caller.saw !== undefined && caller.saw !== task.turn) {
      return refuse(
        "stale",
        `Nothing was changed, because the task has moved since you saw it. ${standing(task, actor)}.`,
      );
    }
    const changed = await work(scene, actor, task);
    return isRefused(changed) ? explained(changed, task, actor) : inFull(scene, changed);
  });
}

/** Records a decision. Repeating a change is no error and sends nothing, but new words with it are a note like any other. */
export async function carryOut(scene: Scene, actor: Member, decision: Decision, words: Words): Promise<Task | Refused> {
  if (isRefused(decision)) return decision;
  if (!("unchanged" in decision)) return record(scene, decision);
  const task = decision.unchanged;
  if (!(await areNew(scene, actor, task, words))) return task;
  return record(scene, addNote(task, actor, words, await contextOf(scene, task)));
}

async function areNew({ tx }: Scene, actor: Member, task: Task, { note, report, files = [] }: Words): Promise<boolean> {
  const last = await tx.activity.lastBy(task.id, actor);
  return (
    Boolean(note && note !== last?.note) ||
    Boolean(report && JSON.stringify(report) !== JSON.stringify(last?.report)) ||
    files.some(({ id }) => !task.files.some((file) => file.id === id))
  );
}
