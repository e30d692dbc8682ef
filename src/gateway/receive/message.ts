import type { Command, Reading } from "../../mail/read/reading.ts";
import { KEY_SOURCE } from "../../tasks/keys.ts";
import { is, isPerson, type Member } from "../../tasks/member.ts";
import { queries } from "../../tasks/notice.ts";
import type { Gist } from "../../tasks/plain/gist.ts";
import type { Response } from "../../tasks/plain/respond.ts";
import { isStatusWord } from "../../tasks/rules/commands.ts";
import { awaitsApproval, isFree } from "../../tasks/task.ts";
import { parseTaskId } from "../../tasks/task-id.ts";
import type { CommandName } from "../../tasks/words/command-words.ts";
import type { Scene } from "../scene.ts";
import type { Prepared } from "./prepare.ts";
import type { Thread } from "./thread.ts";

/** A command, or the JSON part, with the task that it is for. */
export type Order = Omit<Command, "name" | "task"> & {
  name: CommandName | "json";
  task: number | null;
  json?: unknown;
  /** Its own line says which task it is for. */
  named?: boolean;
};

/** A member's mail, and what it asks for. */
export type Message = {
  prepared: Prepared;
  sender: Member;
  thread: Thread;
  orders: Order[];
  /** What follows from it, if it is a reply on a task and has no command. */
  plain?: { gist: Gist; response: Response };
};

const beforeKey = new RegExp(`\\.(?=${KEY_SOURCE}$)`, "i");

const aboutNoTask: Order["name"][] = ["list", "who", "help", "recall", "confirm"];

export function changesStatus({ name }: Order): boolean {
  return name === "json" || isStatusWord(name);
}

export function isQuery({ name }: Order): boolean {
  return queries.some((query) => query === name);
}

export async function readOrders(scene: Scene, reading: Reading, thread: Thread, sender: Member): Promise<Order[]> {
  if (reading.kind !== "message" || reading.forwarded) return [];
  // An id too long to be one is a task that does not exist, and must not fall back on the thread's.
  const taskOf = (id: string | undefined): number | null => (id === undefined ? thread.task : (parseTaskId(id) ?? 0));
  const fresh = thread.task === null && !thread.answered;
  const orders = reading.json.map((json): Order => {
    const { task } = json as { task?: unknown };
    // A card gives the id with its key, as T-42.k…, and agents copy both.
    const [id, key] = typeof task === "string" ? task.split(beforeKey) : [];
    return { name: "json", json, task: taskOf(id), named: id !== undefined, key: key?.toLowerCase() };
  });
  for (const { task: named, ...command } of fresh && !reading.text ? queryInSubject(reading) : reading.commands) {
    const order = {
      task: aboutNoTask.includes(command.name) ? null : taskOf(named),
      named: Boolean(named),
      ...command,
    };
    const onlyWords = fresh ? beginsTask(order, sender) : await isAside(scene, order, thread, sender);
    if (named || !onlyWords) orders.push(order);
  }
  return orders;
}

function queryInSubject({ subject }: Reading): Command[] {
  const name = (["list", "who", "help"] as const).find((query) => query === subject.trim().toLowerCase());
  return name ? [{ name }] : [];
}

/** In a fresh mail, "Review: the Q3 deck" and a person's "Help! The site is down" are how a new task begins. */
function beginsTask(order: Order, sender: Member): boolean {
  return isStatusWord(order.name) || (order.name === "help" && isPerson(sender) && Boolean(order.note));
}

/**
 * A bystander's "Done" in a reply-all, or in answer to a note, is about its own part and not the task. Nor does an
 * "Approved" in a reply-all answer a request, which went out in another mail.
 */
async function isAside({ tx }: Scene, { name, task: id }: Order, thread: Thread, sender: Member): Promise<boolean> {
  const kind = thread.answered?.occasion.kind;
  const remark = thread.amongMembers || kind === "note" || kind === "questions";
  const task = remark && ["done", "approve", "deny"].includes(name) ? await tx.tasks.find(id) : undefined;
  if (!task) return false;
  if (name !== "done") return thread.amongMembers && awaitsApproval(task);
  return !isFree(task) && !is(sender, task.assignedTo) && !is(sender, task.doer);
}
