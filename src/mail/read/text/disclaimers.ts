// Removes legal disclaimers and mailing-list footers from the end of a mail.

import { anyPhrase, PHRASE_END } from "../languages/vocabulary.ts";
import { folded, isIntroduced, isRule, type Line } from "./lines.ts";
import { trimMarks } from "./marker.ts";
import { hasTaskId, isFirstPerson } from "./shapes.ts";

const opening = new RegExp(`^${anyPhrase("noticeOpening")}${PHRASE_END}`);
const legalPhrase = new RegExp(anyPhrase("noticePhrase"), "g");

/** These bound the search: no disclaimer has more lines in a paragraph, or more paragraphs. */
const MOST_LINES = 30;
const MOST_PARAGRAPHS = 10;

/** Drops disclaimers and list footers from the end, one paragraph at a time. */
export function withoutDisclaimers(lines: Line[]): Line[] {
  let end = lines.length;
  for (let count = 0; count < MOST_PARAGRAPHS; count++) {
    let last = end;
    while (last > 0 && (!lines[last - 1]?.bare || isRule(lines[last - 1]))) last--;
    let first = last;
    while (first > 0 && last - first < MOST_LINES && lines[first - 1]?.bare && !isRule(lines[first - 1])) first--;
    const paragraph = lines.slice(first, last);
    const underRule = isRule(lines[first - 1]?.bare ? lines[first - 1] : lines[first - 2]);
    const at = underRule && isListFooter(paragraph) ? 0 : disclaimerStart(paragraph, underRule, end < lines.length);
    // If nothing stands above such words, they are the message itself, and are kept.
    if (at < 0 || isIntroduced(lines, first + at) || !lines.slice(0, first + at).some((line) => line.bare)) break;
    end = first + at;
  }
  return lines.slice(0, end);
}

function disclaimerStart(paragraph: Line[], underRule: boolean, moreFollows: boolean): number {
  const texts = paragraph.map(folded);
  return texts.findIndex((line, start) => {
    const opens = opening.test(trimMarks(line));
    if (!opens && !(start === 0 && (underRule || moreFollows))) return false;
    const text = texts.slice(start).join(" ");
    if (paragraph.some(({ code }) => code) || hasTaskId(text) || paragraph.slice(start).some(isFirstPerson))
      return false;
    // A short line above a disclaimer that was just dropped is its heading, such as "Confidentiality notice".
    if (opens && moreFollows && text.length < 30 && !/[.!]$/.test(text)) return true;
    const found = new Set(text.match(legalPhrase)).size;
    const isAboutThisMail = /mail|messag|communication|transmission|[^ -~]|nachricht|bericht|mensa|correo/.test(text);
    return opens ? found >= 3 || (found === 2 && isAboutThisMail) : found >= 4;
  });
}

/** Mailman's lines: the list's name, its address and its page. */
function isListFooter(paragraph: Line[]): boolean {
  return paragraph.length <= 4 && paragraph.some((line) => /\/listinfo\b|^to unsubscribe send/.test(folded(line)));
}
