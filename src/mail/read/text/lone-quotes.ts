// Finds the quotes that nothing shows to be history. A sender may have set its own words as a Markdown quote.

import { KEY_SOURCE } from "../../../tasks/keys.ts";
import { TASK_ID } from "../../../tasks/task-id.ts";
import { CLOSING, MEMBER_LINE } from "../../frame.ts";
import { namesTask } from "../subject.ts";
import { boundaryAt } from "./boundary.ts";
import { opensEcho } from "./echo.ts";
import { type Line, lineOf } from "./lines.ts";

const keyedId = new RegExp(`${TASK_ID}\\.${KEY_SOURCE}`, "i");

/**
 * The lines with each such quote made into code that keeps its marks, so that it stays and commands nothing. `quotes`
 * has the text of each. `own` are the lines that are known to be the sender's.
 */
export function withLoneQuotes(lines: Line[], own: Set<Line>, title: string): { lines: Line[]; quotes: string[] } {
  const result = [...lines];
  const quotes: string[] = [];
  // A quote continues whatever stands above it: the sender's words, or an attribution or other history.
  let belowOwn = true;
  let belowHistory = false;
  for (let start = 0; start < lines.length; start++) {
    const line = lines[start] as Line;
    if (line.depth === 0) {
      if (line.bare === "--" && !line.code) break;
      if (line.bare) belowOwn = own.has(line);
      belowHistory ||= !belowOwn;
      continue;
    }
    let end = start;
    while (lines[end]?.depth) end++;
    const quote = lines.slice(start, end);
    const isHistory = (): boolean => quote.some((one, at) => isOurs(one) || boundaryAt(lines, start + at, title));
    // Between answers to another's mail stand more quotes of it. Only on a task can they be checked against our own.
    belowOwn &&= (!belowHistory || namesTask(title)) && !isHistory();
    belowHistory ||= !belowOwn;
    if (belowOwn && quote.some(({ bare }) => bare)) {
      // A paragraph in an HTML quote leaves an empty quoted line at its end.
      const [first, last] = [quote.findIndex(({ bare }) => bare), quote.findLastIndex(({ bare }) => bare)];
      const rows = quote.slice(first, last + 1).map(({ depth, text }) => `${">".repeat(depth)} ${text}`.trimEnd());
      result.fill(lineOf("", 0), start, end);
      for (const [at, row] of rows.entries()) result[start + first + at] = { ...lineOf(row, 0), code: true };
      quotes.push(rows.join("\n"));
    }
    start = end - 1;
  }
  return { lines: result, quotes };
}

function isOurs(line: Line): boolean {
  return opensEcho(line) || line.bare.includes(CLOSING) || line.bare.startsWith(MEMBER_LINE) || keyedId.test(line.bare);
}
