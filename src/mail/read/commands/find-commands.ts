// Finds the commands among the lines of a mail's new text.

import { TASK_ID } from "../../../tasks/task-id.ts";
import { standsAlone } from "../../../tasks/words/command-words.ts";
import { wordFrom } from "../../../tasks/words/patterns.ts";
import { type TaskId, takeTaskId } from "./arguments.ts";
import { atEnd } from "./courtesies.ts";
import type { Line } from "./lines.ts";
import type { Opening } from "./opening.ts";
import { type Phrase, readPhrase, takeStatusLabel, WRAP_WIDTH } from "./read-phrase.ts";
import { readRunReport } from "./run-report.ts";
import { HEAD_LENGTH, Scanner, token } from "./scanner.ts";

/** A command and the lines, `first` to `last`, that its `note` stands in for. */
export type Found = Pick<Phrase, "commands" | "note"> & { first: number; last: number; opening?: Opening };

const worthReading = new RegExp(`${TASK_ID}|status|hand-?off`, "i");
const namesTask = new RegExp(TASK_ID, "i");
const taskLabel = token("task(?:\\sid)?[*_]{0,2}\\s?[:：]");
const headingEnd = token("[*_`]{0,3}\\s?(?:$|[:(—–]|-\\s)|(?<=\\])");
const sectionEnd = /:[*_\s]*$/;
const heading = /^\s{0,3}(?:#{1,6} [^:.!]{1,20}|\*\*[^*:.!]{1,20}\*\*\s*)$/;
const partCount = /[:：][*_\s]{0,4}(\d{1,6})(?: of | out of |\/)(?!\1\b)\d/;
const unfinishedSection = token(
  `(?:still )?${wordFrom(`in progress, pending, remaining, outstanding, open, left, left to do, what's left, to do, todo,
  working on, waiting on, waiting for, not done, not yet done, not started, not yet started, blocked`)}[*_]{0,2}(?::(?![*_\\s]{0,4}(?:none|nothing)\\b)|\\s*$)`,
);
const unfinishedState = token(
  wordFrom("not started, not yet started, not done, to do, todo, pending, waiting, queued"),
);
const retraction =
  /(?:^|[,.!—–…] ?)(?:actually,? )?(?:no,? wait|wait,? no|scratch that|strike that|i take that back)(?:[,.!:—–…]| -|$)/i;
const recordHeading = token(
  "(?:order|invoice|ticket|payment|refund|shipment|tracking|transaction|build|pull request|pr)" +
    "(?: (?:id|no\\.?|number))?[*_]{0,2}[ :#*_]{1,6}[a-z-]{0,8}\\d[\\w-]{0,40}[*_:\\s]*$",
);

/** The status of a record that the sender looked up, such as an order, is within this many lines of its heading. */
const RECORD_LINES = 6;

/** A command opens the text, or is a `Status:` line, or opens a line and names its task. */
export function findCommands(lines: Line[], openings: Opening[]): Found[] {
  const opener = readOpening(lines, openings);
  const found: Found[] = opener ? [opener, ...moreQueries(lines, opener)] : [];
  let inReport = false;
  const listsItems = hasStatusForEachItem(lines);
  for (let index = (found.at(-1)?.last ?? -1) + 1; index < lines.length; index++) {
    const line = lines[index];
    if (line?.kind !== "prose" || !worthReading.test(line.text.slice(0, HEAD_LENGTH))) continue;

    const report = readRunReport(lines, index);
    if (report) {
      inReport = true;
      if (report.command) found.push({ commands: [report.command], note: line.text, first: index, last: index });
      continue;
    }
    const start = new Scanner(line.text).skipListMark().at;
    const status = readStatusLine(lines, index, start, found.at(-1));
    const mayBeOfAnItem = status && !status.commands[0]?.task && index > (openings.at(-1)?.index ?? 0);
    if (mayBeOfAnItem && (listsItems || isInRecord(lines, index))) continue;
    const next = status ?? readTaskLine(lines, index, start, found.at(-1));
    // A report's sections tell of other work ("## Next", "review T-43"). Only a line with a key is meant for us.
    if (!next || (inReport && !next.commands[0]?.key)) continue;
    found.push(next);
    index = next.last;
  }
  return opener && found.slice(1).some(({ commands }) => !commands[0]?.task) && headsChangeList(lines, opener)
    ? found.slice(1)
    : found;
}

function readOpening(lines: Line[], openings: Opening[]): Found | null {
  for (const [position, opening] of openings.entries()) {
    const { index, at } = opening;
    if (lines[index]?.kind !== "prose") break;
    const phrase = phraseAt(lines, index, at);
    if (phrase && (headsProgressList(lines, index, phrase) || isTakenBack(lines, index))) return null;
    if (phrase) return { first: index, last: index, opening, ...phrase };
    // Only a status line that follows a courtesy on the same line is read here. `findCommands` finds the others.
    const status = index === openings[position - 1]?.index && readStatusLine(lines, index, at);
    if (status) return { ...status, opening };
  }
  return null;
}

/** A mail that opens with a query may ask others on the lines below it. */
function moreQueries(lines: Line[], opener: Found): Found[] {
  const found: Found[] = [];
  if (!asks(opener)) return found;
  for (let index = neighbour(lines, opener.last, 1); ; index = neighbour(lines, index, 1)) {
    const phrase = phraseAt(lines, index, 0);
    if (!phrase || !asks(phrase)) return found;
    found.push({ first: index, last: index, ...phrase });
  }
}

function asks({ commands }: Pick<Phrase, "commands">): boolean {
  return commands.some(({ name }) => standsAlone(name));
}

/** "Completed:" above one list and "Pending:" above another is news of progress. */
function headsProgressList(lines: Line[], index: number, phrase: Phrase): boolean {
  const [command] = phrase.commands;
  const { text } = new Scanner(lines[index]?.text ?? "");
  if (command?.name !== "done" || command.task || ![sectionEnd, heading, partCount].some((shape) => shape.test(text)))
    return false;
  return lines.some((line) => {
    const scanner = new Scanner(line.text).skipListMark();
    scanner.skipDecoration();
    return line.kind === "prose" && scanner.take(unfinishedSection);
  });
}

/** When a result follows further down, "Changes:" only heads a list of what the doer changed, and is no command. */
function headsChangeList(lines: Line[], { commands: [command], first }: Found): boolean {
  return command?.name === "changes" && !command.task && sectionEnd.test(new Scanner(lines[first]?.text ?? "").text);
}

/** "Cancel, no wait, keep it", or "Scratch that" in the next paragraph. */
function isTakenBack(lines: Line[], index: number): boolean {
  return [lines[index], lines[neighbour(lines, index, 1)]].some(
    (line) => line?.kind === "prose" && retraction.test(line.text.slice(0, HEAD_LENGTH)),
  );
}

/** "Status: Done" below one item and "Status: Not started" below the next: neither is the task's. */
function hasStatusForEachItem(lines: Line[]): boolean {
  return lines.some(({ kind, text }, index) => {
    if (kind !== "prose" || !worthReading.test(text.slice(0, HEAD_LENGTH))) return false;
    const scanner = new Scanner(text).skipListMark();
    const label = takeStatusLabel(scanner);
    scanner.skipDecoration();
    if (!label || label.task || !scanner.sees(unfinishedState)) return false;
    return !readTaskHeading(lines[neighbour(lines, index, -1)]) && !isInRecord(lines, index);
  });
}

/** Whether this status line belongs to an order or a ticket that the sender looked up, and so not to the task. */
function isInRecord(lines: Line[], index: number): boolean {
  for (let above = index - 1; above >= index - RECORD_LINES && lines[above]?.kind === "prose"; above--) {
    if (new Scanner(lines[above]?.text ?? "").skipListMark().take(recordHeading)) return true;
  }
  return false;
}

function readStatusLine(lines: Line[], index: number, start: number, previous?: Found): Found | null {
  const scanner = new Scanner(lines[index]?.text ?? "");
  scanner.at = start;
  const named = takeStatusLabel(scanner);
  if (!named) return null;

  const onSameLine = phraseAt(lines, index, scanner.at);
  const last = onSameLine || !atEnd(scanner) ? index : neighbour(lines, index, 1);
  const phrase = last === index ? onSameLine : phraseAt(lines, last, 0);
  if (!phrase || asks(phrase)) return null;

  const above = neighbour(lines, index, -1);
  const heading = named.task || phrase.commands[0]?.task ? null : readTaskHeading(lines[above]);
  const commands = phrase.commands.map((command) => ({ ...command, ...(command.task ? {} : (heading ?? named)) }));
  if (!heading || above <= (previous?.last ?? -1)) return { commands, note: phrase.note, first: index, last };
  return { commands, note: `${lines[above]?.text}\n${phrase.note}`.trim(), first: above, last };
}

/** "Task: T-42" or "### T-42: Flights" says which task the status below it is for. */
function readTaskHeading(line: Line | undefined): TaskId | null {
  if (line?.kind !== "prose") return null;
  const scanner = new Scanner(line.text).skipListMark();
  scanner.take(taskLabel);
  const id = takeTaskId(scanner);
  return id && scanner.sees(headingEnd) ? id : null;
}

function readTaskLine(lines: Line[], index: number, start: number, previous?: Found): Found | null {
  const phrase = phraseAt(lines, index, start);
  if (!phrase?.commands[0]?.task) return null;
  const above = lines[index - 1]?.text ?? "";
  const midSentence =
    previous?.last !== index - 1 && above.length >= WRAP_WIDTH && /\p{L}/u.test(above.trimEnd().slice(-1));
  if (midSentence && !phrase.exact && lines[index]?.text.slice(0, start).trim() === "") return null;
  return { first: index, last: index, ...phrase };
}

function phraseAt(lines: Line[], index: number, start: number): Phrase | null {
  const [line, next] = [lines[index], lines[index + 1]];
  if (line?.kind !== "prose") return null;
  const wrapped = next?.kind === "prose" && !namesTask.test(next.text.slice(0, WRAP_WIDTH)) ? next.text : "";
  return readPhrase(line.text, start, wrapped);
}

/** The line above or below, past one blank line. */
function neighbour(lines: Line[], index: number, step: 1 | -1): number {
  return lines[index + step]?.kind === "blank" ? index + 2 * step : index + step;
}
