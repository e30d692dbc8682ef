// Gathers every language's table, and turns the words that mail clients write into sets and patterns.

import * as asian from "./asian.ts";
import * as english from "./english.ts";
import * as germanic from "./germanic.ts";
import type { ClientWords, Language } from "./language.ts";
import * as others from "./others.ts";
import * as romance from "./romance.ts";
import * as slavic from "./slavic.ts";

// All languages are tried at once: a client's language is often not its user's, and one thread mixes several.
export const languages: Language[] = [english, germanic, romance, slavic, asian, others].flatMap((family) =>
  Object.values<Language>(family),
);

/** The form in which phrases are compared. Turkish İ leaves a combining dot behind in lower case. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  return /\u0307|’/.test(lower) ? lower.replaceAll("\u0307", "").replaceAll("’", "'") : lower;
}

export function phrases(field: keyof ClientWords, among: Language[] = languages): Set<string> {
  return new Set(among.flatMap((language) => language[field]?.split("|") ?? []).map(fold));
}

/** The source of a pattern for any of a field's phrases, the longest first. */
export function anyPhrase(field: keyof ClientWords): string {
  const longestFirst = [...phrases(field)].sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map((phrase) => phrase.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|")})`;
}

// Scripts that put no spaces between words are left out, so a phrase in one of them may touch its neighbours.
const SPACED_LETTER = "[a-zà-žа-яёіїєά-ώ]";
export const PHRASE_START = `(?<!${SPACED_LETTER})`;
export const PHRASE_END = `(?!${SPACED_LETTER})`;
