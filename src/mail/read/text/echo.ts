// Removes echoes: copies of our own mail that agents send back with no quote marks. Templates can be overridden, so an
// echo is known by the marks in `mail/frame.ts`.

import { KEY_SOURCE } from "../../../tasks/keys.ts";
import { TASK_ID } from "../../../tasks/task-id.ts";
import { CLOSING, MATERIAL_LINE, MEMBER_LINE, OPENING } from "../../frame.ts";
import { isGenericPlaceholder } from "../commands/placeholders.ts";
import { readCommands } from "../commands/read-commands.ts";
import { fenced, type Line, lineOf, toText } from "./lines.ts";

/** Allows for Markdown's backslash before a bracket. */
const literal = (mark: string): string => mark.trim().replace(/[[\]]/g, "\\\\?\\$&");
const NAME = OPENING.slice(0, -1);
const DECORATION = "[*_`#\"' ]{0,8}";
const KEYED_ID = `${TASK_ID}\\.${KEY_SOURCE}`;
const PLACEHOLDER = "[*_`\\\\]{0,3}(?:<|&lt;)(?!https?:)";

const opening = new RegExp(`^${DECORATION}(?:(?:body|message|content|text): ?)?${literal(OPENING)}`, "i");
// Members' text has its keys removed, so a note cannot forge this, even when a re-wrap takes its marks away.
const closing = new RegExp(`${literal(CLOSING)} ?${KEY_SOURCE}\\\\?\\][*_\`"']{0,3}`, "i");
const keylessClosing = new RegExp(`^${DECORATION}${literal(CLOSING)} `, "i");
const replyLine = new RegExp(
  `^(?:[-*•] )?${DECORATION}\\p{L}[\\p{L}\\d@ _-]{0,60} ${KEYED_ID}[*_\`]{0,3}: ?(.*)`,
  "iu",
);
const keyedId = new RegExp(KEYED_ID, "i");
const placeholder = new RegExp(`^${PLACEHOLDER}`);
const offer = new RegExp(`${KEYED_ID}[*_\`]{0,3}: ?${PLACEHOLDER}`, "i");

/** `end` is the index after the echo. `own` are the sender's words that were found up to there. */
type Extent = { end: number; closed: boolean; own: Line[] };

export function opensEcho(line: Line | undefined): boolean {
  return opening.test(line?.bare ?? "");
}

/** The lines without any echo of our mail. A reply line that the sender filled in inside the echo is kept. */
export function withoutEchoes(given: Line[]): Line[] {
  if (!given.some((line) => line.text.includes(NAME))) return given;
  const lines = given.flatMap(splitAtOpening);
  const kept: Line[] = [];
  for (let index = 0; index < lines.length; ) {
    const start = findStart(lines, index);
    for (const line of lines.slice(index, start)) if (!line.bare.startsWith(MEMBER_LINE)) kept.push(line);
    if (start === lines.length) break;
    const { end, own } = echoFrom(lines, start);
    for (const line of own) kept.push(line);
    index = end;
  }
  return withoutEmptyFences(kept);
}

/** An echo ends with its closing line. One that was cut off ends with the text, or where the next one opens. */
export function echoFrom(lines: Line[], start: number): Extent {
  // An echo's code fences are kept, since losing one of a pair would turn the words after it into code.
  const ownUpTo = (end: number): Line[] => {
    const echo = lines.slice(start, end);
    const answered = answeredInBrackets(echo);
    return echo.filter((line) => line === answered || isFilledIn(line) || isFence(line));
  };
  let end = start;
  let keyless = -1;
  for (; end < lines.length && (end === start || !opensEcho(lines[end])); end++) {
    const closed = closingAt(lines, end);
    if (closed) {
      const isLoneReference = end === start && !opensEcho(lines[end]) && !isCardLine(lines[end] as Line);
      const words = [isLoneReference ? closed.before : "", closed.after].filter(
        (text) => /[\p{L}\p{N}]/u.test(text) && !text.includes(NAME),
      );
      const code = lines[end]?.code ?? false;
      return {
        end: closed.end,
        closed: true,
        own: [...ownUpTo(end), ...words.map((text) => ({ ...lineOf(text, 0), code }))],
      };
    }
    if (lines[end]?.depth === 0 && keylessClosing.test(lines[end]?.bare ?? "")) keyless = end;
  }
  if (keyless >= 0 && end === lines.length) return { end: keyless + 1, closed: true, own: ownUpTo(keyless) };
  // With no closing line, the template's sentences cannot be told from the sender's, so a partial card is all dropped.
  if (end < lines.length || lines.slice(start, end).some(isCardLine)) return { end, closed: false, own: ownUpTo(end) };
  return { end, closed: false, own: belowOpening(lines.slice(start, end)) };
}

