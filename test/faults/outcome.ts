import { digestOf, markersIn } from "./ledger.ts";

/** How all stands at the end: the list as the API gives it, what is in the mailboxes, and what the follower saw. */
export async function readOutcome({ http: { owner }, ledger, mailboxes, follower }) {
  await follower.catchUp();
  const tasks = [];
  for (const { id } of await owner.all("/v1/tasks", "tasks")) tasks.push(await owner.get(`/v1/tasks/${id}`));

  /** The lines of activity that have each marker, once for each time that they have it. */
  const lines = new Map();
  const digests = new Map();
  const fileIds = new Set(ledger.uploads.map(({ id }) => id));
  for (const task of tasks) {
    for (const line of task.activity) {
      for (const marker of markersIn(line.note)) lines.set(marker, [...(lines.get(marker) ?? []), { ...line, task }]);
      for (const { id } of line.files ?? []) fileIds.add(id);
    }
  }
  for (const id of fileIds) digests.set(id, await owner.bytes(`/v1/files/${id}`).then(digestOf, () => null));

  const received = await owner.all("/v1/mail", "mail");
  return { tasks, lines, digests, received, letters: mailboxes.letters, follower };
}
