// Finds the signature at the end of the sender's words, and cuts it off.

import { phrases } from "../languages/vocabulary.ts";
import { areDetails, isContact, isName, isSender, mayBeTerms } from "./contact-lines.ts";
import { folded, isIntroduced, isRule, type Line, lineOf, nextFilled } from "./lines.ts";
import { hasTaskId } from "./shapes.ts";

const closings = phrases("closing");

/** A longer block is taken for content, unless RFC 3676's delimiter stands above it. */
const SIGNATURE_LINES = 14;
/** How far from the end a delimiter is looked for. Below it there may be a long disclaimer. */
const TAIL_LINES = 150;

const postscript = /^p\.? ?(?:p\.? ?)?s[.: ]/i;

/** Cuts a signature from the end. The sign-off and the name below it stay: they may be the sender's last words. */
export function withoutSignature(run: Line[], senderName: string): Line[] {
  const lastOwn = run.findLastIndex(
    (line) => line.code || hasTaskId(line.bare) || /^[*_]{0,2}status\b/i.test(line.bare),
  );
  const from = Math.max(lastOwn + 1, run.length - TAIL_LINES);
  const afterthought = run.findIndex((line, index) => index > from && postscript.test(line.bare));
  const signed = afterthought < 0 ? run : run.slice(0, afterthought);
  const end = delimiterIn(signed, from) ?? signed.length;
  const start = contactCardIn(signed.slice(0, end), from, senderName) ?? end;
  if (afterthought < 0) return run.slice(0, start);
  const rest = run.slice(afterthought - (start < afterthought && !run[afterthought - 1]?.bare ? 1 : 0));
  return [...run.slice(0, start), ...rest.slice(0, delimiterIn(rest, 0) ?? rest.length)];
}

export function isSignOff(line: Line): boolean {
  return isClosing(line) || isDelimiter(line);
}

function isClosing(line: Line): boolean {
  if (line.code || line.bare.length > 60) return false;
  const words = folded(line).replace(/[^\p{L}\p{M}&/ ]/gu, "");
  // "Viele Grüße / Best regards"
  return words.split("/").every((part) => closings.has(part.trim()));
}

/** "Regards, Ann" */
export function isClosingWithName(line: Line): boolean {
  const comma = line.bare.indexOf(", ");
  return comma > 0 && isClosing(lineOf(line.bare.slice(0, comma), 0)) && isName(lineOf(line.bare.slice(comma + 1), 0));
}

function isDelimiter(line: Line): boolean {
  return !line.code && line.bare === "--";
}

/** RFC 3676 §4.3's delimiter is "-- ". Many clients lose the space, so a bare `--` counts above a short signature. */
function delimiterIn(lines: Line[], from: number): number | null {
  const index = lines.findIndex(
    (line, at) => at >= from && isDelimiter(line) && (line.text.trimStart() === "-- " || isBrief(worded(lines, at))),
  );
  return index < 0 ? null : index;
}

/** Where the job title, company and numbers start in a signature that has no delimiter. */
function contactCardIn(lines: Line[], from: number, senderName: string): number | null {
  const first = nextFilled(lines, 0);
  const candidates = lines
    .flatMap((line, index) => (index >= from && line.bare ? [index] : []))
    .slice(-SIGNATURE_LINES);
  for (const index of candidates) {
    const line = lines[index] as Line;
    const signsOnOneLine = isClosingWithName(line);
    if (signsOnOneLine || isClosing(line)) {
      const name = signsOnOneLine ? index : nextFilled(lines, index + 1);
      if (!signsOnOneLine && !isName(lines[name]) && !isRule(lines[name])) continue;
      const details = worded(lines, name + 1);
      const isTitles =
        index > first &&
        !signsOnOneLine &&
        details.length <= 4 &&
        details.every(({ bare }) => /^\P{Ll}*\p{Lu}/u.test(bare) && !mayBeTerms(bare));
      if (areDetails(details) && (details.some(isContact) || isTitles)) return name + 1;
    } else if (index > first && !isIntroduced(lines, index) && (isRule(line) || !lines[index - 1]?.bare)) {
      const card = worded(lines, index);
      if (!isName(card[0]) || !card.slice(1).some(isContact) || !areDetails(card)) continue;
      // Below one of Markdown's own rules, a name and a number may be what the agent was asked to find.
      const isBorder = isRule(line) && !/^(?:-{3,4}|\*{3}|_{3})$/.test(line.bare);
      if (isBorder || isSender(card[0], senderName)) return isRule(line) ? index : index + 1;
    }
  }
  return null;
}

function worded(lines: Line[], start: number): Line[] {
  return lines.slice(start, start + TAIL_LINES).filter((line) => line.bare && !isRule(line));
}

/** Few lines, with a name or a way to get in touch, and not opening with a list or a full sentence. */
function isBrief(lines: Line[]): boolean {
  const first = lines[0]?.bare ?? "";
  const isProse = /^(?:[-*•] |\d\. |#)/.test(first) || (/[.:?!]$/.test(first) && first.split(" ").length > 4);
  const isCard = lines.length <= 2 || lines.some((line) => isName(line) || isContact(line));
  return lines.length <= SIGNATURE_LINES && !isProse && isCard;
}
