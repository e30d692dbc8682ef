// Puts into a plain part the addresses of the links that only the HTML beside it has.

import { htmlToText, type Link } from "../html/html-to-text.ts";
import { boundaryAt } from "../text/boundary.ts";
import { opensEcho } from "../text/echo.ts";
import { toLines } from "../text/lines.ts";
import { addressesIn, linksToFile, looksLikeLogo, typed } from "./addresses.ts";

const reference = /(?:href|src) ?= ?["']?\s?((?:[a-z][a-z\d]{1,10}:\/\/|www\.)[^\s"'<>]+)/gi;

/** Placing a link searches the text, so only this many are placed. The rest are listed. */
const MOST_PLACED = 200;
/** How many of the letters before a label tell which "here" is meant. */
const CONTEXT = 20;
/** A search takes longer with the length of what is sought, so only the end of a long label is. */
const LABEL_END = 60;

/** Each address follows its label. One whose label is missing too is listed at the top, above any history. */
export function withHtmlLinks(plain: string, html: string): string {
  const referenced = Array.from(html.matchAll(reference), ([, target = ""]) => target.replaceAll("&amp;", "&"));
  if (referenced.length === 0) return plain;
  const known = new Set(addressesIn(plain).map(typed));
  const isMissing = (target: string): boolean => !known.has(typed(target));
  // Most mail has every address in both parts, and so is spared the conversion.
  if (!referenced.some(isMissing)) return plain;

  const { text, links } = htmlToText(html);
  const missing = links.filter((link) => isMissing(link.target) && (!link.inSignature || linksToFile(written(link))));
  const { placed, unplaced } = place(plain, missing);
  if (unplaced.length === 0) return placed;
  const lines = toLines(text);
  const history = lines.findIndex((line, index) => opensEcho(line) || boundaryAt(lines, index, ""));
  const own = unplaced.filter((link) => !link.quoted && (history < 0 || link.line < history) && mayMatter(link));
  return own.length > 0 ? `${[...new Set(own.map(written))].join("\n")}\n\n${placed}` : placed;
}

function written({ label, target }: Link): string {
  return `${label} <${target}>`.trim();
}

/** A picture that the plain part does not mention is most often a logo, unless it shows or leads to something else. */
function mayMatter({ isPicture, label, target }: Link): boolean {
  return !isPicture || !looksLikeLogo(target, label + target);
}

/** The two parts are wrapped and marked up differently, so only their letters and digits are compared. */
function place(plain: string, links: Link[]): { placed: string; unplaced: Link[] } {
  const letters = lettersOf(plain);
  const ends = new Uint32Array(letters.length);
  let count = 0;
  for (const { 0: word, index } of plain.matchAll(/[\p{L}\p{N}]+/gu)) {
    ends.fill(index + word.length, count, count + word.length);
    count += word.length;
  }

  const pieces: string[] = [];
  const unplaced: Link[] = [];
  let [searched, copied] = [0, 0];
  for (const [position, link] of links.entries()) {
    const end = position < MOST_PLACED && !link.isPicture ? labelEnd(letters, link, searched) : null;
    if (end === null) unplaced.push(link);
    else {
      const at = ends[end - 1] ?? copied;
      pieces.push(plain.slice(copied, at), ` <${link.target}>`);
      [searched, copied] = [end, at];
    }
  }
  return { placed: pieces.join("") + plain.slice(copied), unplaced };
}

function labelEnd(letters: string, { before, label }: Link, from: number): number | null {
  const own = lettersOf(label).slice(-LABEL_END);
  if (!own) return null;
  const context = own.length < LABEL_END ? lettersOf(before).slice(-CONTEXT) : "";
  const withContext = letters.indexOf(context + own, Math.max(0, from - context.length));
  if (withContext >= 0) return withContext + context.length + own.length;
  const alone = letters.indexOf(own, from);
  return alone < 0 ? null : alone + own.length;
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}
