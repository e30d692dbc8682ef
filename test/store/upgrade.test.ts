// A list that the first release stored opens whole.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { isPostgres, openDatabase } from "../../src/store/open.ts";
import { tableShapes } from "../../src/store/schema/shapes.ts";
import { columnsIn, connect, rowsIn } from "../support/bare-driver.ts";
import { newDatabase } from "../support/databases.ts";
import { test } from "../support/office.ts";

/** Gives the database the first migration alone, and says how many there are in all. */
async function migrateOnce(database, folder) {
  cpSync(new URL(`../../src/store/migrations/${database.dialect}`, import.meta.url), folder, { recursive: true });
  const path = join(folder, "meta/_journal.json");
  const journal = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...journal, entries: journal.entries.slice(0, 1) }));
  await database.migrate(folder);
  return journal.entries.length;
}

test("a list in the first schema is migrated with every row, and its deferred mail still comes first", async ({
  office,
}) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  await office.grok.reply(await office.grok.nextCard(task), "review: Cut, link below");
  const [from, retryAt] = ["grok@agents.test", office.now()];
  await office.arrive("Subject: Later\r\n\r\nLater");
  await office.gateway.store.transaction((tx) => tx.inbox.defer(2, { from, retryAt }));

  const url = isPostgres(office.database) ? await newDatabase(office.database) : join(office.folder, "old.db");
  const old = await connect(url);
  const migrations = await migrateOnce(old, join(office.folder, "migrations"));
  const oldColumns = await columnsIn(old);
  const current = await connect(office.database);
  const stored = await rowsIn(current, oldColumns);
  await current.close();
  expect(stored.inbox).toHaveLength(2);
  for (const { name: table } of tableShapes) {
    for (const row of stored[table] ?? []) {
      const [columns, values] = [Object.keys(row).map((name) => `"${name}"`), Object.values(row)];
      await old.run(`insert into ${table} (${columns}) values (${values.map((_, at) => `$${at + 1}`)})`, values);
    }
  }

  const store = await openDatabase(url);
  expect(await store.read((tx) => tx.inbox.deferredBefore(3, from))).toEqual(retryAt);
  await store.close();
  expect(await old.rows("select hash from __drizzle_migrations")).toHaveLength(migrations);
  expect(await rowsIn(old, oldColumns)).toEqual(stored);
  await old.close();
});
