// What the `status:` line of a run report asks for. Mail and every other door read it here.

import type { Report } from "../report.ts";
import { reportStatuses } from "../report.ts";
import type { CommandName } from "../words/command-words.ts";
import { commandWords } from "../words/command-words.ts";
import { weigh } from "../words/hedges.ts";
import { anyOf, WORD_END } from "../words/patterns.ts";

/** The command that each of a report's own four statuses stands for. */
export const commandOfStatus = {
  done: "done",
  blocked: "blocked",
  abandoned: "decline",
  paused: "take",
} as const satisfies Record<Report["status"], CommandName>;

const reportable = ["done", "review", "blocked", "decline", "take"] as const satisfies CommandName[];
export type Reported = (typeof reportable)[number];

export type StatusLine = {
  /** Null if the rest of the line takes its first word back: "done once legal agrees", "done?". */
  command: Reported | null;
  /** Set only if the line opens with one of the four statuses and does not take it back. "Done, but…" gives `done`. */
  status?: Report["status"];
};

/** Only this many characters are read. They cover the first sentence, and bound the cost of a very long line. */
const LONGEST = 400;

// Models also write the words of the commands here, such as "completed" or "needs review".
const meanings = [
  ...reportStatuses.map((status) => ({ words: [status], command: commandOfStatus[status], status })),
  ...reportable.flatMap((command) =>
    commandWords
      .filter(({ name, needs }) => name === command && !needs)
      .map(({ words, states = [] }) => ({ words: [...words, ...states], command, status: undefined })),
  ),
].map(({ words, ...meaning }) => ({
  ...meaning,
  pattern: new RegExp(`^[^\\p{L}]{0,8}${anyOf(words)}${WORD_END}[*_\`]{0,3}`, "iu"),
}));

const STATUS = anyOf(reportStatuses);
const blankForm = new RegExp(`^\\P{L}{0,8}${STATUS}(?:(?:\\P{L}{1,8}or)?\\P{L}{1,8}${STATUS}){1,3}\\P{L}*$`, "iu");
const otherStatus = new RegExp(`\\b${anyOf(reportStatuses.filter((status) => status !== "done"))}\\b`, "i");
const punctuationNext = /^(?:\s*$|\s?[^\p{L}\p{N}\s-]|\s-\s)/u;
const contrastNext = /^\s(?:but|except)\s/i;

/** `value` is what follows "status:". Null if it names no status, as in "starting soon" or the blank form. */
export function readReportStatus(value: string): StatusLine | null {
  const line = value.slice(0, LONGEST).replace(/\s+/g, " ");
  const [opening] = meanings
    .flatMap((meaning) => meaning.pattern.exec(line)?.map(({ length }) => ({ length, ...meaning })) ?? [])
    .sort((one, other) => other.length - one.length);
  if (!opening || blankForm.test(line)) return null;

  const rest = line.slice(opening.length);
  const runsOn = !punctuationNext.test(rest) && !(opening.command === "done" && contrastNext.test(rest));
  const weighed = rest.includes("|") ? null : weigh(opening.command, rest, runsOn);
  // With no punctuation after it, the word may just open a sentence ("done with the intro") and name no status. But a
  // condition ("done once legal agrees") is still reported, as a null command.
  if (runsOn) return weighed === opening.command ? null : { command: null };
  if (!weighed) return { command: null };
  // "Done, blocked on the deploy" says two things, so someone must look.
  return { command: weighed === "done" && otherStatus.test(rest) ? "review" : weighed, status: opening.status };
}
