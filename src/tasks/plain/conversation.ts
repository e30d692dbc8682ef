// What a card carries of all that has been said on a task, so that a reader with no memory can go on from it alone.

import { type Entry, moveTypes } from "../activity.ts";
import { limits } from "../limits.ts";
import { is, type Member, takesWorkFrom } from "../member.ts";
import type { Task } from "../task.ts";
import { cut } from "../text.ts";
import { wordsHeldBack } from "./pass-turn.ts";

/** `shortened` says that a line was cut, and `leftOut` counts those that found no room. */
export type Conversation = { lines: Entry[]; shortened: boolean; leftOut: number };

/** The notes that went along with this line, if it passed a member's turn. */
export function wordsOfPass(activity: Entry[], line: Entry | undefined): Entry[] {
  if (!line?.turnOf) return [];
  const earlier = activity.filter(({ seq }) => seq < line.seq);
  return wordsHeldBack(earlier, line.turnOf, earlier.findLast(({ type }) => moveTypes.includes(type))?.seq ?? 0);
}

/** The notes that were held back for a pass which never came, since this line ended the task first. */
export function wordsOvertaken(activity: Entry[], end: Entry): Entry[] {
  const earlier = activity.filter(({ seq }) => seq < end.seq);
  const lastCard = earlier.findLast((line) => moveTypes.includes(line.type) && !is(line.by, line.assignedTo));
  return earlier.filter(
    (line) =>
      line.heldBack && line.seq > (lastCard?.seq ?? 0) && (line.files.length > 0 || !isRepeated(line, activity)),
  );
}

/** `shown` are the lines that the card has in full elsewhere. */
export function conversation(task: Task, activity: Entry[], reader: Member, shown: Entry[]): Conversation {
  const worded = activity.filter((line) => matters(line, task) && mayRead(reader, line, task));
  const said = worded.filter((line) => !shown.some(({ seq }) => seq === line.seq) && !isRepeated(line, activity));
  // What was asked for binds the work, and what a doer said of its own work is outdated by its next word.
  const binds = (line: Entry): boolean => !is(line.by, task.doer) || answered(line, activity);
  const newestFirst = said.toReversed();
  const first = new Set([...newestFirst.slice(0, 2), ...newestFirst.filter(binds), ...newestFirst]);
  const kept = new Set<Entry>();
  let room: number = limits.talkOnCard;
  for (const line of first) {
    room -= Math.min(line.note.length, limits.earlierLineOnCard) + LABEL;
    if (room < 0) break;
    kept.add(line);
  }
  const lines = said.filter((line) => kept.has(line));
  return {
    lines: lines.map((line) => ({ ...line, note: cut(line.note, limits.earlierLineOnCard) })),
    shortened: lines.some(({ note }) => note.length > limits.earlierLineOnCard),
    leftOut: said.length - lines.length,
  };
}

/** About what the line that names an author takes. */
const LABEL = 30;

/** The task's first note, its edits and its approvals have their own places on a card. */
function matters({ type, by, note, reason, status, assignedTo }: Entry, task: Task): boolean {
  if (!by || !note) return false;
  // An away reply says why a holder was silent, and may be an answer that was marked as automatic.
  if (type === "automatic") return task.reason === "silent" && is(by, task.doer);
  if (type !== "status") return type === "note" || type === "progress" || type === "subtask";
  const isClaim = status === "in_progress" && is(by, assignedTo);
  return reason !== "approval" && (!isClaim || !is(by, task.assignedTo));
}

/** A card must not be a way round `takesWorkFrom`. What a doer says always reaches those who asked for or check it. */
function mayRead(reader: Member, { by }: Entry, task: Task): boolean {
  return by !== null && (takesWorkFrom(reader, by) || is(reader, task.askedBy) || is(by, task.doer));
}

/** Whether the task was blocked by these words, so that an answer makes no sense without them. */
function answered(line: Entry, activity: Entry[]): boolean {
  const move = line.heldBack ? nextMove(line, activity) : line;
  return move?.type === "status" && move.status === "blocked";
}

/** A decision's note repeats the words that were held back for it. */
function isRepeated(line: Entry, activity: Entry[]): boolean {
  const move = line.heldBack ? nextMove(line, activity) : undefined;
  return move !== undefined && is(move.by, line.by) && move.note.includes(line.note);
}

function nextMove(line: Entry, activity: Entry[]): Entry | undefined {
  return activity.find(({ seq, type }) => seq > line.seq && moveTypes.includes(type));
}
