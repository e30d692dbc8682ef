import type { StatusInput } from "../tasks/inputs.ts";
import { is, type Member } from "../tasks/member.ts";
import type { TaskView } from "../tasks/outputs.ts";
import { isRefused, type Refused } from "../tasks/refusal.ts";
import { awaitsApproval, isPassedBack, isReturned, type Task } from "../tasks/task.ts";
import type { Caller } from "./caller.ts";
import { changeTask } from "./change-task.ts";
import { findFiles } from "./files.ts";
import type { Gateway } from "./gateway.ts";
import { keepNote } from "./note-task.ts";
import { moveTask } from "./set-status.ts";

/** `to` is the member that the words are addressed to. */
export type Reply = StatusInput & { to: string };

/**
 * Takes words that need not name a status. With none they hand back what came back to their author, and are a note
 * otherwise. `objection` is the door's own, and is asked in the transaction, so the task cannot move in between.
 */
export function replyToTask(
  gateway: Gateway,
  caller: Caller,
  id: string,
  reply: Reply,
  objection: (task: Task) => Refused | null,
): Promise<TaskView | Refused> {
  return changeTask(gateway, caller, id, async (scene, author, task) => {
    const files = objection(task) ?? (await findFiles(scene, reply.files));
    if (isRefused(files)) return files;
    const move = moveMeant(reply, task, author);
    return move ? moveTask(scene, author, task, move, files) : keepNote(scene, author, task, reply, files);
  });
}

function moveMeant({ to, ...input }: Reply, task: Task, author: Member): StatusInput | null {
  if (input.status || input.reason || input.report) return input;
  const holds = is(author, task.assignedTo);
  if (holds && isReturned(task) && !awaitsApproval(task)) return { ...input, status: "in_progress" };
  if (holds && isPassedBack(task)) return { ...input, status: "open", assignTo: input.assignTo ?? to };
  // A name with no status is refused as a move, and would be dropped by a note.
  return input.assignTo ? input : null;
}
