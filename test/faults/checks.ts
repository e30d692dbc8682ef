// Holds the outcome against the ledger. Each check gives one verdict for each thing judged: a violation, or nothing.

import { lineOf } from "./follower.ts";
import { markersIn } from "./ledger.ts";
import { topicOf } from "./mailboxes.ts";

const standing = ({ status, assignedTo, reason }) => `${status} with ${assignedTo}${reason ? ` (${reason})` : ""}`;

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

function appliedOnce({ marker, task, by, line: wanted, file }, { lines, digests }) {
  const found = lines.get(marker) ?? [];
  if (found.length !== 1) return `${marker} by ${by} is in the activity ${found.length} times`;
  const [line] = found;
  if (!line.task.title.includes(task)) return `${marker} is on the wrong task, ${line.task.id}`;
  const differs = Object.entries({ ...wanted, by }).find(([field, value]) => line[field] !== value);
  if (differs) return `${marker} on ${line.task.id} has the ${differs[0]} ${line[differs[0]]}, not ${differs[1]}`;
  const files = (line.files ?? []).map(({ id }) => digests.get(id));
  if (file && files.join() !== file) return `${marker} on ${line.task.id} does not have its one file, whole`;
}

function ignored({ marker }, { lines }, held) {
  if (lines.has(marker)) return `${marker}, a stranger's, was applied`;
  if (!held.has(marker)) return `${marker}, a stranger's, is not among the held mail`;
}

function dropped({ marker }, { lines }, kept) {
  if (lines.has(marker)) return `${marker}, a stranger's in Junk, was applied`;
  if (kept.has(marker)) return `${marker}, a stranger's in Junk, was kept`;
}

function endsWell({ marker, ends }, tasks = []) {
  if (tasks.length !== 1) return `The task ${marker} exists ${tasks.length} times`;
  const [task] = tasks;
  if (standing(task) !== standing(ends)) return `${task.id} (${marker}) is ${standing(task)}, not ${standing(ends)}`;
  // Only a bounce leaves a line that no member wrote.
  const unmarked = task.activity.filter(({ note }) => markersIn(note).length === 0).length;
  if (unmarked !== (ends.reason ? 1 : 0)) return `${task.id} (${marker}) has ${unmarked} lines that no member wrote`;
}

function wasFollowed(task, line, follower) {
  if (line.type !== "created") {
    return follower.lines.has(`${task.id} ${lineOf(line)}`) ? undefined : `${task.id}: it missed ${lineOf(line)}`;
  }
  const seen = follower.tasks.get(task.id);
  if (!seen) return `${task.id}: it never saw the task`;
  if (standing(seen) !== standing(task)) return `${task.id}: it last saw ${standing(seen)}, not ${standing(task)}`;
}

export const checks = {
  "each mail applied once"(ledger, outcome) {
    const held = new Set(outcome.received.flatMap(({ fate, subject }) => (fate === "held" ? markersIn(subject) : [])));
    const kept = new Set(outcome.received.flatMap(({ subject }) => markersIn(subject)));
    return [
      ...ledger.mails.map((mail) => (mail.line ? appliedOnce(mail, outcome) : ignored(mail, outcome, held))),
      ...ledger.junk.map((mail) =>
        mail.folder === "Junk" ? dropped(mail, outcome, kept) : ignored(mail, outcome, held),
      ),
    ];
  },
  "each task ends as it should"(ledger, { tasks }) {
    const byMarker = grouped(tasks, ({ title }) => markersIn(title)[0]);
    const asked = new Set(ledger.tasks.map(({ marker }) => marker));
    return [
      ...ledger.tasks.map((task) => endsWell(task, byMarker.get(task.marker))),
      ...tasks.filter(({ title }) => !asked.has(markersIn(title)[0])).map(({ id }) => `Nobody asked for ${id}`),
    ];
  },
  "each acknowledged write there": (ledger, outcome) => [
    ...ledger.writes.map((write) => appliedOnce(write, outcome)),
    ...ledger.uploads.map(({ id, digest }) => outcome.digests.get(id) !== digest && `The file ${id} is not whole`),
  ],
  "each due card sent"(ledger, { letters }) {
    const arrived = new Set(letters.map(topicOf));
    return ledger.due.map(topicOf).map((topic) => !arrived.has(topic) && `No ${topic} came`);
  },
  "one Message-ID for each mail"(_, { letters }) {
    // A hint or a refusal answers a mail, so one change can have several.
    const aboutChanges = letters.filter(({ kind }) => kind !== "hint" && kind !== "refusal");
    const byId = grouped(letters, ({ messageId }) => messageId);
    return [...grouped(aboutChanges, topicOf)].map(([topic, copies]) => {
      const ids = new Set(copies.map(({ messageId }) => messageId));
      if (ids.size > 1) return `The ${topic} came under ${ids.size} Message-IDs`;
      return byId.get(copies[0].messageId).length > copies.length && `The ${topic} shares its Message-ID`;
    });
  },
  "the follower missed nothing": (_, { tasks, follower }) =>
    tasks.flatMap((task) => task.activity.map((line) => wasFollowed(task, line, follower))),
};

/** By check: how many things it judged, and its violations. */
export function judge(ledger, outcome) {
  const results = Object.entries(checks).map(([name, check]) => {
    const verdicts = check(ledger, outcome);
    return [name, { judged: verdicts.length, violations: verdicts.filter(Boolean) }];
  });
  return Object.fromEntries(results);
}
