// Writing, reading and striking out entries in the shared notebook.

import type { Member } from "../tasks/member.ts";
import { mayStrike, parseEntryId } from "../tasks/notebook.ts";
import { isRefused, type Refused, refuse } from "../tasks/refusal.ts";
import type { EntryInput, NotebookQueryInput } from "../tasks/wire/inputs.ts";
import type { EntryView } from "../tasks/wire/outputs.ts";
import { type Caller, readAsMember, writeAsMember } from "./caller.ts";
import type { Gateway } from "./gateway.ts";
import { withoutIssuedKeys } from "./issued-keys.ts";
import type { Scene } from "./scene.ts";
import { findTask } from "./sight.ts";
import { viewOfEntry } from "./views.ts";

export function remember(gateway: Gateway, caller: Caller, input: EntryInput): Promise<EntryView | Refused> {
  return writeAsMember(gateway, caller, async (scene, author) =>
    writeEntry(scene, author, await withoutIssuedKeys(scene.tx, input)),
  );
}

export async function writeEntry(scene: Scene, by: Member, input: EntryInput): Promise<EntryView | Refused> {
  const task = input.task ? await findTask(scene, input.task) : null;
  if (isRefused(task)) return task;
  const entry = { topic: input.topic, text: input.text, by, at: scene.now, task: task?.id ?? null };
  return viewOfEntry(await scene.tx.notebook.add(entry));
}

export function recall(
  gateway: Gateway,
  caller: Caller,
  query: NotebookQueryInput,
): Promise<{ entries: EntryView[]; more?: true } | Refused> {
  return readAsMember(gateway, caller, async ({ tx }) => {
    const found = await tx.notebook.newest(query.topic, query.limit + 1, { before: query.before });
    return { entries: found.slice(0, query.limit).map(viewOfEntry), more: found.length > query.limit || undefined };
  });
}

export function strike(gateway: Gateway, caller: Caller, id: string): Promise<EntryView | Refused> {
  return writeAsMember(gateway, caller, async ({ tx }, member) => {
    const entry = await tx.notebook.find(parseEntryId(id));
    if (!entry) return refuse("not_found", "There is no such entry. An entry's id looks like N-7.");
    if (!mayStrike(entry, member))
      return refuse("forbidden", `Only ${entry.by.name}, who wrote it, or a person can strike it.`);
    await tx.notebook.strike(entry, member);
    return viewOfEntry(entry);
  });
}
