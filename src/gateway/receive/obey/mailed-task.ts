// Makes a task or a subtask from a mail, and answers a reply that is about no task.

import { limits } from "../../../limits.ts";
import { readTopic } from "../../../mail/read/commands/addressee.ts";
import { distinct, isGuest, isPerson, type Member } from "../../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../../tasks/refusal.ts";
import type { Task } from "../../../tasks/task.ts";
import { taskId } from "../../../tasks/task-id.ts";
import { clean, cut, oneLine, topicSchema } from "../../../tasks/text.ts";
import type { NewTaskInput } from "../../../tasks/wire/inputs.ts";
import type { Mailbox } from "../../gateway.ts";
import { tell } from "../../notify.ts";
import type { Scene } from "../../scene.ts";
import { makeTask } from "../../work/add.ts";
import { answerRefusal, type Effect } from "../effect.ts";
import { fromForward, furtherMaterial } from "../material.ts";
import { addressedOutsiders } from "../outside/addresses.ts";
import { openingName, plusTagsOf } from "../understand/addressee.ts";
import type { Message, Order } from "../understand/message.ts";
import { withoutOldSubject } from "../understand/new-request.ts";
import { keepMeeting } from "./office-mail.ts";
import { keepWords, noteOf } from "./reply-note.ts";

/**
 * A mail with no task and no command makes a new task, unless it replies to our own mail. The exception is a held mail
 * that is sent again in reply to its hold notice.
 */
export function makesTask(scene: Scene, mailbox: Mailbox, message: Message): boolean {
  const { thread, orders, sender, prepared } = message;
  if (thread.task !== null || orders.length > 0) return false;
  if (!thread.answered) return true;
  // A person may answer a hold notice with "I did not send that", so theirs must forward a mail or name a member.
  const sentAgain =
    !isPerson(sender) || prepared.reading.forwarded !== null || namedIn(scene, mailbox, message) !== null;
  return thread.answered.occasion.kind === "hold" && sentAgain;
}

export async function mailedTask(scene: Scene, mailbox: Mailbox, message: Message): Promise<Effect> {
  const { prepared, sender, thread } = message;
  const { reading, files } = prepared;
  const assignee = assigneeOf(scene, mailbox, message);
  if (!assignee && !isPerson(sender)) return answerRefusal(scene, sender, mustName(scene), null);

  const note = noteOf(reading.text, reading);
  // A mail that is sent again in reply to a hold notice has that notice's subject, which is no use as a title.
  const subject = thread.answered ? (reading.forwarded?.subject ?? "") : withoutOldSubject(reading.title);
  const forward = reading.forwarded && fromForward(subject, reading.forwarded);
  const title =
    titleOf(forward?.title ?? subject) ||
    titleOf(firstWords(note)) ||
    files[0]?.name ||
    (forward ? "A forwarded mail" : "");
  if (!title)
    return answerRefusal(
      scene,
      sender,
      refuse("invalid", "The mail has no subject and no text, so it made no task."),
      null,
    );

  const holder = assignee && !isRefused(assignee) ? assignee : sender;
  const input: NewTaskInput = {
    title,
    note,
    assignTo: holder.name,
    material: [...(forward ? [forward.material] : []), ...furtherMaterial(scene, mailbox, reading)],
    watchers: distinct(
      reading.cc.map((address) => scene.roster.byEmail(address)),
      holder,
    )
      .filter((member) => !isGuest(member))
      .map(({ name }) => name),
    topic: topicOf(note),
  };
  const task = await makeTask(scene, sender, input, files);
  if (isRefused(task)) return answerRefusal(scene, sender, task, null);
  await keepMeeting(scene, message, task);
  const copied = scene.guest ? [] : addressedOutsiders(scene, mailbox, reading).slice(0, limits.outsidersPerTask);
  const problem = isRefused(assignee) ? assignee.refused.detail : undefined;
  return receipt(scene, sender, task, { problem, copied: copied.length > 0 ? copied : undefined });
}

