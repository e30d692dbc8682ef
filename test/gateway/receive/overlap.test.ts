// On PostgreSQL a read has its snapshot before its work begins, and a change may commit in between.

import pg from "pg";
import { expect, vi } from "vitest";
import { involvedSince } from "../../../src/gateway/work/wait.ts";
import { test } from "../../support/office.ts";

const onPostgres = test.runIf(process.env.DATABASE === "postgres");

/** Has the next transaction hear that it has begun only after `work`. */
function afterNextSnapshot(work) {
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(async function (begin) {
    spy.mockRestore();
    const answer = await this.query(begin);
    await work();
    return answer;
  });
}

onPostgres("a read is not given members that changed after its snapshot", async ({ office }) => {
  const { store } = office.gateway;
  afterNextSnapshot(() =>
    store.transaction(async (tx) => {
      await tx.members.save({ ...(await tx.members.roster()).byName("grok"), removed: true });
      await tx.members.roster();
    }),
  );
  const names = async () => (await store.read((tx) => tx.members.roster())).names;
  expect(await names()).toContain("grok");
  expect(await names()).not.toContain("grok");
});

onPostgres("a wait does not share a read that is older than the change that woke it", async ({ office }) => {
  const { store } = office.gateway;
  const head = await store.read((tx) => tx.activity.head());
  let later = null;
  afterNextSnapshot(async () => {
    await office.sam.add("Cut", { assignTo: "grok" });
    later = involvedSince(store, head);
  });
  expect((await involvedSince(store, head)).head).toBe(head);
  expect((await later).head).toBeGreaterThan(head);
});
