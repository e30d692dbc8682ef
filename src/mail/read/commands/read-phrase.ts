// Reads one command from one line: its word, its arguments and the start of its note.

import { type CommandWords, commandWords, standsAlone } from "../../../tasks/words/command-words.ts";
import { weigh } from "../../../tasks/words/hedges.ts";
import { anyOf, EMOJI, SPACE, WORD_END } from "../../../tasks/words/patterns.ts";
import type { Command } from "../reading.ts";
import { type TaskId, takeArguments, takeTaskId } from "./arguments.ts";
import { atEnd, isCloser } from "./courtesies.ts";
import { HEAD_LENGTH, Scanner, token } from "./scanner.ts";

/** A command as one line words it. */
export type Phrase = {
  /** One for each task that the line names, without notes. */
  commands: Command[];
  /** The part of the line that belongs in the note. */
  note: string;
  /** It has a key, or its id is followed by a colon or by nothing, so it cannot be the middle of a wrapped sentence. */
  exact: boolean;
};

/** A line at least this long that stops in mid-sentence was probably wrapped by the sender's client. */
export const WRAP_WIDTH = 60;

const subjects = [
  "is",
  "has been",
  "this is",
  "it's",
  "it is",
  "that's",
  "task is",
  "the task is",
  "this task is",
  "the task has been",
  "i'm",
  "i am",
];

const patterns = commandWords.map((row) => {
  const words = [...row.words, ...(row.states ?? [])];
  const stated = row.states ? `${anyOf(subjects)}\\s(?:now\\s)?[*_]{0,2}${anyOf(row.states)}|` : "";
  const initials = new Set([...words, ...(row.states ? subjects : [])].map((word) => word.charAt(0).toUpperCase()));
  return { row, initials, pattern: token(`(?:${stated}${anyOf(words)})${WORD_END}`) };
});

const afterFirstId = token("(?:[:：—–→-]|->)(?!>)");
const statusLabel = token(
  "(?:(?:task|current|final)\\s)?status(?:\\supdate)?(?:\\s(?:of|for|on)(?=\\s))?(?![\\p{L}\\p{N}])",
);
const colon = token("[:：]");
// A full stop or hyphen inside a word ends nothing: "done.txt", "Done-ish".
const wordEnd = new RegExp(
  `[${SPACE}*_\`]*(?:$|[,;:!?…—–(，。：；！？、（${EMOJI}]|\\.(?![\\p{Ll}\\p{N}]|\\p{Lu}{2})|-(?![\\p{L}\\p{N}])|(?<=\\s)-|https?://)`,
  "uy",
);
const thanksAtEnd = token(`\\s(?:thanks|thank you|thx|please|pls)(?:,? (?:thanks|thank you|thx))?[.!\\s${EMOJI}]*$`);
const space = token("[*_`]{0,3}\\s");
const topicEnd = token("[*_`]{0,3}\\s?[:：](?!\\d|//)");
// What stands between a command and its note. It leaves the note's own marks: "Done: .env is fixed", "Done: -5", "Done:
// ❌ two tests fail".
const separator = token(
  `[*_\`]*(?:\\s?[${EMOJI}]+)?(?:\\s{0,3}(?:[:;]-?\\)|[,;:.!…—–，。：；！、]+|-+(?!\\S))[*_\`]*)?(?:[${SPACE}${EMOJI}]+$)?`,
);
const contrastNext = token("[*_`]{0,3}\\s(?:but|except)\\s");
const colonOrNothing = token("[*_`]{0,3}\\s?(?:[:：]|$)");

