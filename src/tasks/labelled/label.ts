// Recognises a label at the start of a line, however it is written: "Goal:", "**Goal**", "## Goal" or "1. Goal -".

import type { Line } from "./lines.ts";

/** The opening of a line that has the shape of a label, whether or not we know its name. */
export interface Label {
  line: Line;
  /** In lower case, with single spaces and straight apostrophes. */
  name: string;
  capitalised: boolean;
  /** The number of `#` marks, or 0. */
  level: number;
  bold: boolean;
  separator: ":" | "=" | "-" | "";
  /** What stands in brackets between the name and the separator: "Scope (first pass): …". */
  aside: string;
  /** The rest of the line. */
  value: string;
}

// Every repeat is bounded, so a line costs the same however long it is.
const label = new RegExp(
  [
    "^(?:(?<hashes>#{1,6})\\s{0,3})?",
    "(?:(?:[-*+•◦▪‣·–]|\\(?\\d{1,3}[.)])\\s{1,3})?",
    "(?:[\\p{Extended_Pictographic}\\ufe0f\\u200d]{1,8}\\s{0,2})?",
    "(?<open>[*_]{0,3})(?:\\d{1,2}[.)]\\s)?",
    "(?<name>\\p{L}[\\p{L}'’‘ʼ]{0,19}(?:(?:-|\\s{1,2})\\p{L}[\\p{L}'’‘ʼ]{0,19}){0,3})",
    "(?<early>[*_]{0,3})(?:\\s?(?<aside>\\([^()]{1,80}\\)))?(?<close>\\.?[*_]{1,3})?",
    "(?:\\s{0,20}(?<separator>[:：](?!//)|=|[—–]|(?<=\\s)--?(?=\\s|$))|$|(?<=\\.[*_]{1,3})\\s)",
  ].join(""),
  "u",
);

const separators: Record<string, Label["separator"]> = { ":": ":", "：": ":", "=": "=", "": "" };

export function labelOf(line: Line): Label | null {
  const match = line.fenced ? null : label.exec(line.words);
  if (!match?.groups) return null;
  const { hashes = "", open = "", name = "", early, aside = "", close, separator = "" } = match.groups;
  const after = line.words.slice(match[0].length);
  return {
    line,
    name: name
      .toLowerCase()
      .replace(/[-\s]{1,2}/g, " ")
      .replace(/[’‘ʼ]/g, "'"),
    capitalised: /^\p{Lu}/u.test(name),
    level: hashes.length,
    bold: open !== "",
    separator: separators[separator] ?? "-",
    aside,
    value: (open && !early && !close ? withoutClosing(after, open) : after).trim(),
  };
}

/** Removes the closing marks of bold that runs past the separator, as in "**Goal:** x" and "**Goal: x**". */
function withoutClosing(value: string, open: string): string {
  const closing = [...open].reverse().join("");
  if (value.trimStart().startsWith(closing) || closing.length > 1) return value.replace(closing, "");
  return value.endsWith(closing) ? value.slice(0, -1) : value;
}

/** The number of `#` marks of a Markdown heading, whatever it says, or 0. */
export function headingLevel(line: Line): number {
  return line.fenced ? 0 : (/^#{1,6}(?=\s)/.exec(line.words)?.[0].length ?? 0);
}

/** Whether two lines are both bullets, both numbered, or both neither. */
export function markedAlike(one: Line, other: Line): boolean {
  return Boolean(one.mark) === Boolean(other.mark) && /\d/.test(one.mark) === /\d/.test(other.mark);
}
