// Restores lost line breaks. Yahoo and Samsung make their plain part from HTML without them, so the sender's last word,
// the marker and every quoted header share one line.

import { anyPhrase } from "../languages/vocabulary.ts";
import { fieldKinds } from "./header-fields.ts";
import { lineOf } from "./lines.ts";
import { markerOf } from "./marker.ts";
import { hasAddress, hasTime } from "./shapes.ts";

const dashedWords = /(?<!-)-{4,12} ?[^-\n]{4,40}-{4,12}(?!-)/g;
const attributionEnd = />(?:,)? wrote:/g;

// A label may touch the value before it ("…GMT+1Subject:"), so only its capital shows where it starts.
const capitalised = [...fieldKinds.keys()]
  .flatMap((label) => [
    label.charAt(0).toUpperCase() + label.slice(1),
    ...(label.length === 2 ? [label.toUpperCase()] : []),
  ])
  .filter((label) => !/[().]/.test(label))
  .sort((a, b) => b.length - a.length);
const label = new RegExp(`(?<!Reply-)(?:${capitalised.join("|")})[ \u00a0]?[:：]`, "g");
const subjectLabel = new RegExp(`^${anyPhrase("subject")}`, "i");

/** A header block is within this many characters of its marker. */
const BLOCK_LENGTH = 2000;
/** Only a mail's first boundaries decide anything, so the repairs stop after this many. */
const MOST_REPAIRS = 20;

export function unflatten(text: string): string {
  const marked = text.includes("----") ? breakAround(text, dashedWords, markerAt) : text;
  return breakAround(marked, attributionEnd, attributionAt);
}

type Repair = { start: number; end: number; lines: string };

function breakAround(
  text: string,
  shape: RegExp,
  repairAt: (text: string, start: number, end: number) => Repair | null,
): string {
  let result = "";
  let done = 0;
  let tries = 0;
  for (const { 0: found, index } of text.matchAll(shape)) {
    if (++tries > MOST_REPAIRS) break;
    const repair = repairAt(text, index, index + found.length);
    if (!repair || repair.start < done) continue;
    const lineStart = text.lastIndexOf("\n", repair.start) + 1;
    const before = text.slice(lineStart, repair.start).trim();
    if (before.startsWith(">")) continue;
    result += text.slice(done, repair.start) + (before ? "\n" : "") + repair.lines;
    done = repair.end;
  }
  return result + text.slice(done);
}

function restOfLine(text: string, start: number): string {
  return text.slice(start, start + BLOCK_LENGTH).split("\n", 1)[0] ?? "";
}

function markerAt(text: string, start: number, end: number): Repair | null {
  const marker = text.slice(start, end);
  const rest = restOfLine(text, end);
  // A sentence that merely mentions a marker has no header after it.
  if (rest.trim().search(label) !== 0 || !markerOf(lineOf(marker, 0))) return null;
  let pastSubject = false;
  const fields = rest.replace(label, (found) => {
    if (pastSubject) return found;
    pastSubject = subjectLabel.test(found);
    return `\n${found}`;
  });
  // Yahoo puts two spaces between the subject and the body, so break there. Samsung puts one, which cannot be found.
  return {
    start,
    end: end + rest.length,
    lines: marker + fields.replace(/(?<=\n[^\n]{0,200}\S) {2}(?=[^\n]*$)/, "\n\n"),
  };
}

function attributionAt(text: string, bracket: number, end: number): Repair | null {
  const from = Math.max(0, bracket - 200);
  const opening = [...text.slice(from, bracket).matchAll(/On (?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)|\d|\w{3,9} \d)/g)].at(
    -1,
  );
  if (!opening) return null;
  const start = from + opening.index;
  const line = text.slice(start, end);
  if (line.includes("\n") || !hasTime(line) || !hasAddress(line)) return null;
  return { start, end, lines: restOfLine(text, end).trim() ? `${line}\n` : line };
}