/**
 * What follows a lone opening line is either the sender's answer or the text of our HTML part, in which members' words
 * have no marks. So unless it opens with a command, it is fenced: kept, but never obeyed.
 */
function belowOpening([first, ...below]: Line[]): Line[] {
  const wraps = !/[.!?:]$/.test(first?.bare ?? "") && !below[0]?.code;
  const rest = below.slice(wraps ? 1 : 0);
  const words = rest.find((line) => line.bare);
  if (!words || rest.some(isFence) || readCommands(words.bare).length > 0) return rest;
  // Our plain part goes on with a field, such as "Task: Cut the film", so text that opens with one is dropped.
  return /^\p{Lu}[\p{L} ]{0,30}:(?: |$)/u.test(words.bare) ? [] : [fenced(toText(rest), 0)];
}

function findStart(lines: Line[], from: number): number {
  let firstOffer = -1;
  for (let index = from; index < lines.length; index++) {
    const line = lines[index] as Line;
    if (opensEcho(line)) return index;
    if (firstOffer < 0 && offer.test(line.bare)) firstOffer = index;
    // A closing line with no opening: the echo's top was cut off, so it starts at the first line that is surely ours.
    if (closingAt(lines, index) || keylessClosing.test(line.bare)) return firstOffer < 0 ? index : firstOffer;
  }
  return lines.length;
}

/** The closing mark, which a re-wrap may have spread over three lines, and the words on either side of it. */
function closingAt(lines: Line[], index: number): { end: number; before: string; after: string } | null {
  const line = lines[index] as Line;
  if (line.depth > 0 || !line.text.includes(NAME)) return null;
  let text = "";
  for (const [count, next] of lines.slice(index, index + 3).entries()) {
    text = `${text} ${next.text.trim()}`;
    const match = closing.exec(text);
    if (!match) continue;
    if (match.index > line.text.length) return null;
    return {
      end: index + count + 1,
      before: text.slice(0, match.index).trim(),
      after: text.slice(match.index + match[0].length).trim(),
    };
  }
  return null;
}

/** Text pasted into HTML loses its line breaks, and the echo then opens in the middle of the sender's line. */
function splitAtOpening(line: Line): Line[] {
  const at = line.text.indexOf(OPENING);
  if (at <= 0 || opensEcho(line) || isCardLine(lineOf(line.text.slice(0, at), 0)) || !closing.test(line.text.slice(at)))
    return [line];
  return [line.text.slice(0, at), line.text.slice(at)].map((text) => ({ ...lineOf(text, 0), code: line.code }));
}

function isCardLine({ bare }: Line): boolean {
  return bare.includes(MEMBER_LINE) || bare.startsWith(MATERIAL_LINE) || offer.test(bare);
}

function isFilledIn(line: Line): boolean {
  const words = replyLine.exec(line.bare)?.[1];
  if (!words || placeholder.test(words) || !/[\p{L}\p{N}]/u.test(words)) return false;
  // A second id or a mark of ours means that a re-wrap ran the card's lines together, and nothing was filled in.
  return !keyedId.test(words) && !words.includes(NAME);
}

/**
 * The reply line whose answer was typed inside its brackets, known because all the others have generic placeholders.
 */
function answeredInBrackets(echo: Line[]): Line | undefined {
  const offers = echo.flatMap((line) => {
    const words = replyLine.exec(line.bare)?.[1] ?? "";
    return /^<[^<>]+>$/.test(words) ? [{ line, isPlain: isGenericPlaceholder(words) }] : [];
  });
  const others = offers.filter(({ isPlain }) => !isPlain);
  return others.length === 1 && offers.length > 1 ? others[0]?.line : undefined;
}

function isFence(line: Line): boolean {
  return line.code && /^(?:```|~~~)/.test(line.bare);
}

function withoutEmptyFences(lines: Line[]): Line[] {
  const kept: Line[] = [];
  let opener: Line | undefined;
  for (const line of lines) {
    if (isFence(line) && opener && kept.at(-1) === opener) kept.pop();
    else kept.push(line);
    if (isFence(line)) opener = opener ? undefined : line;
  }
  return kept;
}
