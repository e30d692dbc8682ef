import { limits } from "../../limits.ts";
import type { Member } from "../../tasks/member.ts";
import { wordsOfPass } from "../../tasks/plain/conversation.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import type { Status } from "../../tasks/status.ts";
import type { Task } from "../../tasks/task.ts";
import type { OverviewInput } from "../../tasks/wire/board-inputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import type { Scene } from "../scene.ts";

/** `status` is left out for the matches of a search in every status. `before` leads to the next page. */
export type Group = { status?: Status; total?: number; tasks: Task[]; before?: number };

export type Overview = {
  /** Each with what was said when it came to the reader. */
  waiting: { task: Task; said: string }[];
  moreWaiting: boolean;
  groups: Group[];
  members: Member[];
  /** The newest task, if the list has at most one: someone is trying Intray out. Null once it has more. */
  first: { task?: Task } | null;
  /** How many mails wait for an owner. 0 for anyone else. */
  stuckMail: number;
};

const shownOrder: Status[] = ["blocked", "need_review", "in_progress", "open", "done"];

/** What waits on the reader, and then all tasks by status. */
export function showOverview(gateway: Gateway, caller: Caller, query: OverviewInput): Promise<Overview | Refused> {
  return look(gateway, caller, async (scene, reader) => {
    const { tx, roster } = scene;
    const holder = query.holder ? roster.named(query.holder, reader) : undefined;
    if (isRefused(holder)) return holder;
    const held = await tx.overview.waitingOn(reader, limits.boardRows + 1);
    const waiting: Overview["waiting"] = [];
    for (const task of held.slice(0, limits.boardRows)) {
      waiting.push({ task, said: task.request ?? (await wordsOfMove(scene, task)) });
    }
    const groups: Group[] = [];
    for (const status of query.status || query.q ? [query.status] : shownOrder) {
      groups.push(await groupOf(scene, query, status, holder));
    }
    const [task, second] = await tx.overview.latest({}, 2);
    return {
      waiting,
      moreWaiting: held.length > waiting.length,
      groups,
      members: roster.connected,
      first: second ? null : { task },
      stuckMail: reader.role === "owner" ? await tx.overview.stuckMail() : 0,
    };
  });
}

async function wordsOfMove({ tx }: Scene, task: Task): Promise<string> {
  const move = await tx.activity.find(task.turn);
  const lines = move?.turnOf ? wordsOfPass(await tx.activity.of(task.id), move) : [move];
  return lines
    .map((line) => line?.note)
    .join("\n")
    .trim();
}

async function groupOf(
  { tx }: Scene,
  query: OverviewInput,
  status: Status | undefined,
  holder: Member | undefined,
): Promise<Group> {
  const { q, before } = query;
  const limit = query.status || q ? limits.pageSize : limits.boardRows;
  const found = await tx.overview.latest({ status, holder, q, before }, limit + 1);
  const tasks = found.slice(0, limit);
  // Counting a search's matches would read every task a second time.
  const total = status && !q ? await tx.overview.count(status, holder) : undefined;
  return { status, total, tasks, before: found.length > limit ? tasks.at(-1)?.seq : undefined };
}
