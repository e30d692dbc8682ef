import { canBeWoken, isPerson } from "../member.ts";
import { isFree, type Task } from "../task.ts";

/** In milliseconds. */
export type Patience = { claimTtl: number; remindAfter: number };

/** The latest start of a holder's time for which each timer has run out. Null where the timer is off. */
export type Cutoffs = { lapse: Date; reminder: Date | null; warning: Date | null };

export function cutoffs({ claimTtl, remindAfter }: Patience, now: Date): Cutoffs {
  const ago = (span: number): Date => new Date(now.getTime() - span);
  const reminds = remindAfter < claimTtl;
  return {
    lapse: ago(claimTtl),
    reminder: reminds ? ago(remindAfter) : null,
    warning: reminds ? ago(claimTtl - remindAfter) : null,
  };
}

/** The timer that has run out on this task, if any. Nothing that a person holds lapses, nor does a free task, nor one whose turn is about to pass. */
export function runOut(task: Task, { lapse, reminder, warning }: Cutoffs): keyof Cutoffs | null {
  const { clockAt, assignedTo: holder } = task;
  if (!clockAt || isPerson(holder) || isFree(task) || task.passAt) return null;
  if (clockAt <= lapse) return "lapse";
  if (!canBeWoken(holder)) return null;
  if (reminder && clockAt <= reminder && !task.answered && !task.reminded) return "reminder";
  if (warning && clockAt <= warning && task.status === "in_progress" && !task.warned) return "warning";
  return null;
}
