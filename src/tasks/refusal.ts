// A refusal: the result of a request that is not allowed, with a code and the reason in words.

import type { Offer } from "./answers.ts";
import type { BriefField } from "./brief.ts";
import type { Status } from "./task.ts";

const refusalCodes = [
  "unauthorized",
  "forbidden",
  "not_found",
  "taken",
  "not_holder",
  "invalid_move",
  "approval_pending",
  "too_large",
  "invalid",
  "note_required",
  "incomplete_brief",
  "unknown_member",
  "rate_limited",
  "stale",
  "ambiguous",
] as const;

export type Refusal = {
  code: (typeof refusalCodes)[number];
  /** Names the cause, in words that suit every door. */
  detail: string;
  /** The detail opens with where the task stands, so a mail need not say that again. */
  saysStanding?: true;
  /** Where the task stands. */
  task?: { id: string; status: Status; assignedTo: string };
  /** What this member could send instead. Each door words these its own way. */
  offers?: Offer[];
  /** The names connected now. */
  members?: string[];
  /** The brief fields that are required and missing. */
  gaps?: BriefField[];
  /** The seconds until a rate limit lets the caller in again. */
  retryAfter?: number;
};

/** A refusal is an ordinary result. Only a fault is thrown. */
export type Refused = { refused: Refusal };

export function refuse(code: Refusal["code"], detail: string, more: Partial<Refusal> = {}): Refused {
  return { refused: { code, detail, ...more } };
}

/**
 * A refusal that opens with `standing`, the clause on where the task stands. `rest` follows it directly, so it brings
 * its own punctuation or space.
 */
export function refuseAs(standing: string, code: Refusal["code"], rest: string): Refused {
  return refuse(code, `${standing}${rest}`, { saysStanding: true });
}

export function isRefused(outcome: unknown): outcome is Refused {
  return typeof outcome === "object" && outcome !== null && "refused" in outcome;
}
