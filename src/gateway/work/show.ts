import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { type Task, taskId } from "../../tasks/task.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { findTask, type Scene } from "../scene.ts";
import { viewOfActivity, viewOfTask } from "../views.ts";

export function showTask(gateway: Gateway, caller: Caller, id: string): Promise<TaskView | Refused> {
  return look(gateway, caller, async (scene) => inFull(scene, await findTask(scene, id)));
}

/** The task with its activity. A refusal passes through. */
export async function inFull({ tx }: Scene, task: Task | Refused): Promise<TaskView | Refused> {
  if (isRefused(task)) return task;
  const subtasks = (await tx.tasks.subtasks(task)).map(({ id }) => taskId(id));
  return {
    ...viewOfTask(task, await tx.tasks.ancestors(task)),
    subtasks: subtasks.length > 0 ? subtasks : undefined,
    activity: (await tx.activity.of(task.id)).map(viewOfActivity),
  };
}
