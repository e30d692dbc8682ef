import type { Member } from "../../tasks/member.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { decide } from "../../tasks/rules/decide.ts";
import { statusChange } from "../../tasks/rules/status-change.ts";
import type { FileRef, Task } from "../../tasks/task.ts";
import type { StatusInput } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import type { Caller } from "../caller.ts";
import { findFiles } from "../files.ts";
import type { Gateway } from "../gateway.ts";
import { contextOf, type Scene } from "../scene.ts";
import { carryOut, changeTask } from "./change.ts";

export function setStatus(
  gateway: Gateway,
  caller: Caller,
  id: string,
  input: StatusInput,
): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, async (scene, actor, task) => {
    const files = await findFiles(scene, input.files);
    return isRefused(files) ? files : moveTask(scene, actor, task, input, files);
  });
}

export async function moveTask(
  scene: Scene,
  actor: Member,
  task: Task,
  input: StatusInput,
  files: FileRef[],
): Promise<Task | Refused> {
  const change = statusChange(input, files, actor, scene.roster);
  if (isRefused(change)) return change;
  return carryOut(scene, actor, decide(task, actor, change, await contextOf(scene, task)), change);
}
