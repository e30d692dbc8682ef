import { is, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { awaitsApproval, isReturned, type Task } from "../../tasks/task.ts";
import type { StatusInput } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import type { Caller } from "../caller.ts";
import { findFiles } from "../files.ts";
import type { Gateway } from "../gateway.ts";
import { changeTask } from "./change.ts";
import { keepNote } from "./note-task.ts";
import { moveTask } from "./set-status.ts";

/**
 * Takes words that need not name a status. With none they hand back what came back to their author, and are a note
 * otherwise. `objection` is the door's own, and is asked in the transaction, so the task cannot move in between.
 */
export function replyToTask(
  gateway: Gateway,
  caller: Caller,
  id: string,
  input: StatusInput,
  objection: (task: Task) => Refused | null,
): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, async (scene, author, task) => {
    const files = objection(task) ?? (await findFiles(scene, input.files));
    if (isRefused(files)) return files;
    if (input.status || input.reason || input.report) return moveTask(scene, author, task, input, files);
    if (cameBackTo(task, author)) return moveTask(scene, author, task, { ...input, status: "in_progress" }, files);
    // A name with no status is refused there, and would be dropped by a note.
    return input.assignTo ? moveTask(scene, author, task, input, files) : keepNote(scene, author, task, input, files);
  });
}

function cameBackTo(task: Task, member: Member): boolean {
  return isReturned(task) && is(member, task.assignedTo) && !awaitsApproval(task);
}
