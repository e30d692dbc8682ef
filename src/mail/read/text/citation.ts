// Tells a passage that the sender quotes on purpose from quoted history.

import { MATERIAL_LINE, MEMBER_LINE } from "../../frame.ts";
import { opensEcho } from "./echo.ts";
import { type Line, lineOf, nextFilled } from "./lines.ts";
import { hasAddress, hasDate, hasTaskId, hasTime } from "./shapes.ts";

/** A quote of more lines than this is taken for an earlier mail. */
const MOST_LINES = 30;
/**
 * How much of a quote's first line is searched for further down: enough to be distinct, too little to be re-wrapped.
 */
const SAMPLE_LENGTH = 30;

/** History may also follow a line such as "Comments inline:", so a citation's lead-in must name a source. */
const namesSource =
  /\b(?:says|states|reads|replied|found|ran|printed|output|error|log|clause|passage|excerpt|draft|text|wording)\b/i;
const aboutEarlierMail =
  /\b(?:you|your|wrote|writes|said|asked|re|regarding|question|mail|email|message|card|quote|inline|answers|comments)\b/i;

/**
 * A passage that the sender shows: "The contract says:", a quote, and more words. It keeps its marks, so it commands
 * nothing. Null for a quote that may be history.
 */
export function citationAt(lines: Line[], start: number): Line[] | null {
  const lead = lines[start - 1]?.bare ? lines[start - 1] : lines[start - 2];
  if (!lead || lead.depth > 0 || lines[start - 1]?.depth || !/[:：]$/.test(lead.bare)) return null;
  if (!namesSource.test(lead.bare)) return null;
  if (aboutEarlierMail.test(lead.bare) || [hasAddress, hasDate, hasTime].some((has) => has(lead.bare))) return null;
  let end = start;
  while (end - start <= MOST_LINES && lines[end]?.depth) end++;
  const quote = lines.slice(start, end);
  if (quote.length > MOST_LINES || quote.some((line) => line.depth > 1 || isOurs(line))) return null;
  const next = lines[nextFilled(lines, end)];
  if (!next || next.depth > 0 || next.bare === "--") return null;
  const sample = quote[nextFilled(quote, 0)]?.bare.slice(0, SAMPLE_LENGTH) ?? "";
  if (lines.some((line, index) => index > end && line.bare.includes(sample))) return null;
  return quote.map(({ text }) => ({ ...lineOf(`> ${text}`.trimEnd(), 0), code: true }));
}

function isOurs(line: Line): boolean {
  return (
    opensEcho(line) || hasTaskId(line.bare) || [MEMBER_LINE, MATERIAL_LINE].some((mark) => line.bare.startsWith(mark))
  );
}
