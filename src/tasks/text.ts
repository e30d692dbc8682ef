// Cleaning, shortening and quoting text, and the schemas that apply this to input.

import { z } from "zod";
import { limits } from "../limits.ts";
import { withoutKeys } from "./keys.ts";

// Control characters would reach terminals, PostgreSQL refuses NUL, and direction overrides can disguise a line.
const unprintable = /[^\P{Cc}\n\t]|[\u202a-\u202e]/gu;
const lineBreak = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;

/** Text from a member or an outsider, as it is stored: one kind of line break, no control characters, no keys. */
export function clean(text: string): string {
  return withoutKeys(text.toWellFormed().replace(lineBreak, "\n").replace(unprintable, "")).trim();
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/** At most `length` characters, ending in an ellipsis if any were dropped. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A member's words inside a line that the gateway signs, marked so that they cannot pass for its own. */
export function quoted(words: string): string {
  return words ? words.replace(/^/gm, "> ") : "";
}

export function textUpTo(length: number): z.ZodString {
  return z
    .string()
    .max(length, `is longer than the limit of ${length.toLocaleString("en")} characters`)
    .overwrite(clean);
}

export const longText = textUpTo(limits.noteLength);

export const lineOfText = textUpTo(limits.titleLength).overwrite(oneLine).min(1, "must not be empty");

/** Topics are matched without regard to case. */
export const topicSchema = lineOfText.toLowerCase();