/** Reads the command that stands at `start` in the line. `wrapped` is the next line, which may finish its sentence. */
export function readPhrase(line: string, start: number, wrapped: string): Phrase | null {
  const scanner = new Scanner(line);
  scanner.at = start;
  let emoji = scanner.skipDecoration();
  const named = takeTaskId(scanner);
  const afterId = scanner.at;
  if (named) {
    scanner.take(afterFirstId);
    takeStatusLabel(scanner);
    emoji += scanner.skipDecoration();
  }

  const byEmoji = commandWords.find((row) => row.emoji?.some((mark) => emoji.includes(mark)));
  const byWord = takeWord(scanner);
  if (byWord?.name === "done" && byEmoji?.name === "blocked") return null;
  const row = byWord ?? byEmoji;
  if (!row) return null;
  // An emoji before other words is only a bullet, as in "✅ Venue booked", unless an id and a colon come between.
  if (!byWord && !atEnd(scanner)) {
    scanner.at = afterId;
    if (!named || !scanner.sees(colonOrNothing)) return null;
  }

  const found = takeArguments(scanner, row, named);
  if (!found) return null;
  const { ids, ...rest } = found;
  const runsOn = row.needs === "sentence" || !(scanner.sees(wordEnd) || scanner.sees(thanksAtEnd));
  if (!endsWell(scanner, row, runsOn, !named && ids.length > 0)) return null;
  const name = standsAlone(row.name) ? row.name : weigh(row.name, withWrapped(scanner, wrapped), runsOn);
  if (!name) return null;

  const exact = ids.some((id) => id.key) || scanner.sees(colonOrNothing) !== null;
  // If the command's word is part of a longer sentence, or a hedge changed its sense, the note keeps the whole line.
  const whole = runsOn || name !== row.name;
  const setOff = /[:：—–-]/.test(scanner.skip(separator));
  const note = whole ? line.slice(start).trim() : withoutStrayEmphasis(line.slice(scanner.at).trim());
  return {
    commands: (ids.length > 0 ? ids : [{}]).map((id) => ({ name, ...id, ...rest })),
    // In "Done, thanks!" the thanks are no note. What follows a colon or a dash was meant as one, however short.
    note: setOff || !isCloser(note) ? note : "",
    exact,
  };
}

/** Moves past `Status:`, `**Status**:` or `Status of T-42:`, or past such a heading alone on its line. */
export function takeStatusLabel(scanner: Scanner): TaskId | null {
  const start = scanner.at;
  scanner.skipDecoration();
  if (scanner.take(statusLabel)) {
    const id = takeTaskId(scanner) ?? {};
    if (scanner.take(colon) || atEnd(scanner)) return id;
  }
  scanner.at = start;
  return null;
}

function takeWord(scanner: Scanner): CommandWords | undefined {
  let longest: { row?: CommandWords; length: number } = { length: 0 };
  // Lower case and then upper case folds as the patterns do: they take "ſ" for an s, and the Kelvin sign for a k.
  const initial = scanner.text.charAt(scanner.at).toLowerCase().toUpperCase();
  for (const { row, initials, pattern } of patterns) {
    if (!initials.has(initial)) continue;
    const length = scanner.sees(pattern)?.[0].length ?? 0;
    if (length > longest.length) longest = { row, length };
  }
  scanner.at += longest.length;
  return longest.row;
}

function endsWell(scanner: Scanner, row: CommandWords, runsOn: boolean, endedById: boolean): boolean {
  if (row.name === "remember") return scanner.sees(topicEnd) !== null;
  if (standsAlone(row.name)) return atEnd(scanner);
  if (row.name === "done" && scanner.sees(contrastNext)) return true;
  if (row.needs === "sentence") return scanner.sees(wordEnd) !== null || scanner.sees(space) !== null;
  return !runsOn || (endedById && scanner.sees(space) !== null);
}

/** The rest of the line, with the next when that goes on with the same sentence. */
function withWrapped(scanner: Scanner, wrapped: string): string {
  const next = wrapped.slice(0, HEAD_LENGTH);
  const goesOn =
    scanner.text.length >= WRAP_WIDTH ? /^\p{Ll}/u.test(next) : /^(?:but|except|if|only if|unless)\s/.test(next);
  return goesOn || scanner.rest.trimEnd().endsWith(",") ? `${scanner.rest} ${next}` : scanner.rest;
}

/** In "**Done: sent it**" the opening mark goes with the command, so the note's lone closing mark is dropped. */
function withoutStrayEmphasis(note: string): string {
  const mark = ["**", "`"].find((candidate) => note.endsWith(candidate));
  return mark && note.indexOf(mark) === note.length - mark.length ? note.slice(0, -mark.length) : note;
}
