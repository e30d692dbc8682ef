import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, vi } from "vitest";
import { tidy } from "../../../src/gateway/operate/tidy.ts";
import { MailApplier } from "../../../src/gateway/receive/apply-mail.ts";
import { readBlob, writeBlobs } from "../../../src/store/blobs.ts";
import { openSqlite } from "../../../src/store/drivers/sqlite.ts";
import { StoreUnavailable } from "../../../src/store/store.ts";
import { HOUR, MB, MINUTE, test } from "../../support/office.ts";
import { install } from "../../support/program.ts";
import { steps } from "../../support/staff.ts";

async function threeNotes(office) {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const card = await office.grok.nextCard(task);
  for (const words of ["First", "POISON", "Third"]) await office.arrive(await office.grok.draftReply(card, words));
  return async () => (await office.task(task)).activity.slice(1).map(({ note }) => note);
}

function onPoison({ gateway }, then) {
  const { read } = gateway.reader;
  gateway.reader.read = (raw) => (Buffer.from(raw).includes("POISON") ? then() : read(raw));
  return () => Object.assign(gateway.reader, { read });
}

function query({ path }, sql) {
  const connection = new Database(path);
  try {
    return connection.prepare(sql).pluck().get();
  } finally {
    connection.close();
  }
}

test("a mail whose reading throws fails, holds up no other, and can be retried", async ({ office }) => {
  const notes = await threeNotes(office);
  const mend = onPoison(office, () => Promise.reject(new Error("The parser choked")));
  await office.settle();
  expect([await office.fates(), await notes()]).toEqual([
    ["noted", "failed", "noted"],
    ["First", "Third"],
  ]);
  mend();
  await office.owner.must("POST", "/v1/mail/M-2/retry");
  await office.settle();
  expect(await notes()).toEqual(["First", "Third", "POISON"]);
});

test("a mail that ends the process three times by itself fails", async ({ office }) => {
  const notes = await threeNotes(office);
  let deaths = 0;
  let die = null;
  // A step that never comes back is what a death leaves behind.
  onPoison(office, () => new Promise(() => die(++deaths)));
  for (let next = true; next; ) {
    const died = new Promise((resolve) => (die = resolve));
    next = await Promise.race([new MailApplier(office.gateway, office.mailbox).step(), died]);
  }
  expect([deaths, await office.fates(), await notes()]).toEqual([4, ["noted", "failed", "noted"], ["First", "Third"]]);
});

test("deaths before the reader has started are blamed on no mail", async ({ office }) => {
  const notes = await threeNotes(office);
  const starting = { ready: () => new Promise(() => {}), read: () => new Promise(() => {}) };
  for (let n = 0; n < 6; n++) {
    void new MailApplier({ ...office.gateway, reader: starting }, office.mailbox).step();
    await office.fates();
  }
  await office.settle();
  expect(await notes()).toEqual(["First", "POISON", "Third"]);
});

test("a fault of the database is retried for as long as it lasts, and not blamed on the mail", async ({ office }) => {
  const notes = await threeNotes(office);
  const mend = onPoison(office, () => Promise.reject(new StoreUnavailable("SQLITE_FULL")));
  for (let n = 0; n < 10; n++) await expect(office.applier.step()).rejects.toThrow(StoreUnavailable);
  mend();
  await office.settle();
  expect(await notes()).toEqual(["First", "POISON", "Third"]);
});

test("a mail's effects and its fate are one transaction", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const card = await office.grok.nextCard(task);
  const connection = new Database(office.path);
  connection.exec(
    "create trigger no_fate before update of fate on inbox when new.fate = 'applied' begin select raise(abort, 'no'); end",
  );
  connection.close();
  expect((await office.grok.reply(card, "done: Cut")).fate).toBe("failed");
  expect(steps(await office.task(task))).toEqual(["muse open"]);
});

test("a card that cannot be marked as sent does not keep the others from it", async ({ office }) => {
  await office.settle();
  for (const title of ["One", "Two", "Three"]) await office.muse.add(title, { assignTo: "grok" });
  const connection = new Database(office.path);
  connection.exec(
    "create trigger no_two before update of state on outbox when new.task = 2 begin select raise(abort, 'no'); end",
  );
  connection.close();
  await expect(office.settle()).rejects.toThrow("no");
  expect(query(office, "select group_concat(task) from outbox where state = 'queued'")).toBe("2");
});

