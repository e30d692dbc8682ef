// Some rules stand both in tasks/ and in SQL, or are asked at several doors. These tests hold each pair together.

import { getTableName, is, Table } from "drizzle-orm";
import fc from "fast-check";
import { expect, vi } from "vitest";
import * as postgres from "../../../src/store/schema/postgres.ts";
import * as sqlite from "../../../src/store/schema/sqlite.ts";
import { StoreUnavailable } from "../../../src/store/store.ts";
import { cutoffs, runOut } from "../../../src/tasks/rules/timers.ts";
import { isFree, statuses } from "../../../src/tasks/task.ts";
import { connect, refusal, test } from "../../a2a/client.ts";
import { mcpClient } from "../../support/mcp.ts";
import { HOUR } from "../../support/office.ts";

test("SQL finds just the tasks on which a timer has run out, and knows a free task", async ({ office }) => {
  await office.muse.add("Cut a film", { assignTo: "grok" });
  const now = office.now();
  const ranOut = cutoffs(office.patience, now);
  const states = fc.record({
    status: fc.constantFrom(...statuses.filter((status) => status !== "done")),
    ownTask: fc.boolean(),
    hours: fc.constantFrom(null, 0, 3, 4, 19, 20, 23, 24),
    answered: fc.boolean(),
    reminded: fc.boolean(),
    warned: fc.boolean(),
  });
  const seen = new Set();
  await office.gateway.store.transaction(async (tx) => {
    const first = await tx.tasks.find(1);
    const grok = first.assignedTo;
    for (const { ownTask, hours, ...fields } of fc.sample(states, { seed: 14, numRuns: 300 })) {
      const clockAt = hours === null ? null : new Date(now - hours * HOUR);
      const task = { ...first, ...fields, clockAt, askedBy: ownTask ? grok : first.askedBy };
      await tx.tasks.save(task);
      const timer = runOut(task, ranOut);
      seen.add(isFree(task) ? "free" : timer);
      expect(await tx.search.timed([grok], ranOut, 0, 9)).toHaveLength(timer ? 1 : 0);
      expect(await tx.search.cardsOut(grok)).toBe(isFree(task) ? 0 : 1);
      expect(await tx.overview.waitingOn(grok, 9)).toHaveLength(isFree(task) ? 0 : 1);
    }
  });
  expect(seen).toEqual(new Set(["free", "lapse", "reminder", "warning", null]));
});

test.for([sqlite, postgres])("every table is exported by itself, or drizzle-kit would drop it (%#)", (schema) => {
  const names = (values) => values.filter((value) => is(value, Table)).map(getTableName);
  expect(names(Object.values(schema)).sort()).toEqual(names(Object.values(schema.tables)).sort());
});

test("an international address is one address, in Unicode or as xn--", async ({ office }) => {
  const kai = await office.hire("kai", { emails: ["kai@xn--bcher-kva.test"] });
  const task = await office.muse.add("Cut a film", { assignTo: "kai" });
  await office.settle();
  const [{ key }] = await office.gateway.store.read((tx) => tx.outbox.newest(["sent"], undefined, 1));
  const raw = await kai.draft({ subject: "Done", text: `done ${task.id}.${key}: Cut` });
  expect((await kai.send(raw)).fate).toBe("applied");
});

test("an id with a model's hyphen is the same id by mail and over HTTP", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  expect((await office.task(encodeURIComponent("T\u20111"))).id).toBe(task.id);
  await office.grok.write({ subject: "Re: [T\u20111] Cut a film", text: "done: Cut" });
  expect((await office.task(task)).status).toBe("done");
});

test("a database that cannot be used is `unavailable` over HTTP, MCP and A2A", async ({ office, door }) => {
  const { muse } = office;
  const [mcp, agent] = [await mcpClient(office, muse), await connect(door.url, muse, "grok")];
  vi.spyOn(office.gateway.store, "transaction").mockRejectedValue(new StoreUnavailable("The disk is full"));
  expect((await muse.http("POST", "/v1/tasks", { title: "Film" })).body.code).toBe("unavailable");
  await expect(mcp.call("add_task", { title: "Film" })).rejects.toMatchObject({ data: { code: "unavailable" } });
  expect((await refusal(agent.send("Film"))).code).toBe("unavailable");
});
