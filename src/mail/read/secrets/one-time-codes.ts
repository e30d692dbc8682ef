// Masks one-time codes, which are known by their shape and by the words near them.

import { codeNames, codeWords, copulas, MASK, measures, oneOf, otherLabels, purposes } from "./cues.ts";

/** How far a code may stand from its name: on a line of its own, and inside a sentence. */
const FAR = 400;
const NEAR = 90;
/** Enough to hold the label just before a number, or the unit just after. */
const BESIDE = 32;

const DIGIT = "[0-9０-９٠-٩]";
const SHAPES = [
  // A link is matched only so that the digits inside it are skipped.
  "https?://\\S+",
  `${DIGIT}(?: ${DIGIT}){3,7}`,
  `${DIGIT}{3,4}[ \\u00a0-]${DIGIT}{3,4}`,
  `(?:[A-Z]{1,3}-)?${DIGIT}{4,8}`,
  "[A-Z0-9]{3,5}(?:-[A-Z0-9]{3,5}){1,3}",
  "[A-Z0-9]{5,10}",
  "(?=[A-Za-z]{0,11}\\d)[A-Za-z0-9]{6,12}",
];
// A code must not be a piece of a longer number, word or address, such as a price, a date or a phone number.
const candidate = new RegExp(
  `(?<![A-Za-z0-9@/+=#$€£¥₹-]|\\d[.,: ]|\\d\\) )(?:${SHAPES.join("|")})(?![A-Za-z0-9@/%]|[.,:-]\\d|-[A-Za-z]| \\d{3})`,
  "gu",
);

const cue = new RegExp(`(${oneOf(codeNames)})|(${oneOf(codeWords)})|${oneOf(purposes)}`, "giu");
const otherLabel = new RegExp(
  `(?:${oneOf(otherLabels)}(?: (?:number|no|nr|id|code|is)){0,2}|[$€£¥₹#№〒©])[ .:：#*-]{0,4}$`,
  "iu",
);
const otherKind = new RegExp(`^ (?:d'|de |di )?${oneOf(otherLabels)}`, "iu");
const unit = new RegExp(`^ ?(?:[$€£¥₹]|${oneOf(measures)})`, "iu");
const MARKS = "[\\s*_`\"'“「【[(]{0,8}";
const pointer = new RegExp(`(?:[:：=]|${oneOf(copulas)})${MARKS}$`, "iu");
const adjoining = new RegExp(`^\\)?\\s?(?:${oneOf(copulas)})?\\s?[:：=–—-]?${MARKS}$`, "iu");
const pointsOn = new RegExp(
  `^[*_\`]{0,2}\\s?(?:${oneOf(`${copulas} | as | als | comme | como | para | pour`)}|[–—-] )`,
  "iu",
);
const typed = /\b(?:enter|use|type)\s[*_`]{0,2}$/i;
const sentenceEnd = /[.!?]\s|[。！]|\n\s*\n/;
const lineStart = /(?:^|\n)[ \t*_`>|#[]*$/;
const lineEnd = /^[ \t*_`|\]]*(?:\r?\n|$)/;
const year = /^(?:19|20)\d\d$/;
const localPhone = /^\d{3}[ -]\d{4}$/;

/** A `name` always means a one-time code. A `word` such as "code" must be close to it, or have a `purpose` nearby. */
type Cue = { start: number; end: number; kind: "name" | "word" | "purpose" };

export function maskOneTimeCodes(text: string): string {
  const cues = findCues(text);
  if (cues.length === 0) return text;
  let next = 0;
  return text.replace(candidate, (code: string, start: number) => {
    while ((cues[next]?.start ?? Number.POSITIVE_INFINITY) < start) next++;
    const near = cues.slice(Math.max(0, next - 3), next + 2).filter((found) => Math.abs(found.start - start) < FAR);
    return near.length > 0 && isCode(text, code, start, near) ? MASK : code;
  });
}

function findCues(text: string): Cue[] {
  const cues: Cue[] = [];
  for (const match of text.matchAll(cue)) {
    const [start, end] = [match.index, match.index + match[0].length];
    const kind = match[1] ? "name" : match[2] ? "word" : "purpose";
    const isOther =
      otherLabel.test(before(text, start)) || (kind === "word" && otherKind.test(text.slice(end, end + BESIDE)));
    if (kind === "purpose" || !isOther) cues.push({ start, end, kind });
  }
  return cues;
}

function isCode(text: string, code: string, start: number, cues: Cue[]): boolean {
  if (code.startsWith("http") || localPhone.test(code)) return false;
  const end = start + code.length;
  const [left, right] = [before(text, start), text.slice(end, end + BESIDE)];
  const isCertain = cues.some(({ kind }) => kind === "name") || new Set(cues.map(({ kind }) => kind)).size > 1;
  const hasDigit = /\p{Nd}/u.test(code);
  const isNumber = !/[a-z]/i.test(code.replace(/^[A-Z]-/, ""));
  const named = cues.findLast((found) => found.end <= start && found.kind !== "purpose");
  const lead = named ? text.slice(named.end, start) : null;

  if (unit.test(right)) return false;
  if (lead !== null && adjoining.test(lead)) {
    // "Use code SAVE20" is an offer, and "SECURITY CODE NOTICE" a heading.
    return hasDigit ? isCertain || isNumber : isCertain && (pointer.test(lead) || code.includes("-"));
  }
  if (year.test(code) || otherLabel.test(left.trimEnd())) return false;
  if (lineStart.test(left) && lineEnd.test(right)) {
    if (!hasDigit) return isCertain && (code.includes("-") || left.trimEnd().endsWith(":"));
    return isCertain || (isNumber && lead !== null && lead.length < NEAR);
  }
  if (!hasDigit) return false;

  const isLong = isNumber && code.length >= 6;
  const inSentence = (between: string): boolean => between.length < NEAR && !sentenceEnd.test(between);
  if (lead !== null && inSentence(lead) && (isCertain ? pointer.test(left) || isLong : pointer.test(left) && isLong))
    return true;
  // "482913 is your code", "Enter 482913 to sign in".
  const following = cues.find((found) => found.start >= end && inSentence(text.slice(end, found.start)));
  if (!following) return isCertain && typed.test(left);
  if (following.kind === "purpose" && !isCertain) return typed.test(left);
  return pointsOn.test(right) ? isCertain || isNumber : isCertain && (isLong || typed.test(left));
}

function before(text: string, index: number): string {
  return text.slice(Math.max(0, index - BESIDE), index);
}
