// Splits a text into lines, and finds the indent, list mark and code fence of each.

export interface Line {
  text: string;
  /** The text without the space around it. Empty for a blank line. */
  words: string;
  indent: number;
  /** The list mark with the space after it ("- ", "12. "), or "". */
  mark: string;
  /** Inside a code fence, where nothing is a label, a heading or a list item. */
  fenced: boolean;
}

/** The least indent that nests a line under the one above. A single space is taken for a typing slip. */
export const NESTING = 2;

/**
 * A line this long may have been wrapped. Mail wraps at 72 to 78 columns, but a long word can force an earlier break.
 */
const WRAPPED_LENGTH = 50;

const listMark = /^(?:[-*+•◦▪‣·–]|\(?\d{1,3}[.)])(?:\s{1,3}|$)/;
const fenceMark = /^(?:`{3,99}|~{3,99})/;

export function linesOf(text: string): Line[] {
  let fence: { mark: string; nested: boolean } | null = null;
  return text.split(/\r\n|\r|\n/).map((each) => {
    const line = lineOf(each);
    // CommonMark §4.5: a fence left open in a list item ends with the item.
    if (fence?.nested && line.words && line.indent < NESTING) fence = null;
    if (fence) {
      if (line.words.startsWith(fence.mark) && line.words === fenceMark.exec(line.words)?.[0]) fence = null;
      return { ...line, mark: "", fenced: true };
    }
    const mark = fenceOpenedBy(line);
    if (mark) fence = { mark, nested: line.indent + line.mark.length >= NESTING };
    return line;
  });
}

function lineOf(text: string): Line {
  const words = text.trim();
  const margin = text.slice(0, text.length - text.trimStart().length);
  const indent = margin.replaceAll("\t", "    ").length;
  return { text, words, indent, mark: listMark.exec(words)?.[0] ?? "", fenced: false };
}

export function fenceOpenedBy(line: Line): string | undefined {
  const content = afterMark(line);
  const mark = fenceMark.exec(content)?.[0];
  // CommonMark §4.5: with more backticks on the line, this is inline code.
  return mark?.startsWith("`") && content.includes("`", mark.length) ? undefined : mark;
}

export function afterMark(line: Line): string {
  return line.words.slice(line.mark.length);
}

export function isUnder(line: Line, above: Line): boolean {
  return line.indent >= above.indent + NESTING;
}

/** Whether `line` looks like the rest of a sentence that a mail client broke at the margin. */
export function isWrapped(line: Line, previous: Line | undefined): boolean {
  if (!previous || previous.words.length < WRAPPED_LENGTH || /[.!?:]$/.test(previous.words)) return false;
  return /^\p{Ll}/u.test(line.words);
}

/** The line moved left by at most `columns`, so that what was nested in it stays nested. */
export function outdented(line: Line, columns: number): string {
  let at = 0;
  for (let moved = 0; moved < columns && /\s/.test(line.text.charAt(at)); at++) {
    moved += line.text[at] === "\t" ? 4 : 1;
  }
  return line.text.slice(at);
}

/** The lines that were not taken, in order, with no double gap where a field was. */
export function textLeft(lines: Line[], taken: Set<Line>): string {
  const left: Line[] = [];
  let afterGap = false;
  for (const line of lines) {
    if (taken.has(line)) afterGap = true;
    else if (line.words || !afterGap || left.at(-1)?.words) {
      left.push(line);
      afterGap = false;
    }
  }
  return left
    .map((line) => line.text)
    .join("\n")
    .trim();
}
