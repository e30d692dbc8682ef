// What is kept about each mail that came in or is to go out.

import type { Misplaced, Occasion } from "./notice.ts";

export const fates = ["applied", "noted", "refused", "held", "automatic", "duplicate", "failed"] as const;
export type Fate = (typeof fates)[number];

const origins = ["inbox", "junk", "local"] as const;

export type Whereabouts = { mailbox: string; folder: string; uidValidity: string; uid: number };

export const senders = ["members", "strangers"] as const;
export type Senders = (typeof senders)[number];

/** With no `fates`, mail of any fate or of none yet. */
export type MailSelection = { fates: Fate[]; from?: Senders };

export type Received = {
  id: number;
  /** Null once the raw mail has been pruned. */
  blob: string | null;
  size: number;
  /** Less than `size` where only the headers of an oversized mail were fetched. */
  storedBytes: number;
  origin: (typeof origins)[number];
  arrivedAt: Date;
  /** How often it has been taken up without reaching a fate. */
  tries: number;
  /** Who vouched for it, by releasing or confirming it. */
  vouchedBy: string | null;
  /** Null while it waits to be applied. */
  fate: Fate | null;
  why: string;
  /** An owner threw it away, and its bytes with it. */
  discarded: boolean;
  /** The owner who released it although its sender is no member. It becomes material on a task of that owner's. */
  letInBy: number | null;
  /** Where it lies, for as long as the mailbox lists it and will not hand it over. */
  withheld: Whereabouts | null;
  from: string | null;
  subject: string;
  date: Date | null;
  member: number | null;
  task: number | null;
  /** Numbers the fates in the order in which they were given. */
  seq: number | null;
};

/** `waiting` is held by the brake or a restore, and `skipped` was made untrue by a newer change. */
export const sendStates = ["queued", "waiting", "sent", "skipped", "failed", "bounced"] as const;
export type SendState = (typeof sendStates)[number];

export const holds = ["brake", "restore"] as const;
export type Hold = (typeof holds)[number];

export type Queued = {
  id: number;
  channel: "mail" | "webhook";
  occasion: Occasion;
  member: number;
  task: number | null;
  /** The task's latest activity when this was queued: what the mail is about, and what an answer to it has seen. */
  seq: number | null;
  key: string;
  /** The local part of the Message-ID that a relay put in place of ours. */
  providerId: string | null;
  /** The mail that this one answers. */
  inReplyTo: { messageId: string | null; subject: string } | null;
  state: SendState;
  /** What holds it, while it is `waiting`. */
  heldBy: Hold | null;
  /** Why it is in any other state, often in a server's words. */
  why: string;
  tries: number;
  /** The server refused it with its files, so they go as links. */
  linksOnly: boolean;
  /** This is a hold notice whose key has been used to confirm the held mail. The key works only once. */
  spent: boolean;
  createdAt: Date;
  /** When the retries end. */
  expiresAt: Date;
  sentAt: Date | null;
  /** As it was sent, without its key. */
  copy: { to: string; subject: string; text: string } | null;
};

const whyHeld = {
  brake: "The brake holds it until a person acts on the task.",
  restore: "It was queued when the backup was taken, and may have been sent since. Release or discard it.",
} satisfies Record<Hold, string>;

export function shownReason({ state, heldBy, why }: Pick<Queued, "state" | "heldBy" | "why">): string {
  return state === "waiting" && heldBy ? whyHeld[heldBy] : why;
}

/** What an owner can do with received mail, and the fates that allow each. */
export const receivedActions = {
  release: ["held"],
  retry: ["held", "failed"],
  discard: ["held", "failed"],
} satisfies Record<string, Fate[]>;

/** The same for outgoing mail. To release such a mail is to retry it. */
export const queuedActions = {
  retry: ["queued", "waiting", "failed", "bounced"],
  discard: ["queued", "waiting"],
} satisfies Record<string, SendState[]>;

/** The reply about which this mail asks "Which task?", if it does. */
export function misplacedIn(mail: Queued | undefined): Misplaced | undefined {
  return mail?.occasion.kind === "refusal" ? mail.occasion.misplaced : undefined;
}

export function receivedId(id: number): string {
  return `M-${id}`;
}

export function queuedId(id: number): string {
  return `Q-${id}`;
}

export function parseMailId(text: string): { box: "received" | "queued"; id: number } | null {
  const match = /^([MQ])-(\d{1,9})$/i.exec(text.trim());
  return match ? { box: match[1]?.toUpperCase() === "M" ? "received" : "queued", id: Number(match[2]) } : null;
}
