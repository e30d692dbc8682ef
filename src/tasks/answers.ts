// The answers that a member can give to a task, such as `done` or `decline`, and the change that each asks for.

import type { GivenReason, Status, Verdict } from "./task.ts";

type Meaning = { status: Status; reason?: GivenReason; assignTo?: string } | { decision: Verdict };

/** The answers that can be offered to a member: the words that give each by mail, and what it means. */
export const answers = {
  take: { words: "take", means: { status: "in_progress" } },
  done: { words: "done", means: { status: "done" } },
  review: { words: "review", means: { status: "need_review" } },
  review_by: { words: "review by <name>", means: { status: "need_review", assignTo: "<name>" } },
  blocked: { words: "blocked", means: { status: "blocked" } },
  decline: { words: "decline", means: { status: "blocked", reason: "declined" } },
  ask: { words: "ask approval", means: { status: "blocked", reason: "approval" } },
  accept: { words: "approve", means: { status: "done" } },
  changes: { words: "changes", means: { status: "in_progress" } },
  unblocked: { words: "unblocked", means: { status: "in_progress" } },
  pass: { words: "pass to <name>", means: { status: "open", assignTo: "<name>" } },
  close: { words: "close", means: { status: "done" } },
  cancel: { words: "cancel", means: { status: "done", reason: "cancelled" } },
  reopen: { words: "reopen", means: { status: "open" } },
  approve: { words: "approve", means: { decision: "approve" } },
  deny: { words: "deny", means: { decision: "deny" } },
} as const satisfies Record<string, { words: string; means: Meaning }>;

export type Offer = keyof typeof answers;

/** The change that each offer asks for. Offers that mean the same give one entry. */
export function meaningsOf(offers: Offer[]): Meaning[] {
  return [...new Map(offers.map((offer) => [JSON.stringify(answers[offer].means), answers[offer].means])).values()];
}
