// The header fields and sections of a run report as text, shared by read-report.ts and report-text.ts.

import type { Report } from "../report.ts";
import { saysNone } from "./items.ts";

export const headerFields = ["when", "from", "to", "status"] as const satisfies (keyof Report)[];

/** In the order they are written. `also` holds other spellings, in lower case. */
export const reportSections = [
  { field: "goal", heading: "Goal", also: [] },
  { field: "done", heading: "Done", also: [] },
  { field: "checked", heading: "Checked", also: [] },
  { field: "notChecked", heading: "Not checked", also: ["unchecked"] },
  { field: "cantUndo", heading: "Can't undo", also: ["cant undo", "cannot undo", "can not undo"] },
  { field: "openQuestions", heading: "Open questions", also: ["open question"] },
  { field: "next", heading: "Next", also: ["next step", "next steps"] },
] as const satisfies { field: keyof Report; heading: string; also: string[] }[];

export type SectionField = (typeof reportSections)[number]["field"];

/** A value that really is the word "none" is written `\none`, to tell it from an empty section. */
export function escapeNone(text: string): string {
  return saysNone(text.replace(/^\\+/, "")) ? `\\${text}` : text;
}

export function unescapeNone(text: string): string {
  return text.startsWith("\\") && saysNone(text.replace(/^\\+/, "")) ? text.slice(1) : text;
}
