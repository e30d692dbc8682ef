// What the status commands of a mail ask for, given where the task stands.

import { is, type Member } from "../member.ts";
import { type Refused, refuse } from "../refusal.ts";
import { awaitsApproval, isReturned, mayStepIn, standing, type Task, taskId, type Verdict } from "../task.ts";
import type { StatusInput } from "../wire/inputs.ts";
import { offers } from "./offers.ts";

export type Meaning = Pick<StatusInput, "status" | "reason" | "assignTo" | "report"> | { verdict: Verdict } | "note";

/** `member` is the name that the command gives. `overtaken`: it was written before the sender's own last answer. */
type Said = { task: Task; sender: Member; member?: string; overtaken: boolean };

const meanings = {
  take,
  done,
  review: ({ member }) => ({ status: "need_review", assignTo: member }),
  blocked: () => ({ status: "blocked" }),
  decline: () => ({ status: "blocked", reason: "declined" }),
  ask: () => ({ status: "blocked", reason: "approval" }),
  changes,
  pass: ({ member }) => (member ? { status: "open", assignTo: member } : refuse("invalid", "Say who should get it.")),
  close,
  cancel: () => ({ status: "done", reason: "cancelled" }),
  reopen: ({ member }) => ({ status: "open", assignTo: member }),
  approve,
  deny: () => ({ verdict: "deny" }),
} satisfies Record<string, (said: Said) => Meaning | Refused>;

export type StatusWord = keyof typeof meanings;

export function isStatusWord(word: string): word is StatusWord {
  return Object.hasOwn(meanings, word);
}

export function meaningOf(word: StatusWord, said: Said): Meaning | Refused {
  return meanings[word](said);
}

function holdsReturned({ task, sender }: Said): boolean {
  return is(sender, task.assignedTo) && isReturned(task);
}

function take(said: Said): Meaning {
  const { task, sender, overtaken } = said;
  // Mail arrives out of order, and "on it" must not undo the result that was written after it.
  const delivered = is(sender, task.doer) && (task.status === "need_review" || task.status === "done");
  const stopped = is(sender, task.movedBy) && task.status === "blocked" && (overtaken || !is(sender, task.doer));
  const cancelled = task.reason === "cancelled";
  return holdsReturned(said) || (delivered && !cancelled) || stopped ? "note" : { status: "in_progress" };
}

function done(said: Said): Meaning | Refused {
  const { task, sender } = said;
  if (task.status !== "blocked" || !holdsReturned(said) || is(sender, task.doer) || awaitsApproval(task)) {
    return { status: "done" };
  }
  const detail = `${taskId(task.id)} is waiting for your answer, so "done" could mean that the work can go on, or that the whole task is over. Say which.`;
  return refuse("ambiguous", detail, { offers: offers(task, sender) });
}

function changes({ task, sender, member }: Said): Meaning | Refused {
  const repeats = task.status === "in_progress" && is(sender, task.movedBy) && !is(sender, task.assignedTo);
  if (isReturned(task) || repeats) {
    return { status: "in_progress", assignTo: member };
  }
  return refuse("invalid_move", `${standing(task, sender)}, so there is nothing to hand back.`);
}

function close(said: Said): Meaning | Refused {
  const { task, sender } = said;
  if (mayStepIn(task, sender) || holdsReturned(said)) return { status: "done" };
  return refuse("forbidden", `Only ${task.askedBy.name}, who asked for ${taskId(task.id)}, or a person can close it.`);
}

function approve({ task, sender }: Said): Meaning {
  const reviews = task.status === "need_review" && (is(sender, task.assignedTo) || !mayStepIn(task, sender));
  const repeats = task.status === "done" && is(sender, task.movedBy);
  return reviews || repeats ? { status: "done" } : { verdict: "approve" };
}
