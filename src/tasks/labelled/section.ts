// Decides which lines belong to a label, and gives them back as its value.

import { headingLevel, type Label, labelOf, markedAlike } from "./label.ts";
import { fenceOpenedBy, isUnder, isWrapped, type Line, outdented } from "./lines.ts";

/** A label and the lines that belong to it. */
export interface Section {
  label: Label;
  body: Line[];
}

export interface Reach {
  /** Labels that divide this field rather than end it: "Pending:" under "State:". */
  parts?: readonly string[];
  /** The value is a few words, so the next line is not part of it unless plainly wrapped. */
  short?: boolean;
  /** Another section follows, so a further paragraph is not the sender's closing words. */
  enclosed: boolean;
}

const signOffs = [
  "(?:many )?thanks(?: a lot| again| in advance| so much)?",
  "thank you",
  "thx",
  "cheers",
  "(?:all the )?best(?: wishes)?",
  "(?:best |kind |warm )?regards",
  "sincerely",
  "good luck",
];
const signOff = new RegExp(
  `^(?:(?:${signOffs.join("|")})(?:[,.!](?: \\p{L}{1,20}[.!]?)?)?|—\\s?\\p{L}{1,20}|--)$`,
  "iu",
);
const rule = /^(?:-{3,200}|={3,200}|_{3,200}|\*{3,200})$/;

/** The section that `label` opens. `following` runs up to the next label that we know. */
export function sectionOf(label: Label, following: Line[], reach: Reach): Section {
  const nextHeading = following.findIndex((line) => !isUnder(line, label.line) && outranks(line, label));
  const lines = nextHeading < 0 ? following : following.slice(0, nextHeading);
  const enclosed = reach.enclosed || nextHeading >= 0;
  const first = lines.find((line) => line.words && !underlines(label, line, lines));
  let length = 0;
  for (const [index, line] of lines.entries()) {
    if (!line.words) continue;
    const opensValue = !label.value && (line === first || underlines(label, line, lines));
    const previous = lines[index - 1] ?? label.line;
    const inside = line.fenced || isUnder(line, label.line);
    if (!inside && !opensValue && ends(label, { line, previous, first }, { ...reach, enclosed })) break;
    length = index + 1;
  }
  return { label, body: lines.slice(0, length) };
}

function outranks(line: Line, label: Label): boolean {
  const level = headingLevel(line);
  return level > 0 && (label.level === 0 || level <= label.level);
}

function underlines(label: Label, line: Line, lines: Line[]): boolean {
  return !label.value && line === lines[0] && !isUnder(line, label.line) && rule.test(line.words);
}

interface Place {
  line: Line;
  previous: Line;
  /** The first line after the label that is not blank. */
  first: Line | undefined;
}

function ends(label: Label, place: Place, reach: Reach): boolean {
  const { line, previous, first } = place;
  if (isClosing(line)) return true;
  if (reach.short) return !isWrapped(line, previous);
  if (line.mark) return isSibling(line, label) && (label.value !== "" || !first || !isSibling(first, label));
  if (headingLevel(line) || fenceOpenedBy(line)) return false;

  const other = labelOf(line);
  if (other && reach.parts?.includes(other.name)) return false;
  if (other && opensUnknownSection(other, label, previous)) return true;
  return !previous.words && (label.value !== "" || !reach.enclosed);
}

/** A sign-off or a horizontal rule. */
export function isClosing(line: Line): boolean {
  return signOff.test(line.words) || rule.test(line.words);
}

function isSibling(line: Line, label: Label): boolean {
  return markedAlike(line, label.line) && !isUnder(line, label.line);
}

/** Senders write their own labels ("Budget:") in the same style as ours, so a label in that style ends the section. */
function opensUnknownSection(other: Label, label: Label, previous: Line): boolean {
  if (label.level > 0 || other.bold !== label.bold || other.separator !== label.separator) return false;
  if (other.capitalised !== label.capitalised) return false;
  if (label.bold) return true;
  if (!label.separator) return !previous.words;
  // Under a bare "Links:", the lines "Spec: …" and "Repo: …" are its items.
  return label.value !== "" || !previous.words || previous.mark !== "";
}

/** The lines of the value, without the label's underline and the blank lines after it. */
export function valueLines({ label, body }: Section): Line[] {
  const start = body.findIndex((line) => line.words && !underlines(label, line, body));
  if (start < 0) return [];
  return label.value ? body : body.slice(start);
}

/** The value as one text, with the sender's line breaks. */
export function textOf(section: Section): string {
  const lines = valueLines(section);
  const margin = lines.reduce((least, line) => (line.words ? Math.min(least, line.indent) : least), Infinity);
  const text = [section.label.value, ...lines.map((line) => outdented(line, margin))].join("\n").trim();
  return `${section.label.aside} ${text}`.trim();
}
