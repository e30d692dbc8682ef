// Removes the banners that mail servers put at the top of a mail, such as "Caution: external sender".

import { anyPhrase } from "../languages/vocabulary.ts";
import { folded, isRule, type Line } from "./lines.ts";
import { hasTaskId, isFirstPerson } from "./shapes.ts";

const origin = new RegExp(anyPhrase("bannerOrigin"));
const advice = new RegExp(anyPhrase("bannerAdvice"));
const opening = new RegExp(
  `^[^\\p{L}]{0,8}(?:extern|${anyPhrase("warning")}|${anyPhrase("noticeOpening")}|${anyPhrase("bannerOrigin")})`,
  "u",
);
const tag = /^[[(* ]{1,4}ext(?:ern|erne|ernal)?(?: e-?mail| sender)?[\])* ]{1,4}$/;
/** A help desk's instruction, which opens each mail that it sends. */
const replyAbove = /^[#=_ -]{2,20}(?:please )?(?:type your |write your )?reply above this line[#=_ -]{2,20}$/;

/** Banners stand within this many lines of the top. */
const MOST_LINES = 20;

/** Without the warnings that a mail server puts above mail from outside. */
export function withoutBanners(lines: Line[]): Line[] {
  let start = 0;
  for (let index = 0; index < lines.length && index < MOST_LINES; index++) {
    const line = lines[index] as Line;
    if (!line.bare || isRule(line)) {
      if (start > 0) start = index + 1;
      continue;
    }
    const end = tag.test(folded(line)) || replyAbove.test(folded(line)) ? index + 1 : bannerEnd(lines, index);
    if (end === null) break;
    start = end;
    index = end - 1;
  }
  return lines.slice(start);
}

function bannerEnd(lines: Line[], start: number): number | null {
  if (lines[start]?.code || !opening.test(folded(lines[start]))) return null;
  let text = folded(lines[start]);
  let end = start + 1;
  // The sender's words may follow with no empty line, so the banner ends where a sentence ends with its line.
  for (; end < start + 5 && lines[end]?.bare; end++) {
    const wraps = text.length > 50 && !/[.!\]>。]$/.test(text);
    if (!wraps && !advice.test(folded(lines[end])) && !origin.test(folded(lines[end]))) break;
    text += ` ${folded(lines[end])}`;
  }
  if (hasTaskId(text) || lines.slice(start, end).some(isFirstPerson)) return null;
  return origin.test(text) || (advice.test(text) && text.includes("extern")) ? end : null;
}
