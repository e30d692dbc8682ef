import { type Brief, withoutBlanks } from "../brief.ts";
import { dueOf } from "./due.ts";
import { readBrief } from "./read-brief.ts";

/** `to` is the name on a pasted brief's `To:` line. */
export type Briefing = { note: string; brief: Brief; to: string | null };

/** Reads the labelled text in a note into the brief. JSON wins over text, and text over the brief so far. */
export function briefing(note: string, json: Brief, soFar: Brief, now: Date): Briefing {
  const text = readBrief(note);
  const given = { ...text.brief, ...json };
  const brief = { ...soFar, ...given };
  if (given.due) brief.due = new Date(given.due).toISOString();
  else if (given.returnBy !== undefined && given.returnBy !== soFar.returnBy) brief.due = dueOf(given.returnBy, now);
  // Where JSON overrides a labelled line, that line has no field left, so the note keeps all its words.
  const overridden = Object.keys(text.brief).some((field) => field in json);
  const isBrief = Object.keys(text.brief).length > 0;
  return { note: overridden ? note : text.rest, brief: withoutBlanks(brief), to: isBrief ? text.to : null };
}
