// What a card carries of all that has been said on a task, so that a reader with no memory can go on from it alone.

import { limits } from "../../limits.ts";
import { type Activity, moveTypes, type StoredActivity } from "../activity.ts";
import { shownNote } from "../events.ts";
import { is, type Member, takesWorkFrom } from "../member.ts";
import type { Task } from "../task.ts";
import { cut } from "../text.ts";
import { wordsHeldBack } from "./pass-turn.ts";

/** `shortened` says that a line was cut, and `leftOut` counts those that found no room. */
export type Conversation = { lines: StoredActivity[]; shortened: boolean; leftOut: number };

/** The notes that went along with this line, if it passed a member's turn. */
export function wordsOfPass(activity: StoredActivity[], line: StoredActivity | undefined): StoredActivity[] {
  if (!line?.turnOf) return [];
  const earlier = activity.filter(({ seq }) => seq < line.seq);
  return wordsHeldBack(earlier, line.turnOf, earlier.findLast(({ type }) => moveTypes.includes(type))?.seq ?? 0);
}

/** `shown` are the lines that the card has in full elsewhere. */
export function conversation(
  task: Task,
  activity: StoredActivity[],
  viewer: Member,
  shown: StoredActivity[],
): Conversation {
  // A line is measured and cut as it is shown, so it is worded first.
  const all = activity.map((line): StoredActivity => ({ ...line, note: shownNote(line), facts: null }));
  const next = nextMoves(all);
  const worded = all.filter((line) => matters(line, task) && mayRead(viewer, line, task));
  const said = worded.filter((line) => !shown.some(({ seq }) => seq === line.seq) && !repeats(next.get(line), line));
  // What was asked for binds the work, as does the question that it answers. A doer's other words are soon outdated.
  const binds = (line: StoredActivity): boolean => !is(line.by, task.doer) || blocks(next.get(line) ?? line);
  const newestFirst = said.toReversed();
  const first = new Set([...newestFirst.slice(0, 2), ...newestFirst.filter(binds), ...newestFirst]);
  const kept = new Set<StoredActivity>();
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
function matters({ type, by, note, reason, status, assignedTo, heldBack }: StoredActivity, task: Task): boolean {
  // The gateway holds back a reply that may be about another task. After a lapse it is all that there is to go on.
  if (!by) return heldBack && task.status === "blocked" && task.assignedBy === null;
  if (!note) return false;
  // An away reply says why a holder was silent, and may be an answer that was marked as automatic.
  if (type === "automatic") return task.reason === "silent" && is(by, task.doer);
  if (type !== "status") return type === "note" || type === "progress" || type === "subtask";
  const isClaim = status === "in_progress" && is(by, assignedTo);
  return reason !== "approval" && (!isClaim || !is(by, task.assignedTo));
}

/** A card must not be a way round `takesWorkFrom`. What a doer says always reaches those who asked for or check it. */
function mayRead(viewer: Member, { by }: StoredActivity, task: Task): boolean {
  return !by || takesWorkFrom(viewer, by) || is(viewer, task.askedBy) || is(by, task.doer);
}

function blocks({ type, status }: StoredActivity): boolean {
  return type === "status" && status === "blocked";
}

/** A decision's note repeats the words that were held back for it. */
export function repeats(move: Activity | undefined, line: StoredActivity): boolean {
  return move !== undefined && is(move.by, line.by) && move.note.includes(line.note);
}

/** For each line that was held back, the move that it went with. */
function nextMoves(activity: StoredActivity[]): Map<StoredActivity, StoredActivity | undefined> {
  const next = new Map<StoredActivity, StoredActivity | undefined>();
  let move: StoredActivity | undefined;
  for (const line of activity.toReversed()) {
    if (line.heldBack) next.set(line, move);
    if (moveTypes.includes(line.type)) move = line;
  }
  return next;
}
