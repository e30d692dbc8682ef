import type { Words } from "../../tasks/activity.ts";
import type { Member } from "../../tasks/member.ts";
import type { Refused } from "../../tasks/refusal.ts";
import { rule } from "../../tasks/rules/approval.ts";
import type { Verdict } from "../../tasks/status.ts";
import type { Task } from "../../tasks/task.ts";
import type { ApprovalInput } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import type { Caller } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { contextOf, type Scene } from "../scene.ts";
import { carryOut, changeTask } from "./change.ts";

export function decideApproval(
  gateway: Gateway,
  caller: Caller,
  id: string,
  input: ApprovalInput,
): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, (scene, actor, task) =>
    giveVerdict(scene, actor, task, input.decision, { note: input.note ?? "" }),
  );
}

export async function giveVerdict(
  scene: Scene,
  actor: Member,
  task: Task,
  verdict: Verdict,
  words: Words,
): Promise<Task | Refused> {
  return carryOut(scene, actor, rule(task, actor, verdict, words, await contextOf(scene, task)), words);
}
