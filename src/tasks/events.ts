// What a line of activity records, as a code, and the sentence for each thing that the gateway itself did.
// Rules and templates look at the code. The sentence is made only when the line is shown, so it is free to change.

import { receivedId } from "./mail-record.ts";
import type { Pass } from "./task.ts";
import { taskId } from "./task-id.ts";
import { quoted } from "./text.ts";

/** The moves that a member makes. The transition table gives each its name. */
export type MoveName =
  | "claimed"
  | "progress"
  | "review_asked"
  | "blocked"
  | "declined"
  | "approval_asked"
  | "handed_back"
  | "handed_on"
  | "reopened"
  | "accepted"
  | "closed"
  | "cancelled";

/** What each sentence needs. Members appear by the names that they had at the time. */
type Facts = {
  undelivered: { member: string };
  silent: { member: string; awaited: "answer" | "word" | "further word" };
  unclear: { member: string };
  turn_passed: { member: string; to: Pass };
  brought_in: { member: string; times: number };
  turn_stays: { member: string };
  misplaced: { member: string; tasks: number[] };
  due: Record<string, never>;
  subtask_ended: { task: number; title: string; cancelled: boolean };
  edited: { fields: string[] };
  removed: { member: string; withdrawn: boolean };
  demoted: { member: string };
  outsider_wrote: { address: string; automatic: boolean };
  outsider_turned_away: { address: string; mail: number; oversized: boolean; last: boolean };
  unfollowed: Record<string, never>;
};

export type EventCode = MoveName | keyof Facts;
export type EventFacts = Facts[keyof Facts];

/** Something that the gateway did. `note` holds only the words of others, such as a mail server's. */
export type Happening = { [Code in keyof Facts]: { event: Code; facts: Facts[Code]; note?: string } }[keyof Facts];

const passed = {
  question: "has a question, or cannot go on",
  answered: "answered. Intray has not judged the work",
  back: "answered, so the task goes back. Intray has judged nothing",
} satisfies Record<Pass, string>;

const above = (sentence: string, words: string): string => (words ? `${sentence}\n${words}` : sentence);

const sentences: { [Code in keyof Facts]: (facts: Facts[Code], words: string) => string } = {
  // The first release's parts/words.liquid looks for "could not be delivered" to mark the server's words. Users may
  // have copies of that template, so keep the phrase.
  undelivered: ({ member }, words) => `The card to ${member} could not be delivered: ${words}`,
  silent: ({ member, awaited }) => `${member} gave no ${awaited} in time.`,
  unclear: ({ member }) => `${member} replied, but did not say in time whether the work is done.`,
  turn_passed: ({ member, to }, words) => above(`${member} ${passed[to]}.`, quoted(words)),
  brought_in: ({ member, times }, words) =>
    above(
      `${member} answered. The task has gone back and forth ${times} times, so it goes to a person.`,
      quoted(words),
    ),
  turn_stays: ({ member }, words) => `The turn of ${member} did not pass. ${words}`,
  misplaced: ({ member, tasks }, words) =>
    above(
      `A reply from ${member} could be about ${tasks.map(taskId).join(" or ")}, so it moved nothing.`,
      quoted(words),
    ),
  due: () => "The due date has passed.",
  subtask_ended: ({ task, title, cancelled }, words) =>
    above(`Subtask ${taskId(task)} (${title}) ${cancelled ? "was cancelled" : "is done"}.`, words),
  edited: ({ fields }) => `Changed ${fields.join(", ")}.`,
  removed: ({ member, withdrawn }) =>
    `${member} was removed.${withdrawn ? " The request for approval is withdrawn." : ""}`,
  demoted: ({ member }) => `${member} can no longer approve.`,
  outsider_wrote: ({ address, automatic }) =>
    `${address}, who is not a member, ${automatic ? "sent an automatic reply" : "wrote"} on the task's thread. The mail and its files are untrusted material, and have moved nothing.`,
  outsider_turned_away: ({ address, mail, oversized, last }) =>
    `A mail from ${address} has not joined the task, since ${oversized ? "it is too large to read" : "that address has added as much as one outsider may"}. An owner can find it as ${receivedId(mail)}.${last ? " Further mail from that address is held with no word." : ""}`,
  unfollowed: () => "Mail from outsiders on the thread no longer joins the task.",
};

type Line = { event: EventCode | null; facts: EventFacts | null; note?: string };

/**
 * A line's note as it is shown. A line with no facts is shown as stored: it is a member's, or an old one whose note
 * includes its sentence.
 */
export function shownNote({ event, facts, note = "" }: Line): string {
  if (!facts) return note;
  const sentence = sentences[event as keyof Facts] as (facts: EventFacts, words: string) => string;
  return sentence(facts, note);
}
