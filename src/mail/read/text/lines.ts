// Splits a body into lines with their quote depth and code fences marked, and joins them again.

import { fold } from "../languages/vocabulary.ts";

export type Line = {
  /** Without its quote marks. */
  text: string;
  /** How many quote marks it had. */
  depth: number;
  /** Inside a code fence, or the fence itself. Nothing is looked for in such a line. */
  code: boolean;
  /** The start of the line, trimmed, with single spaces and no invisible marks. Every pattern runs on this. */
  bare: string;
  /** `bare` is the whole line. */
  short: boolean;
};

/** No attribution, header or tagline is longer. Cutting here bounds the work that any pattern does on a line. */
const BARE_LENGTH = 500;

/** Bounds memory. What lies further down is kept as one line of code, from which no command is read. */
export const MOST_LINES = 100_000;

const comparison = /^>(?:=|\$?\d)/;
const invisible = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffc\u1427]/g;

export function toLines(text: string): Line[] {
  const rows = text.split("\n", MOST_LINES);
  const lines = rows.map((row, index) => readLine(row, rows[index - 1], rows[index + 1]));
  markCode(lines);
  const used = rows.reduce((sum, row) => sum + row.length + 1, 0);
  if (used < text.length) lines.push(fenced(text.slice(used).replace(/\n+/g, " "), lines.at(-1)?.depth ?? 0));
  return lines;
}

export function lineOf(text: string, depth: number): Line {
  const trimmed = text.trim();
  let bare = trimmed.slice(0, BARE_LENGTH);
  if (/[^ -~]| {2}/.test(bare)) bare = bare.replace(invisible, "").replace(/\s+/g, " ").trim();
  return { text, depth, code: false, bare, short: trimmed.length <= BARE_LENGTH };
}

/** Many lines as one block of code, which is kept as it is and from which no command is read. */
export function fenced(text: string, depth: number): Line {
  return { text: `~~~\n${text.replaceAll("~~~", "~ ~ ~")}\n~~~`, depth, code: true, bare: "…", short: false };
}

export function folded(line: Line | undefined): string {
  return fold(line?.bare ?? "");
}

/** The index of the first line from `start` on that has anything on it, or the number of lines. */
export function nextFilled(lines: Line[], start: number): number {
  let index = start;
  while (index < lines.length && !lines[index]?.bare) index++;
  return index;
}

/** A line of dashes, underscores or the like. */
export function isRule(line: Line | undefined): boolean {
  return line !== undefined && !line.code && /^[-_=*~#+—–─━═ ]+$/.test(line.bare);
}

/** The line above ends in a colon, so the sender is showing this one on purpose. */
export function isIntroduced(lines: Line[], index: number): boolean {
  return /[:：]$/.test(lines[index - 1]?.bare || lines[index - 2]?.bare || "");
}

/** Some Emacs and Unix mailers quote with a bar. A table's row has another at its end. */
export function isPipeQuote(line: Line): boolean {
  return line.bare.startsWith("| ") && !line.bare.endsWith("|");
}

/** Joins lines, with at most one empty line in a row outside code, and none at either end. */
export function toText(lines: Line[]): string {
  const kept = lines.filter((line, index) => line.bare || line.code || lines[index - 1]?.bare);
  const rows = kept.map((line) => (line.code ? line.text : line.bare && line.text.trimEnd()));
  return rows.join("\n").trim();
}

function readLine(row: string, above: string | undefined, below: string | undefined): Line {
  let at = 0;
  let depth = 0;
  for (let index = 0; index < row.length && index - at < 8; index++) {
    const char = row[index];
    if (char === ">") {
      depth++;
      at = index + 1;
    } else if (char !== " " && char !== "\t" && char !== "\u00a0" && char !== "\ufeff") break;
  }
  if (depth === 0) return lineOf(row, 0);
  // GroupWise's attribution, above history that has no marks.
  if (depth === 3 && row.startsWith(">>> ") && row.trimEnd().endsWith(" >>>") && /\d:\d/.test(row))
    return lineOf(row, 0);
  // ">= 3 replicas", ">50% faster" and mbox's ">From here on" are not quotes when no quoted line is next to them.
  const standsAlone = depth === 1 && ![above, below].some((other) => other?.startsWith(">") && !comparison.test(other));
  if (standsAlone && row.startsWith(">From ")) return lineOf(row.slice(1), 0);
  if (standsAlone && comparison.test(row)) return lineOf(row, 0);
  return lineOf(row.slice(row[at] === " " ? at + 1 : at), depth);
}

/** Marks fenced code. An unclosed fence is ignored, since it would make the quoted history below it count as code. */
function markCode(lines: Line[]): void {
  let open: { index: number; fence: string } | null = null;
  for (const [index, line] of lines.entries()) {
    const fence = line.depth === 0 ? /^(?:`{3,}|~{3,})/.exec(line.bare)?.[0] : undefined;
    if (!fence) continue;
    if (!open) {
      // A long row of tildes is a signature's border.
      if (!line.bare.includes(fence, fence.length) && !fence.startsWith("~~~~~")) open = { index, fence };
    } else if (line.bare === fence && fence.startsWith(open.fence)) {
      for (const inside of lines.slice(open.index, index + 1)) {
        const text = inside.depth > 0 ? `${">".repeat(inside.depth)} ${inside.text}` : inside.text;
        Object.assign(inside, lineOf(text, 0), { code: true });
      }
      open = null;
    }
  }
}
