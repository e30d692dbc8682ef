// A card's reply line has the task's id and a key, so it is meant for us even where a model puts it alone in a code
// fence or at the end of a paragraph. This file moves it to a plain line of its own.

import { KEY_SOURCE } from "../../../tasks/keys.ts";
import { TASK_ID } from "../../../tasks/task-id.ts";
import { commandWords } from "../../../tasks/words/command-words.ts";
import { anyOf } from "../../../tasks/words/patterns.ts";
import { HEAD_LENGTH, NAME } from "./scanner.ts";

const WORD = anyOf(commandWords.flatMap((row) => [...row.words, ...(row.states ?? [])]));
const OWN_LINE = `[*_\`]{0,3}${WORD}(?: (?:to|by) ${NAME})?[*_]{0,2} ${TASK_ID}\\.${KEY_SOURCE}(?=[*_\`]{0,3}\\s?(?:[:：—–-]|\\.?\\s*$))`;

const hasKey = new RegExp(`\\d\\.${KEY_SOURCE}`, "i");
const opensLine = new RegExp(`^\\s*${OWN_LINE}`, "iu");
const afterSentence = new RegExp(`(?<=[.!:] )${OWN_LINE}|(?<= )(?=\\*\\*[^*]{1,2000}\\*\\*\\.?\\s*$)${OWN_LINE}`, "iu");
const fence = /^\s*(?:`{3,}|~{3,})[\w-]{0,20}\s*$/;
const oneLineFence = /^\s*```([^`]+)```\s*$/;
const quote = /^\s*[>»|]/;
/** Words before a reply line which show that the writer only describes it, as in "I would send:". */
const onlyShown =
  /(?:\b(?:will|would|could|can|should|once|when|if|after|until|not|never|example|e\.g|such as|like|says?|said|asked|format)\b|['’](?:ll|d)\b|n['’]t\b)[^.!?]*[.:]?\s*$/i;

const willSend =
  /\b(?:line|this|that)\b.*(?:will|would|['’]ll) (?:send|use|reply|answer)|(?:will|would|['’]ll) (?:send|use|reply with|answer with) (?:the line|this|the following)/i;

export function withOwnLinesFreed(lines: string[]): string[] {
  if (!lines.some((line) => hasKey.test(line))) return lines;
  const freed: string[] = [];
  let inFence = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const alone = inFence ? null : aloneInFence(lines, at);
    if (alone && !isOnlyShown(wordsBeside(lines, at, -1), wordsBeside(lines, at + alone.lineCount - 1, 1))) {
      freed.push(alone.line);
      at += alone.lineCount - 1;
      continue;
    }
    if (fence.test(line)) inFence = !inFence;
    freed.push(...(inFence || quote.test(line) ? [line] : splitBeforeOwnLine(line)));
  }
  return freed;
}

function aloneInFence(lines: string[], at: number): { line: string; lineCount: number } | null {
  const [first = "", second = "", third = ""] = lines.slice(at, at + 3);
  const inline = oneLineFence.exec(first)?.[1];
  if (inline) return opensLine.test(inline) ? { line: inline, lineCount: 1 } : null;
  return fence.test(first) && opensLine.test(second) && fence.test(third) ? { line: second, lineCount: 3 } : null;
}

/** The nearest line of words above or below, past one blank line. */
function wordsBeside(lines: string[], at: number, step: 1 | -1): string {
  return lines[at + step]?.trim() || lines[at + 2 * step]?.trim() || "";
}

function isOnlyShown(before: string, after: string): boolean {
  const lead = before
    .trimEnd()
    .slice(-HEAD_LENGTH)
    .replace(/\b(?:so|and) i['’]ll use:$/i, ".");
  const sentence = lead.split(/(?<=[.!?]) /).at(-1) ?? "";
  const isFinished = /(?<!e\.g)[.!]$/.test(lead);
  return (
    lead.endsWith("?") ||
    (isFinished ? willSend.test(sentence) : onlyShown.test(lead)) ||
    willSend.test(after.slice(0, HEAD_LENGTH).split(/[.!?]/)[0] ?? "")
  );
}

function splitBeforeOwnLine(line: string): string[] {
  const start = hasKey.test(line) && !opensLine.test(line) ? afterSentence.exec(line)?.index : undefined;
  const before = line.slice(0, start);
  // A list's number or a "Status:" label is part of the reply line, so split only after real prose.
  if (
    start === undefined ||
    !/\p{L}{2}.* \p{L}|\p{L}[.!] $/u.test(before.slice(-HEAD_LENGTH)) ||
    isOnlyShown(before, "")
  )
    return [line];
  return [before.trimEnd(), line.slice(start)];
}
