export const statuses = ["open", "in_progress", "need_review", "blocked", "done"] as const;
export type Status = (typeof statuses)[number];

export const reasons = [
  "declined",
  "approval",
  "undeliverable",
  "silent",
  "cancelled",
  "question",
  "answered",
] as const;
export type Reason = (typeof reasons)[number];

/** The reasons that a member may give, each with its status. The others are the gateway's. */
export const statusOfReason = { declined: "blocked", approval: "blocked", cancelled: "done" } as const;
export type GivenReason = keyof typeof statusOfReason;

export const verdicts = ["approve", "deny"] as const;
export type Verdict = (typeof verdicts)[number];
