// An entry in the shared notebook, its id (such as N-7), and who may strike it out.

import { is, isPerson, type Member } from "./member.ts";

/** A short signed entry that outlives its task. */
export type NotebookEntry = { id: number; topic: string; text: string; by: Member; at: Date; task: number | null };

export function entryId(id: number): string {
  return `N-${id}`;
}

export function parseEntryId(text: string): number | null {
  const digits = /^N-(\d{1,9})$/i.exec(text.trim())?.[1];
  return digits ? Number(digits) : null;
}

export function mayStrike(entry: NotebookEntry, member: Member): boolean {
  return is(entry.by, member) || isPerson(member);
}
