// Reads a reply that is made only of the language tables' phrases. Any other word might be a condition, so one is
// enough to make the reply unclear.

import { areDetails, mayBeTerms } from "../text/contact-lines.ts";
import { lineOf } from "../text/lines.ts";
import { type Field, has, lengthAt, spelt } from "./phrases.ts";

const meanings = [
  "yes",
  "goAhead",
  "praise",
  "okay",
  "no",
  "cancelTask",
  "cancelThis",
  "cancelIt",
  "cancelPerhaps",
  "order",
] as const;
export type Meaning = (typeof meanings)[number];

const courtesies: Field[] = ["hello", "thanks", "closing", "filler"];
const signs: Field[] = [...meanings, "but", "condition", "later", "fault", "imperative", "time", "keeps"];

/** A bare yes is never longer than this, even with its signature. */
const LONGEST = 400;

// What may stand between phrases. Other emoji ("yes 🙄") and a trailing "yes..." can reverse the sense, so they may not.
const gap = /(?:[\s,;:!¡*_`"“”~—–。、，！،।-]|\.(?!\.)|[👍👌🙏🙂😊😀😃😁🎉🙌👏❤✅]\p{Emoji_Modifier}?|(?<=:-?)\))*/uy;
const thanksFor =
  /(?:many )?(?:thanks|thank you|cheers)(?: so much| very much| again)? for (?:(?:(?:doing|sorting|handling) )?(?:this|that|it)(?: out)?|checking|asking|(?:all )?(?:the|your) (?:\p{L}+ )?(?:help|work|effort|turnaround|trouble|patience))\b/uy;

const NAME = "\\p{Lu}[\\p{L}\\p{M}'’-]{0,30}\\.?";
const nameLine = new RegExp(
  `^([-—–~/] ?)?(?:${NAME}(?: ${NAME}){0,2}|\\p{Lo}{2,4}|\\p{sc=Han}{1,3} \\p{sc=Han}{1,3})$`,
  "u",
);
const nameAtEnd = new RegExp(`,? (${NAME})!?$`, "u");
const greeted = new RegExp(`^(\\p{L}[^,\\n]{0,20}?) (${NAME}(?: ${NAME})?)[,:!]?$`, "u");

/** The reply less the names in its greeting and sign-off, as `spelt` gives it, with wrapped lines joined again. */
export function withoutNames(text: string): string {
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.trim());
  lines.length = signatureStart(lines);
  while (lines.at(-1) === "") lines.pop();

  const last = lines.at(-1) ?? "";
  const thanked = nameAtEnd.exec(last);
  const before = last.slice(0, thanked?.index);
  if (thanked?.[1] && mayBeName(thanked[1]) && endsInCourtesy(before)) lines[lines.length - 1] = before;

  const [first = "", rest = ""] = (lines[0] ?? "").split(/(?<=,) (.*)/s);
  const [, hello = "", name = ""] = greeted.exec(first) ?? [];
  if (name && lengthAt(spelt(hello), "hello") === hello.length && mayBeName(name)) lines[0] = rest;
  return spelt(lines.join("\n").replace(/(?<=\p{L})\n(?=\p{Ll})/gu, " ")).trim();
}

/** Room for a name, a title, a company, an address and two phone numbers. */
const SIGNATURE_LINES = 6;

/** A signature is a name, after a dash or below a sign-off or a blank line, with nothing below it but details. */
function signatureStart(lines: string[]): number {
  const start = lines.findIndex((line, at) => {
    if (at === 0 || at < lines.length - SIGNATURE_LINES) return false;
    const [name = "", ...beside] = line.split(/ [|–—] |, /);
    const [whole, dash] = nameLine.exec(name) ?? [];
    const above = lines[at - 1] ?? "";
    const isSetOff = dash || above === "" || endsInCourtesy(above.replace(/[,.!]+$/, ""));
    return (
      whole && isSetOff && mayBeName(name) && areOnlyDetails(name, [...beside, ...lines.slice(at + 1)].filter(Boolean))
    );
  });
  return start < 0 ? lines.length : start;
}

function areOnlyDetails(name: string, lines: string[]): boolean {
  const mayHedge = (line: string): boolean =>
    has(spelt(line), "but", "condition", "later", "fault") || mayBeTerms(line);
  // Outside English a title is mostly in lower case, so below a full name any few words will do.
  const areTitles = name.includes(" ") && lines.every((line) => /^\p{Lu}\p{L}*(?: [\p{L}'’]+){0,3}$/u.test(line));
  return (areTitles || areDetails(lines.map((line) => lineOf(line, 0)))) && !lines.some(mayHedge);
}

function mayBeName(name: string): boolean {
  return !has(spelt(name), ...signs, "thanks", "closing") && !/\p{L}{6}ly\b|\p{L}{4}(?:ing|ed)\b/u.test(name);
}

function endsInCourtesy(text: string): boolean {
  const clause =
    spelt(text)
      .split(/[,.!] ?/)
      .at(-1) ?? "";
  return (["thanks", "closing"] as const).some((field) => lengthAt(clause, field) === clause.length) && clause !== "";
}

/** What the phrases of the text mean, or null if it has any other word. `names` may stand among them. */
export function meaningsOf(text: string, names: string[] = []): Set<Meaning> | null {
  if (text.length > LONGEST) return null;
  const found = new Set<Meaning>();
  for (let at = after(gap, text, 0); at < text.length; at = after(gap, text, at)) {
    const lengths = meanings.map((field) => lengthAt(text, field, at));
    const polite = Math.max(...courtesies.map((field) => lengthAt(text, field, at)), politeWordsAt(text, at, names));
    const longest = Math.max(...lengths, polite);
    if (longest === 0) return null;
    const meaning = meanings[lengths.indexOf(longest)];
    // "Tak" is yes in Polish and thanks in Danish, so a phrase that is also a courtesy counts only as "okay".
    if (meaning) found.add(polite === longest ? "okay" : meaning);
    at += longest;
  }
  return found;
}

/** "Thanks for the quick work", or one of the names. */
function politeWordsAt(text: string, at: number, names: string[]): number {
  const [word = ""] = /^@?[\p{L}\p{N}_]+/u.exec(text.slice(at)) ?? [];
  const isName = names.includes(word.replace("@", "")) && !has(word, ...signs);
  return Math.max(after(thanksFor, text, at) - at, isName ? word.length : 0);
}

function after(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : at;
}
