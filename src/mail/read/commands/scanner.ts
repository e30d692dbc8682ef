// The scanner with which commands are read from a line, and the patterns that its users share.

import { KEY_SOURCE } from "../../../tasks/keys.ts";
import { TASK_ID } from "../../../tasks/task-id.ts";
import { EMOJI, SPACE, WORD_END } from "../../../tasks/words/patterns.ts";

/** Patterns see only this much of a line, so a line of any length costs the same. */
export const HEAD_LENGTH = 400;

export const NAME = "[a-z][a-z0-9_-]{0,31}";
/** Captures a task's id and its key. A key that was cut short is passed over, and the id still counts. */
export const ID_AND_KEY = `(${TASK_ID})(?:\\.(${KEY_SOURCE})|\\.k[a-z0-9]{4,40})?${WORD_END}`;

/** A pattern that matches only where a scanner stands, in any letter case. */
export function token(source: string): RegExp {
  return new RegExp(source, "iuy");
}

const gap = token(`[${SPACE}*_\`]*`);
const decoration = token(`[${SPACE}${EMOJI}*_\`]*`);
const listMark = token(`[${SPACE}]*(?:#{1,6}|[-+•·–—]\\s|\\d{1,2}[.)]\\s)?`);

/** Reads the head of a line from left to right. */
export class Scanner {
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
