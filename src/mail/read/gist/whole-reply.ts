// Reads a reply that is made of the tables' phrases alone. One other word may be a condition, so it makes all unclear.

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

/** Nobody's yes is longer, signature included. */
const LONGEST = 400;

// Other emoji can turn the sense round ("yes 🙄"), and so can a trailing-off "yes...".
const gap = /(?:[\s,;:!¡*_`"“”~—–。、，！،।-]|\.(?!\.)|[👍👌🙏🙂😊😀😃😁🎉🙌👏❤✅]\p{Emoji_Modifier}?|(?<=:-?)\))*/uy;
const thanksFor = /(?:many )?(?:thanks|thank you|cheers)(?: so much| very much| again)? for [^.,;:!?\n]{1,60}/y;

const NAME = "\\p{Lu}[\\p{L}\\p{M}'’-]{0,30}\\.?";
const nameLine = new RegExp(`^(?:[-—–~/] ?)?(?:${NAME}(?: ${NAME}){0,2}|\\p{Lo}{2,4})$`, "u");
const nameAtEnd = new RegExp(`,? (${NAME})!?$`, "u");
const greeted = new RegExp(`^([^,\\n]{0,20}?) ?(${NAME}(?: ${NAME})?)[,:!]?$`, "u");

/** The reply less the names in its greeting and sign-off, as `spelt` gives it. */
export function withoutNames(text: string): string {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const isName = (name: string): boolean => !has(spelt(name), ...signs, "thanks", "closing");
  if (lines.length > 1 && nameLine.test(lines.at(-1) ?? "") && isName(lines.at(-1) ?? "")) lines.pop();

  const last = lines.at(-1) ?? "";
  const thanked = nameAtEnd.exec(last);
  const before = last.slice(0, thanked?.index);
  if (thanked?.[1] && isName(thanked[1]) && endsInCourtesy(spelt(before))) lines[lines.length - 1] = before;

  const [first = "", rest = ""] = (lines[0] ?? "").split(/(?<=,) (.*)/s);
  const [, hello = "", name = ""] = greeted.exec(first) ?? [];
  const greets = hello ? lengthAt(spelt(hello), "hello") === hello.length : !rest && first.endsWith(",");
  if (name && greets && isName(name.replace(/^(?:Hi|Hello|Hey|Dear) /, ""))) lines[0] = rest;
  return spelt(lines.join("\n")).trim();
}

function endsInCourtesy(text: string): boolean {
  const clause = text.split(/[,.!\n] ?/).at(-1) ?? "";
  return (["thanks", "closing"] as const).some((field) => lengthAt(clause, field) === clause.length) && clause !== "";
}

/** What the phrases of the text mean, or null if it has any other word. `names` are the members'. */
export function meaningsOf(text: string, names: string[] = []): Set<Meaning> | null {
  if (text.length > LONGEST) return null;
  const found = new Set<Meaning>();
  for (let at = after(gap, text, 0); at < text.length; at = after(gap, text, at)) {
    const lengths = meanings.map((field) => lengthAt(text, field, at));
    const polite = Math.max(...courtesies.map((field) => lengthAt(text, field, at)), politeWordsAt(text, at, names));
    const longest = Math.max(...lengths, polite);
    if (longest === 0) return null;
    const meaning = meanings[lengths.indexOf(longest)];
    // "Tak" is a yes in Polish and thanks in Danish, so by itself it is neither.
    if (meaning) found.add(polite === longest ? "okay" : meaning);
    at += longest;
  }
  return found;
}

/** "Thanks for the quick work", or a member's name. */
function politeWordsAt(text: string, at: number, names: string[]): number {
  const thanks = text.slice(at, after(thanksFor, text, at));
  if (thanks && !has(thanks, "but", "condition", "fault") && !/\bnothing\b/.test(thanks)) return thanks.length;
  const [word = ""] = /^@?[\p{L}\p{N}_]+/u.exec(text.slice(at)) ?? [];
  return names.includes(word.replace("@", "")) && !has(word, ...signs) ? word.length : 0;
}

function after(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : at;
}
