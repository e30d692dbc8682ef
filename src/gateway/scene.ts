// The scene: the transaction, members and time that a use case works with.

import type { Tx } from "../store/tx.ts";
import type { Via } from "../tasks/activity.ts";
import type { Queued } from "../tasks/mail-record.ts";
import { type Refused, refuse } from "../tasks/refusal.ts";
import type { Roster } from "../tasks/roster.ts";
import type { Context } from "../tasks/rules/change.ts";
import type { Task } from "../tasks/task.ts";
import { parseTaskId } from "../tasks/task-id.ts";
import { cut, oneLine } from "../tasks/text.ts";

/** One transaction, and the door that it came through. */
export type Scene = {
  tx: Tx;
  roster: Roster;
  now: Date;
  via: Via;
  /** The gateway's own mail address. It is set in a request from a door. */
  address?: string;
  /** The mail being applied. `answerTo` threads our answers to it, once it is proven. */
  mail?: { id: number; writtenAt: Date; answerTo: Queued["inReplyTo"] };
};

export async function sceneOf(tx: Tx, now: Date, via: Via, address?: string): Promise<Scene> {
  return { tx, roster: await tx.members.roster(), now, via, address, mail: undefined };
}

export async function contextOf({ tx, roster, now, via }: Scene, task: Pick<Task, "parent">): Promise<Context> {
  return { now, via, roster, ancestors: await tx.tasks.ancestors(task) };
}

export async function findTask({ tx }: Scene, id: string): Promise<Task | Refused> {
  const task = await tx.tasks.find(parseTaskId(id));
  return task ?? refuse("not_found", `There is no task "${cut(oneLine(id), 40)}". A task id looks like T-42.`);
}
