// Tells a quote of our own mail from lines that the sender only set as a Markdown quote, which are its own words.

import { limits } from "../../../limits.ts";
import { MEMBER_LINE } from "../../../mail/frame.ts";
import { readCommands } from "../../../mail/read/commands/read-commands.ts";
import type { Command } from "../../../mail/read/reading.ts";
import type { Member } from "../../../tasks/member.ts";
import { withoutIssuedKeys } from "../../issued-keys.ts";
import type { Scene } from "../../scene.ts";
import { taskInSight } from "../../sight.ts";
import type { Prepared } from "../prepare.ts";
import type { Thread } from "./thread.ts";

const quotedLine = new RegExp(`^(?:${MEMBER_LINE})?> .*`, "gm");
const ellipsis = /\[?(?:\.{3}|…)\]?|\[snip\]/;
/** Each piece of a line is a search, so only this many are looked for. */
const MOST_PIECES = 4;

/** Puts back the quotes whose words are in no mail of ours to the sender, and nowhere on the task. */
export async function withOwnQuotes(
  scene: Scene,
  prepared: Prepared,
  thread: Thread,
  sender: Member,
): Promise<Prepared> {
  const { reading } = prepared;
  const earlier = reading.ifQuotesStay && (await earlierWords(scene, thread, sender));
  if (!reading.ifQuotesStay || earlier === null) return prepared;
  const { text: whole, quotes } = await withoutIssuedKeys(scene.tx, reading.ifQuotesStay);
  const own = new Set(quotes.filter((quote) => !isQuoteOf(earlier, quote)));
  if (own.size === 0) return prepared;

  const theirs = new Set(quotes.filter((quote) => !own.has(quote)));
  const text = whole
    .replace(/^(>.*(?:\n>.*)*)\n*/gm, (found, quote: string) => (theirs.has(quote) ? "" : found))
    .trim();
  return { ...prepared, reading: { ...reading, text, commands: withNotesFrom(text, reading.commands, [...own]) } };
}

/** Null if the mail answers one that we never saw, so that any quote may be of that. */
async function earlierWords(scene: Scene, thread: Thread, sender: Member): Promise<string | null> {
  const task = await taskInSight(scene, thread.task);
  if (!task && !thread.answered) return null;
  const answered = thread.known.slice(0, limits.mailsCompared).map(({ copy }) => copy);
  const sent = task ? await scene.tx.outbox.copies(sender.id, task.id, limits.mailsCompared) : [];
  const notes = task ? (await scene.tx.activity.of(task.id)).map(({ note }) => note).reverse() : [];
  const texts = [
    ...new Set([...answered, ...sent].flatMap((copy) => (copy ? [copy.subject, copy.text] : []))),
    ...(task ? [task.title, task.note, ...task.material.map(({ text }) => text)] : []),
    ...notes,
  ];
  // A result that is handed in again has the same warning in it, so words that were set as a quote before do not count.
  return wordsOf(texts.join("\n").slice(0, limits.sourceLength).replace(quotedLine, ""));
}

/**
 * Clients wrap a quote anew and senders shorten it, so each line, and each side of an ellipsis, is looked for alone.
 */
function isQuoteOf(earlier: string, quote: string): boolean {
  return quote
    .split("\n")
    .flatMap((row) => row.split(ellipsis, MOST_PIECES))
    .every((piece) => {
      const line = piece.replace(/^>+ ?/, "");
      // An earlier mail's note is stored without its command word.
      return [line, readCommands(line)[0]?.note].some(
        (words) => words !== undefined && earlier.includes(wordsOf(words)),
      );
    });
}

/** With a space on each side of each word. Chinese, Japanese and Thai wrap anywhere, so there a letter is a word. */
function wordsOf(text: string): string {
  const spaced = text.replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]/gu, " $& ");
  return ` ${spaced.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, " ");
}

/** A quote never changes which commands a mail gives. If it would, it only goes at the end of each note. */
function withNotesFrom(text: string, commands: Command[], quotes: string[]): Command[] {
  const again = commands.length > 0 ? readCommands(text) : [];
  const isSame =
    again.length === commands.length &&
    again.every(({ name, task }, at) => name === commands[at]?.name && task === commands[at]?.task);
  return commands.map((command, at) => ({
    ...command,
    note: isSame ? again[at]?.note : [command.note ?? [], quotes].flat().join("\n\n"),
  }));
}
