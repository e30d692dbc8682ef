// The `since` cursor of a list, and its form as text.

import { type Refused, refuse } from "../refusal.ts";

/**
 * A place in a list that is ordered by change. While there are more pages, `start` stays at the first page's
 * starting point and only `after` moves. `whole` is a listing that began with no cursor.
 */
export type Cursor = { start: number; after: number; whole: boolean };

export function cursorAt(seq: number): Cursor {
  return { start: seq, after: seq, whole: false };
}

export function writeCursor({ start, after, whole }: Cursor): string {
  return !whole && start === after ? `c${start}` : `${whole ? "w" : "c"}${start}-${after}`;
}

/** `head` is the number of the latest change. */
export function readCursor(text: string | undefined, head: number): Cursor | Refused {
  if (!text) return { start: head, after: 0, whole: true };
  const [, kind, start, after = start] = /^([cw])(\d{1,15})(?:-(\d{1,15}))?$/.exec(text) ?? [];
  if (!kind || Number(start) > head || Number(after) > head) {
    return refuse("invalid", "since: is not a cursor of this list. Leave it out to start again.");
  }
  return { start: Number(start), after: Number(after), whole: kind === "w" };
}
