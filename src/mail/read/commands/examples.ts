// Finds lines that the sender only shows, such as a sample reply, a list of choices or a draft. They command nothing.

import { HEAD_LENGTH } from "./scanner.ts";

const SAY = "(?:reply|answer|respond|send|write|say)";
const introducesExample = new RegExp(
  [
    `\\b(?:when|once|if)\\b.{1,100} ${SAY}(?: with| this)?`,
    `\\byou (?:can|could|may|might|should) (?:just |then |either )?${SAY}(?: with| this)?`,
    "\\b(?:options|choices|alternatives)(?: are)?",
    "\\b(?:for example|e\\.g\\.)",
  ]
    .map((source) => `${source}[*_]{0,2}:[*_]{0,2}$`)
    .join("|"),
  "i",
);
const introducesDraft = /\b(?:draft|template)\b.{0,100}:[*_]{0,2}$/i;
const rule = /^(?:-{3,}|\*{3,}|_{3,})$/;
const item = /^(?:[-*+•]|\d{1,2}[.)]) /;

/** The index after the example that the line at `index` introduces, or null if it introduces none. */
export function exampleEnd(lines: string[], index: number): number | null {
  const head = (at: number): string => (lines[at] ?? "").trim().slice(0, HEAD_LENGTH);
  if (!/:[*_]{0,2}$/.test(head(index))) return null;
  const isExample = introducesExample.test(head(index));
  const first = head(index + 1) ? index + 1 : index + 2;
  let end = first + 1;
  if (rule.test(head(first))) {
    if (!isExample && !introducesDraft.test(head(index))) return null;
    while (end < lines.length && !rule.test(head(end))) end++;
    return end < lines.length ? end + 1 : null;
  }
  if (!isExample) return null;
  while (item.test(head(first)) && item.test(head(end))) end++;
  return end;
}