/** `subtask for muse: <title>`, with its note on the lines below. */
export async function mailedSubtask(
  scene: Scene,
  { sender, prepared }: Message,
  parent: Task,
  order: Order,
): Promise<Effect> {
  const words = noteOf(order.note ?? "", prepared.reading);
  const [first = "", ...rest] = words.split("\n");
  const note = first.length > limits.titleLength ? words : rest.join("\n").trim();
  const input = {
    title: titleOf(first),
    note,
    assignTo: order.member,
    parent: taskId(parent.id),
    topic: topicOf(note),
  };
  const task = input.title
    ? await makeTask(scene, sender, input, prepared.files)
    : refuse("invalid", 'A subtask needs a title, as in "subtask for muse: Draw a thumbnail".');
  if (!isRefused(task)) return receipt(scene, sender, task);
  const noted = await keepWords(scene, sender, parent, words, prepared.files);
  return answerRefusal(scene, sender, { refused: { ...task.refused, offers: [] } }, noted);
}

/** A reply, with no command, to a mail of ours that was about no task. */
export async function strayReply(scene: Scene, mailbox: Mailbox, message: Message): Promise<Effect> {
  const { sender, thread, prepared } = message;
  const kind = thread.answered?.occasion.kind;
  // An answer to an agent's "thanks", or to any reply to a refusal, would only draw another reply. So these get none
  // unless they look like an attempt to add a task.
  const meantWork = prepared.reading.forwarded !== null || namedIn(scene, mailbox, message) !== null;
  if (!meantWork && (!isPerson(sender) || kind === "refusal" || kind === "hold")) {
    return { fate: "noted", why: "It replies to a mail about no task, and has no command." };
  }
  const detail = "This replies to a mail about no task, so it changed nothing. To add a task, write a new mail.";
  return answerRefusal(scene, sender, refuse("invalid", detail), null);
}

async function receipt(
  scene: Scene,
  sender: Member,
  task: Task,
  more: { problem?: string; copied?: string[] } = {},
): Promise<Effect> {
  await tell(scene, { to: sender, kind: "receipt", ...more }, task);
  return { fate: "applied", why: `It made ${taskId(task.id)}, held by ${task.assignedTo.name}.`, task: task.id };
}

/** The name that the mail is addressed to: the plus tag of our address, or else a name that opens the text. */
function namedIn(scene: Scene, mailbox: Mailbox, { prepared, thread }: Message): string | null {
  return thread.newlyFor ?? plusTagsOf(mailbox, prepared)[0] ?? openingName(scene, prepared.reading);
}

function assigneeOf(scene: Scene, mailbox: Mailbox, message: Message): Member | Refused | undefined {
  const { roster } = scene;
  const { sender, prepared } = message;
  const name = namedIn(scene, mailbox, message);
  if (name) return roster.named(name, sender);
  const others = distinct(
    [...prepared.reading.to, ...prepared.reading.cc].map((address) => roster.byEmail(address)),
    sender,
  );
  if (others.length === 1) return others[0];
  return roster.connected.find(({ id }) => id === sender.defaultAssignee);
}

function mustName({ roster, guest }: Scene): Refused {
  const cause =
    "This mail belongs to no task and names nobody, so it changed nothing. To answer a task, reply to its card.";
  const adding = ` To add one, write a new mail that starts with "To: <name>". Connected now: ${roster.names.join(", ")}.`;
  return refuse("invalid", guest ? cause : cause + adding);
}

function titleOf(text: string): string {
  return cut(oneLine(clean(text.slice(0, limits.noteLength))), limits.titleLength);
}

function topicOf(note: string): string | undefined {
  return topicSchema.safeParse(readTopic(note)).data;
}

function firstWords(note: string): string {
  return note.split("\n").find((line) => line.trim() && !/^\W*(to|from|topic)\W*:/i.test(line.slice(0, 20))) ?? "";
}
