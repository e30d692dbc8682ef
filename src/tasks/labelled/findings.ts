// Splits each item under a brief's "Findings" into its claim and the source that it cites.

import type { Brief } from "../brief.ts";
import { isUrl } from "./links.ts";

type Finding = NonNullable<Brief["findings"]>[number];

/** "Source:" at the start of a line, or after a bracket, a dash or the end of a clause. */
const sourceLabel = /(?<=^|\n|[([—–]|[-*•.,;!?)|]\s|[—–]\s|\s\s)[*_]{0,2}(?:sources?|src)[*_]{0,2}:[*_]{0,2}(?!\/\/)/i;
const sourceLink = /\[(?:source|src)\]\(/i;
const noSource = /^(?:none|n\/a|unknown|unsourced|tbd|\?)\.?$/i;
/** After one of these a link is part of the sentence: "The docs moved to https://…". */
const leadsToLink = /(?:^|\s)(?:at|to|in|on|from|is|are|of|see|per|via|and|or|the|under|with)$/i;
const closers: Record<string, string> = { "(": ")", "[": "]" };

export function findingsOf(items: string[]): Finding[] {
  const findings: Finding[] = [];
  for (const item of items) {
    const cited = labelledSource(item) ?? linkedSource(item) ?? trailingLink(item);
    const previous = findings.at(-1);
    if (!cited?.source || noSource.test(cited.source)) findings.push({ claim: item });
    else if (cited.claim) findings.push(cited);
    // A "Source:" line that is not indented still belongs to the claim above it.
    else if (previous && !previous.source) previous.source = cited.source;
    else findings.push({ claim: item });
  }
  return findings;
}

function labelledSource(item: string): Finding | null {
  const match = sourceLabel.exec(item);
  if (!match) return null;
  const start = match.index + match[0].length;
  const bracketed = closingOf(item, match.index - 1);
  if (bracketed) return without(item, match.index - 1, bracketed + 1, item.slice(start, bracketed));
  // A nested bullet below the source says more about the claim, unless it is the list of sources itself.
  const end = item.slice(start).search(/(?<=\S\s{0,3})\n\s{0,8}[-*•]\s(?![*_]{0,2}source|https?:)/i);
  const stop = end < 0 ? item.length : start + end;
  return without(item, match.index, stop, item.slice(start, stop));
}

function linkedSource(item: string): Finding | null {
  const match = sourceLink.exec(item);
  if (!match) return null;
  const start = match.index + match[0].length;
  const end = closingOf(item, start - 1);
  if (!end) return null;
  const brackets = item[match.index - 1] === "(" && item[end + 1] === ")" ? 1 : 0;
  return without(item, match.index - brackets, end + 1 + brackets, item.slice(start, end));
}

function trailingLink(item: string): Finding | null {
  const text = item.replace(/\.$/, "");
  const lastWord = text.split(/\s/).at(-1) ?? "";
  const start = lastWord.includes("](") && text.endsWith(")") ? text.lastIndexOf("[") : text.length - lastWord.length;
  if (start <= 0) return null;
  const from = text[start - 1] === "(" ? start - 1 : start;
  const written = text.slice(from);
  const source = /^[(<]/.test(written) && /[)>]$/.test(written) ? written.slice(1, -1) : written;
  if (!isUrl(source.startsWith("[") ? (source.split("](")[1] ?? "") : source)) return null;
  const inSentence = source === written && leadsToLink.test(text.slice(0, from).trimEnd());
  return inSentence ? { claim: item, source } : without(item, from, text.length, source);
}

/** The index at which the bracket at `open` closes, or 0 if no bracket is there or it never closes. */
function closingOf(text: string, open: number): number {
  const opener = text.charAt(open);
  const closer = closers[opener];
  for (let at = open, depth = 0; closer && at < text.length; at++) {
    if (text[at] === opener) depth++;
    if (text[at] === closer && --depth === 0) return at;
  }
  return 0;
}

/** The claim is what is left once the citation, and the dash or comma that led to it, are taken out. */
function without(item: string, start: number, end: number, source: string): Finding {
  const before = item
    .slice(0, start)
    .trimEnd()
    .replace(/(?:[—–,;:|]|(?<=\s)(?:--?|[*•]))$/, "")
    .trimEnd();
  const after = item.slice(end);
  return { claim: `${before}${after === "." && /[.!?]$/.test(before) ? "" : after}`.trim(), source: source.trim() };
}
