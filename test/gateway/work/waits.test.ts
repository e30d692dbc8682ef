// Checks that wait for work, while others work.

import { expect, vi } from "vitest";
import { listTasks } from "../../../src/gateway/work/list.ts";
import { involvedSince } from "../../../src/gateway/work/wait.ts";
import { test } from "../../support/office.ts";

/** Starts a check, and returns once it has found nothing and waits. */
async function waiting(office, member, filter) {
  const { cursor } = await member.check({});
  const { store } = office.gateway;
  const listens = vi.spyOn(store, "listen");
  const page = member.check({ since: cursor, wait: 55, ...filter });
  await vi.waitFor(() => expect(listens).toHaveBeenCalled(), { interval: 1 });
  listens.mockRestore();
  await member.check({});
  return { page };
}

const ids = async ({ page }) => (await page).tasks.map(({ id }) => id);

test("a wait ends for whoever asked for, handed on, holds or lost the task", async ({ office }) => {
  const { sam, muse, grok, cipher, owner } = office;
  const task = await sam.add("Cut", { assignTo: "muse" });
  await muse.set(task, "open", { assignTo: "grok", note: "Yours" });
  const waits = [
    await waiting(office, sam, { handedBy: "me" }),
    await waiting(office, muse, { handedBy: "me" }),
    await waiting(office, grok, { assignedTo: "me" }),
    await waiting(office, cipher, { assignedTo: "me" }),
    await waiting(office, sam, { assignedTo: "cipher" }),
  ];
  await owner.add("Something else");
  await owner.set(task, "open", { assignTo: "cipher", note: "grok is away" });
  for (const wait of waits) expect(await ids(wait)).toEqual([task.id]);
});

test("a wait for a status ends when a task that was taken away reaches it", async ({ office }) => {
  const task = await office.sam.add("Cut", { assignTo: "grok" });
  const wait = await waiting(office, office.grok, { assignedTo: "me", status: "in_progress" });
  await office.sam.set(task, "open", { assignTo: "cipher", note: "grok is away" });
  await office.sam.check({});
  await office.cipher.set(task, "in_progress");
  expect(await ids(wait)).toEqual([task.id]);
});

test("a wait that runs out has a cursor past the work of others", async ({ office }) => {
  const time = new AbortController();
  const page = listTasks(office.gateway, { member: null, via: "cli" }, { assignedTo: "muse", limit: 50 }, time.signal);
  await office.sam.add("Cut", { assignTo: "grok" });
  time.abort();
  expect(await page).toEqual({ tasks: [], cursor: (await office.sam.check({})).cursor });
});

test("the work of others costs all who wait one read", async ({ office }) => {
  const waits = [];
  for (let n = 0; n < 20; n++) waits.push(await waiting(office, office.muse, { assignedTo: "me" }));
  const reads = vi.spyOn(office.gateway.store, "read");
  await office.sam.add("Not for muse", { assignTo: "grok" });
  await Promise.all(reads.mock.results.map(({ value }) => value));
  // The other is for sam's token.
  expect(reads).toHaveBeenCalledTimes(2);
  const task = await office.sam.add("For muse", { assignTo: "muse" });
  for (const wait of waits) expect(await ids(wait)).toEqual([task.id]);
});

test("waits that have seen different changes share a read, and a failed read does not fail the next", async ({
  office,
}) => {
  const { store } = office.gateway;
  await office.sam.add("Cut", { assignTo: "grok" });
  const head = await store.read((tx) => tx.activity.head());
  const reads = vi.spyOn(store, "read").mockRejectedValueOnce(new Error("Broken"));
  await expect(involvedSince(store, head)).rejects.toThrow("Broken");
  const [, { members, roster }] = await Promise.all([involvedSince(store, head), involvedSince(store, head - 1)]);
  expect(members).toContain(roster.byName("grok").id);
  expect(reads).toHaveBeenCalledTimes(2);
});

test("a wait follows a name to the member who has it now", async ({ office }) => {
  const { sam, owner } = office;
  const waits = [
    await waiting(office, sam, { assignedTo: "muse", wait: 5 }),
    await waiting(office, sam, { assignedTo: "grok", handedBy: "muse", wait: 5 }),
  ];
  await owner.must("DELETE", "/v1/members/muse");
  const muse = await office.hire("muse", { role: "agent" });
  const own = await muse.add("Cut");
  const handed = await muse.add("Dub", { assignTo: "grok" });
  expect([await ids(waits[0]), await ids(waits[1])]).toEqual([[own.id], [handed.id]]);
});

test.for([
  ["its caller is removed", { assignedTo: "grok" }, ["DELETE", "/v1/members/sam"], "unauthorized"],
  ["its holder is removed", { assignedTo: "grok" }, ["DELETE", "/v1/members/grok"], "unknown_member"],
  ["its holder is renamed", { assignedTo: "grok" }, ["PATCH", "/v1/members/grok", { name: "dot" }], "unknown_member"],
  ["its giver is removed", { assignedTo: "me", handedBy: "grok" }, ["DELETE", "/v1/members/grok"], "unknown_member"],
])("a wait is refused at the next change once %s", async ([, filter, request, code], { office }) => {
  const { page } = await waiting(office, office.sam, { wait: 5, ...filter });
  const refusal = expect(page).rejects.toThrow(code);
  await office.owner.must(...request);
  await office.owner.add("Something else");
  await refusal;
});
