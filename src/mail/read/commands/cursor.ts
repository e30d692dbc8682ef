import { KEY_SOURCE } from "../../../tasks/keys.ts";

/** Patterns see only this much of a line, so a line of any length costs the same. */
export const HEAD_LENGTH = 400;

/** White space, with the invisible marks that phones and right-to-left clients add. */
export const SPACE = "\\s\\u200b-\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069";
export const EMOJI = "\\p{Extended_Pictographic}\\p{Emoji_Modifier}\\ufe0e\\ufe0f✓✗";
export const WORD_END = "(?![\\p{L}\\p{N}])";
export const NAME = "[a-z][a-z0-9_-]{0,31}";
/** Models often write the hyphen as U+2011. A key that was cut short is passed over: the id still counts. */
export const TASK_ID = `t[-‐‑–]0{0,3}(\\d{1,15})(?:\\.(${KEY_SOURCE})|\\.k[a-z0-9]{4,40})?${WORD_END}`;

/** A pattern that matches only where a cursor stands, in any letter case. */
export function token(source: string): RegExp {
  return new RegExp(source, "iuy");
}

/** A pattern's source for any one of these phrases, longest first. */
export function anyOf(phrases: string[]): string {
  const sources = phrases
    .toSorted((a, b) => b.length - a.length)
    .map((phrase) => phrase.replaceAll(" ", "[\\s_-]{1,3}").replaceAll("'", "['’‘ʼ]?"));
  return `(?:${sources.join("|")})`;
}

/** A pattern's source for any one whole phrase of a list that has commas between. */
export function wordFrom(list: string): string {
  return `${anyOf(list.split(/,\s+/))}${WORD_END}`;
}

const gap = token(`[${SPACE}*_\`]*`);
const decoration = token(`[${SPACE}${EMOJI}*_\`]*`);
const listMark = token(`[${SPACE}]*(?:#{1,6}|[-+•·–—]\\s|\\d{1,2}[.)]\\s)?`);

/** Reads the head of a line from left to right. */
export class Cursor {
  readonly text: string;
  at = 0;

  constructor(line: string) {
    this.text = line.slice(0, HEAD_LENGTH);
  }

  get rest(): string {
    return this.text.slice(this.at);
  }

  sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  /** Moves past the pattern and any space or emphasis before it. Stays put when the pattern is not there. */
  take(pattern: RegExp): RegExpExecArray | null {
    const start = this.at;
    this.skip(gap);
    const match = this.sees(pattern);
    this.at = match ? this.at + match[0].length : start;
    return match;
  }

  skip(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    if (pattern.test(this.text)) this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Moves past space, emphasis and emoji, and returns them. */
  skipDecoration(): string {
    return this.skip(decoration);
  }

  /** Moves past a heading mark, bullet or list number. */
  skipListMark(): this {
    this.skip(listMark);
    return this;
  }
}
