import { isRefused, type Refused } from "../../tasks/refusal.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { findTask } from "../scene.ts";
import { lookUntil } from "./look-until.ts";
import { inFull } from "./show.ts";

/** Gives the task once it has activity that `known` lacks, or null if `waiting` is aborted first. */
export function watchTask(
  gateway: Gateway,
  caller: Caller,
  known: TaskView,
  waiting: AbortSignal,
): Promise<TaskView | null | Refused> {
  let lastSeq: number | undefined;
  const lookForNews = (): Promise<TaskView | null | Refused> =>
    look(gateway, caller, async (scene) => {
      const task = await findTask(scene, known.id);
      if (isRefused(task)) return task;
      // A change to any task wakes every watcher, so most looks must cost one row.
      if (task.seq === lastSeq) return null;
      lastSeq = task.seq;
      const view = await inFull(scene, task);
      return isRefused(view) || view.activity.length > known.activity.length ? view : null;
    });
  return lookUntil(gateway, waiting, lookForNews, (news) => news !== null);
}
