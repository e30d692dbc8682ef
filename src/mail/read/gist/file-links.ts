// Takes the links to files off a person's reply. They say no more than attached files would, so a "yes" stays clear.

import { isFileName, linksToFile } from "../links/addresses.ts";
import { isInBlock, labelOf } from "../links/link-block.ts";
import { type Line, lineOf, toText } from "../text/lines.ts";
import { has, spelt } from "./phrases.ts";

/** A longer reply is no bare answer, with or without its links. */
const MOST_LINES = 30;

const shared = /\bhas shared .{0,60} with you\. To view (?:it|them), click the links? below\.$/;

export function withoutFileLinks(text: string): string {
  const lines = text.includes("://") ? text.split("\n", MOST_LINES + 1).map((row) => lineOf(row, 0)) : [];
  if (lines.length === 0 || lines.length > MOST_LINES) return text;
  const isOwn = (line: Line, index: number): boolean =>
    !shared.test(line.bare) && !(isInBlock(lines, index) && onlyNamesFile(line));
  const [start, end] = [lines.findIndex(isOwn), lines.findLastIndex(isOwn) + 1];
  const around = [...lines.slice(0, start), ...lines.slice(end)];
  // An address with no file's name may be the writer's own choice of another thing, and so a condition.
  const isAttached = around.some((line) => isFileName(labelOf(line) ?? line.bare)) && linksToFile(toText(around));
  return start >= 0 && isAttached ? toText(lines.slice(start, end)) : text;
}

function onlyNamesFile(line: Line): boolean {
  const label = labelOf(line) ?? line.bare;
  const mayHedge = has(spelt(label), "but", "condition", "later", "fault", "imperative", "no");
  return label === "" || (isFileName(label) && !/^\p{Ll}+ /u.test(label) && !mayHedge);
}
