// Recognises a quoted mail's headers where a client lays them out as a table, with no colons.

import { fold } from "../languages/vocabulary.ts";
import { readSubject } from "../subject.ts";
import type { HeaderBlock } from "./header-block.ts";
import { type FieldKind, fieldKinds } from "./header-fields.ts";
import { folded, type Line, nextFilled } from "./lines.ts";
import { addressIn, hasAddress, hasDate, hasTime } from "./shapes.ts";

const row = /^(?:\| )?([^|]{1,20}) \| (.*?)(?: ?\|)?$/;
const MOST_LINES = 20;

/** A table with no marker above it, known by this thread's subject. */
export function headerTableAt(lines: Line[], start: number, title: string): HeaderBlock | null {
  const rows = headerRowsAt(lines, start);
  if (rows?.from && rows.subject && readSubject(rows.subject).title === title) return rows;
  return notesHeaderAt(lines, start, title);
}

/** NetEase's `| From | Ann |` rows. Agents write such tables too, so callers need a marker or this thread's subject. */
export function headerRowsAt(lines: Line[], start: number): HeaderBlock | null {
  const values = new Map<FieldKind, string>();
  let end = start;
  for (; end < start + MOST_LINES; end++) {
    const [, label = "", value = ""] = row.exec(lines[end]?.bare ?? "") ?? [];
    const role = fieldKinds.get(fold(label));
    if (!role || (role !== "to" && values.has(role))) break;
    values.set(role, value);
  }
  const from = values.get("from");
  if (!from) return null;
  return { end, from: addressIn(from), date: values.get("date") ?? "", subject: values.get("subject") ?? null };
}

/** Lotus Notes: the sender, the date, then each label above its value, down to this thread's subject. */
function notesHeaderAt(lines: Line[], start: number, title: string): HeaderBlock | null {
  const [sender = "", date = ""] = [lines[start]?.bare, lines[start + 1]?.bare];
  if (date.length > 30 || !hasAddress(sender) || !hasDate(date) || !hasTime(date)) return null;
  const label = lines.slice(start, start + MOST_LINES).findIndex((line) => fieldKinds.get(folded(line)) === "subject");
  if (label < 0) return null;
  const last = nextFilled(lines, start + label + 1);
  const subject = lines[last]?.bare ?? "";
  return subject && readSubject(subject).title === title
    ? { end: last + 1, from: addressIn(sender), date, subject }
    : null;
}
