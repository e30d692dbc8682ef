// Splits a mail's new text into lines, and marks which of them may hold a command.

import { MATERIAL_LINE, MEMBER_LINE } from "../../frame.ts";
import { isBlank } from "./courtesies.ts";
import { exampleEnd } from "./examples.ts";
import { withOwnLinesFreed } from "./own-line.ts";
import { placeholderLineAt } from "./placeholders.ts";
import { HEAD_LENGTH } from "./scanner.ts";

export type Line = {
  text: string;
  /** Only `prose` can hold a command. `literal` is the sender's but is never obeyed; `quoted` is somebody else's. */
  kind: "prose" | "blank" | "literal" | "quoted";
};

const quoteMarks = [">", MEMBER_LINE.trim(), MATERIAL_LINE.trim()];
const fenceMark = /^(?:[-*] )?(`{3,}|~{3,})/;
// Reasoning models sometimes leak their thinking, in which they try out answers, so it counts as quoted.
const thoughtStart = /^<(?:think|thinking|reasoning|scratchpad)>/i;
const thoughtEnd = /<\/(?:think|thinking|reasoning|scratchpad)>/i;

/** The text's lines, without any of a card's reply lines that came back with their placeholders unfilled. */
export function readLines(text: string): Line[] {
  const texts = withOwnLinesFreed(text.split(/\r?\n/));
  const lines: Line[] = [];
  let fence: string | null = null;
  let inThought = false;
  let shownUntil = 0;
  for (let index = 0; index < texts.length; index++) {
    const line = texts[index] ?? "";
    const head = line.trim().slice(0, HEAD_LENGTH);
    const mark = fenceMark.exec(head);
    if (inThought || (!fence && thoughtStart.test(head))) {
      inThought = !thoughtEnd.test(line);
      lines.push({ text: line, kind: "quoted" });
    } else if (fence) {
      // CommonMark §4.5: the closing fence is at least as long as the opening one, and has nothing after it.
      if (mark?.[0] === head && head.startsWith(fence)) fence = null;
      lines.push({ text: line, kind: "literal" });
    } else if (mark?.[1]) {
      if (!head.includes(mark[1], mark[0].length)) fence = mark[1];
      lines.push({ text: line, kind: "literal" });
    } else if (isBlank(line)) {
      lines.push({ text: "", kind: "blank" });
    } else if (quoteMarks.some((quote) => head.startsWith(quote))) {
      lines.push({ text: line, kind: "quoted" });
    } else {
      const unfilled = placeholderLineAt(texts, index);
      const isShown = index < shownUntil;
      if (!isShown) shownUntil = exampleEnd(texts, index) ?? 0;
      if (!unfilled) lines.push({ text: line, kind: isShown ? "literal" : "prose" });
      else if (unfilled.kept) lines.push({ text: unfilled.kept, kind: "literal" });
      index += (unfilled?.lineCount ?? 1) - 1;
    }
  }
  return lines;
}
