// Finds the phrases of the language tables (`ReplyWords`) in a text.

import type { ReplyWords } from "../languages/reply-words.ts";
import { phrases as clientPhrases, languages } from "../languages/vocabulary.ts";

/** `closing` is the sign-offs that the reader knows from signatures. */
export type Field = keyof ReplyWords | "closing";

const spelledOut: Record<string, string> = { ll: " will", m: " am", re: " are", ve: " have" };

/** Accents, Arabic vowel marks, and the invisible marks that phones add. */
const unwritten = /[\u0300-\u036f]|[\u064b-\u0652]|\p{Default_Ignorable_Code_Point}/gu;

/** The form in which a text and a phrase are compared. */
export function spelt(text: string): string {
  return text
    .toLowerCase()
    .normalize("NFD")
    .replace(unwritten, "")
    .normalize("NFC")
    .replace(/(?<=\b(?:i|we|you))['’‘ʼ](ll|m|re|ve)\b/g, (_, short: string) => spelledOut[short] ?? "")
    .replace(/\bim(?= \p{L}+ing\b| on it)/gu, "i am")
    .replace(/['’‘ʼ]/g, "")
    .replace(/(?<=\p{L})-(?=\p{L})|[^\S\n]+/gu, " ");
}

const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function sourceOf(field: Field): string {
  const listed =
    field === "closing"
      ? [...clientPhrases(field)]
      : languages.flatMap(({ replies }) => replies[field]?.split("|") ?? []);
  const all = [...new Set(listed.map((phrase) => spelt(phrase.trim())))].sort((a, b) => b.length - a.length);
  const anyOf = (some: string[]): string =>
    some
      .map((phrase) => phrase.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll(" * ", " [^.!?\\n]{0,40}?(?<= )"))
      .join("|") || "(?!)";
  // In a script with no spaces a phrase may touch its neighbours.
  const whole = anyOf(all.filter((phrase) => !unspaced.test(phrase)));
  return `(?<!${LETTER})(?:${whole})(?!${LETTER})|${anyOf(all.filter((phrase) => unspaced.test(phrase)))}`;
}

/** Each pattern is made at its first use, since most mail has a command and needs none. */
const patterns = new Map<string, RegExp>();

function pattern(field: Field, flag: "g" | "y", from: number): RegExp {
  const found = patterns.get(field + flag) ?? new RegExp(sourceOf(field), `u${flag}`);
  patterns.set(field + flag, found);
  found.lastIndex = from;
  return found;
}

// Each of these takes text that has been through `spelt`.

/** Where the first of the field's phrases starts, or -1. */
export function find(text: string, field: Field): number {
  return pattern(field, "g", 0).exec(text)?.index ?? -1;
}

export function has(text: string, ...fields: Field[]): boolean {
  return fields.some((field) => find(text, field) >= 0);
}

export function count(text: string, field: Field): number {
  return text.match(pattern(field, "g", 0))?.length ?? 0;
}

export function without(text: string, field: Field): string {
  return text.replace(pattern(field, "g", 0), " ");
}

/** The length of the field's longest phrase that starts at `at`, or 0. */
export function lengthAt(text: string, field: Field, at = 0): number {
  return pattern(field, "y", at).exec(text)?.[0].length ?? 0;
}
