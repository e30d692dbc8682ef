import { briefing } from "../../tasks/labelled/briefing.ts";
import type { Refused } from "../../tasks/refusal.ts";
import { edit } from "../../tasks/rules/edit.ts";
import type { EditInput } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import type { Caller } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { contextOf } from "../scene.ts";
import { carryOut, changeTask } from "./change.ts";

export function editTask(gateway: Gateway, caller: Caller, id: string, input: EditInput): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, async (scene, actor, task) => {
    const { note, brief } = briefing(input.note ?? "", input.brief ?? {}, task.brief, scene.now);
    const next = { title: input.title ?? task.title, note: input.note === undefined ? task.note : note, brief };
    return carryOut(scene, actor, edit(task, actor, next, await contextOf(scene, task)), {});
  });
}