test("a write waits for another process's lock without holding up its own", async ({ office }) => {
  const other = new Database(office.path).exec("begin immediate");
  const adding = office.muse.add("Cut a film");
  // The driver's own wait would keep this timer from running, until it gave up.
  void sleep(50).then(() => other.exec("commit").close());
  expect((await adding).id).toBe("T-1");
});

test("the command line can write beside a server that never stops writing", async ({ office }) => {
  const program = install({ DATABASE_URL: office.path });
  let added = null;
  const command = program.run(["task", "add", "Cut a film"]).then((result) => (added = result));
  while (!added) await office.gateway.store.transaction(() => sleep(100));
  await command.then(program.remove);
  expect([added.stderr, (await office.task("T-1")).title]).toEqual(["", "Cut a film"]);
});

test("a mail over 35 MB fails on its headers, and its sender is told the limit", async ({ office }) => {
  const card = await office.grok.nextCard(await office.muse.add("Cut a film", { assignTo: "grok" }));
  const raw = await office.grok.draftReply(card, "done: Cut");
  expect((await office.deliver(raw.subarray(0, raw.indexOf("\r\n\r\n") + 4), { size: 40 * MB })).fate).toBe("failed");
  expect((await office.grok.nextMail("refusal")).text).toMatch(/too_large.*35 MB/);
});

test("blobs come back whole from chunks of at most 1 MB, and loose ones are cleared", async ({ office }) => {
  const { store } = office.gateway;
  const items = [0, 1, MB - 1, MB, MB + 1, 3 * MB].map((size) => ({ bytes: Buffer.alloc(size, `${size}`) }));
  for (const { blob, bytes } of await writeBlobs(store, items, office.now())) {
    expect((await readBlob(store, blob, bytes.length)).equals(bytes)).toBe(true);
  }
  expect(query(office, "select max(length(bytes)) from chunks")).toBe(MB);
  await office.muse.upload("kept.txt", "Kept");
  office.skip(HOUR);
  await tidy(office.gateway);
  expect(query(office, "select count(*) from chunks")).toBe(1);
});

test("a large blob is copied from SQLite's log a chunk at a time", async ({ office }) => {
  query(office, "pragma wal_checkpoint(TRUNCATE)");
  await writeBlobs(office.gateway.store, [{ bytes: Buffer.alloc(10 * MB) }], office.now());
  expect(statSync(`${office.path}-wal`).size).toBeLessThan(2 * MB);
});

test("a large blob is stored though SQLite's log cannot be copied", async ({ office }) => {
  const { store } = office.gateway;
  const bytes = Buffer.alloc(2 * MB, "film");
  const pragma = vi.spyOn(Database.prototype, "pragma").mockImplementation(() => {
    throw new Database.SqliteError("database or disk is full", "SQLITE_FULL");
  });
  const [{ blob }] = await writeBlobs(store, [{ bytes }], office.now()).finally(() => pragma.mockRestore());
  expect((await readBlob(store, blob, bytes.length)).equals(bytes)).toBe(true);
});

test("past 200 MB, unapplied mail is pruned, strangers' first and oldest first", async ({ office }) => {
  const held = async (from) => (await office.grok.write({ signed: false, from, text: "Hello" })).id;
  const ids = [await held("grok@agents.test"), await held("one@other.test"), await held("two@other.test")];
  query(office, `update inbox set stored_bytes = ${90 * MB} returning id`);
  office.skip(MINUTE);
  await tidy(office.gateway);
  const shown = await Promise.all(ids.map((id) => office.owner.must("GET", `/v1/mail/${id}`)));
  expect(shown.map(({ text }) => text !== undefined)).toEqual([true, false, true]);
  expect((await office.owner.http("POST", `/v1/mail/${ids[1]}/release`, { member: "grok" })).body.detail).toContain(
    "pruned",
  );
  expect(query(office, "select count(distinct blob) from chunks")).toBe(2);
});

test("the database is in WAL mode and private, and one from a newer release is refused", async ({ office }) => {
  expect(query(office, "pragma journal_mode")).toBe("wal");
  expect(statSync(office.path).mode & 0o077).toBe(0);
  query(office, "insert into __drizzle_migrations (hash, created_at) values ('next', 9e15) returning hash");
  await expect(openSqlite(office.path)).rejects.toThrow(/newer release/);
});
