// Makes test/fixtures/release-1. It is not part of the suite, since only the code of commit 1dd541d may write that list.
// In a checkout of that commit, with pg_dump on PATH, copy this file to test/gateway/make.test.ts and run:
//
//   npm run build && npx vitest run --project all test/gateway/make.test.ts

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { version } from "../../src/server/version.ts";
import { exportList } from "../../src/store/copy/export.ts";
import { MINUTE, openOffice } from "../support/office.ts";

// Each file draws its own fixed series of values, so both databases get the same ids, keys and tokens.
const draws = vi.hoisted(() => new Map());
vi.mock("node:crypto", async (original) => {
  const crypto = await original();
  function draw() {
    const [caller] = new Error().stack.split("\n")[3].match(/[\w-]+\.ts/);
    draws.set(caller, (draws.get(caller) ?? 0) + 1);
    return crypto.hash("sha512", `${caller} ${draws.get(caller)}`, "buffer");
  }
  const asUuid = (bytes) => bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  return { ...crypto, randomBytes: (size) => draw().subarray(0, size), randomUUID: () => asUuid(draw()) };
});

const folder = join(import.meta.dirname, "../fixtures/release-1");
const save = (name, content) => writeFileSync(join(folder, name), content);

/** Gives the cards that are left to answer. */
async function fill(office) {
  const { owner, muse, grok, cipher, sam } = office;
  for (const name of ["quiz", "rebuff", "prose", "maker"]) {
    await office.hire(name, { role: "agent", emails: [`${name}@agents.test`] });
  }
  const { quiz, rebuff, prose, maker } = office;
  async function mailed(fate, send) {
    office.skip(MINUTE);
    const mail = await send();
    expect(mail.fate, mail.reason).toBe(fate);
  }
  const reply = (fate, who, card, words, fields) =>
    mailed(fate, () => who.reply(card, words, { client: "bare", ...fields }));

  await muse.must("POST", "/v1/notebook", { topic: "film", text: "The café's logo goes last 🎬" });
  const file = (await muse.upload("shots.bin", Uint8Array.of(0, 39, 92, 13, 10, 255))).body;
  const brief = { goal: "A trailer of 30 seconds" };
  const open = await muse.add("Cut a trailer", { assignTo: "grok", topic: "film", files: [file.id], brief });
  const cards = { open: await grok.nextCard(open) };

  // cipher has an address and gets cards, but moves its tasks only over HTTP.
  const started = await sam.add("Plan the trip", { assignTo: "cipher", note: "Two nights.\nIt's for Friday." });
  await cipher.nextCard(started);
  await cipher.set(started, "in_progress");

  const review = await sam.add("Write the notes", { assignTo: "grok" });
  await reply("applied", grok, await grok.nextCard(review), "review: Written, in two pages");
  cards.review = await sam.nextCard(review);

  const blocked = await muse.add("Book a room", { assignTo: "cipher" });
  await cipher.set(blocked, "blocked", { note: "The hotel is full" });

  const subtask = await cipher.add("Buy the tickets", { assignTo: "grok", parent: started.id });
  await reply("applied", grok, await grok.nextCard(subtask), "ask approval: Buy the 09:40");
  cards.approval = await sam.nextCard(subtask);

  const done = await sam.add("Find a font", { assignTo: "cipher" });
  await cipher.set(done, "need_review", { note: "Garamond" });
  await reply("applied", sam, await sam.nextCard(done), "approve", { signed: true });
  await mailed("applied", () => sam.write({ subject: "Status", text: "list" }));

  await mailed("applied", () => quiz.write({ subject: "Status", text: "list" }));
  await mailed("refused", () => rebuff.write({ subject: "Finished", text: `done ${review.id}: All written` }));

  // This reply quotes its card, and so the commands that the card offers.
  const talked = await muse.add("Name the film", { assignTo: "prose" });
  await reply("noted", prose, await prose.nextCard(talked), "The second title reads better to me.", {
    client: "gmail",
  });

  await mailed("applied", () => maker.write({ subject: "Draw a poster", text: "To: muse\n\nIn blue, please." }));
  await mailed("held", async () =>
    office.deliver(await sam.draft({ from: "stranger@elsewhere.test", subject: "Hello", text: "May I join?" })),
  );

  // Nothing is sent after this, so the card stays queued.
  await owner.http("POST", "/v1/tasks", { title: "Mix the sound", assignTo: "grok" }, { "Idempotency-Key": "mix" });
  return cards;
}

async function answersOf(office) {
  const { members } = await office.owner.must("GET", "/v1/members");
  const tasks = [];
  const last = await office.gateway.store.read((tx) => tx.ids.last("tasks"));
  for (let id = 1; id <= last; id++) tasks.push(await office.task(`T-${id}`));
  const tokens = Object.fromEntries(members.map(({ name }) => [name, office[name].token]));
  return { at: office.now(), tokens, members, tasks };
}

function dumpSqlite(path) {
  const file = new Sqlite(path, { readonly: true });
  const ask = (query) => file.prepare(query).pluck().all();
  const schema = (type) =>
    ask(`select sql || ';' from sqlite_master where type = '${type}' and name not glob 'sqlite_*'`);
  const rowsOf = (table) => {
    const values = ask(`select 'quote("' || name || '")' from pragma_table_info('${table}')`).join(" || ',' || ");
    return ask(`select 'INSERT INTO ${table} VALUES (' || ${values} || ');' from ${table}`);
  };
  const tables = ask("select name from sqlite_master where type = 'table' and name not glob 'sqlite_*'");
  const lines = [
    "PRAGMA foreign_keys = OFF;",
    ...schema("table"),
    ...tables.flatMap(rowsOf),
    "DELETE FROM sqlite_sequence;",
    ...rowsOf("sqlite_sequence"),
    ...schema("index"),
  ];
  file.close();
  return `${lines.join("\n")}\n`;
}

/** It leaves out comments, psql's own commands and the session's settings, which differ between versions. */
function dumpPostgres(url) {
  return execFileSync("pg_dump", ["--inserts", "--no-owner", "--no-privileges", url], { encoding: "utf8" })
    .replace(/^(--.*|\\(un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog\.set_config.*)\n/gm, "")
    .replace(/;\n{2,}/g, ";\n")
    .trimStart();
}

test("the same list is made on both databases", async () => {
  mkdirSync(folder, { recursive: true });
  const made = [];
  // SQLite comes last, so the export that stays is of its list.
  for (const [dialect, dump] of Object.entries({ postgres: dumpPostgres, sqlite: dumpSqlite })) {
    process.env.DATABASE = dialect;
    draws.clear();
    const office = await openOffice();
    const cards = await fill(office);
    const answers = await answersOf(office);
    await exportList(office.gateway.store, join(office.folder, "export.jsonl"), version, () => {});
    const exported = readFileSync(join(office.folder, "export.jsonl"), "utf8");
    // Only PostgreSQL leases a mail that it sends, which moves its `due_at` by 15 seconds and so changes the checksum.
    const lines = exported.replaceAll(":15.000Z", ":00.000Z").split("\n").slice(0, -2);
    made.push({ lines, answers, keys: Object.values(cards).map(({ key }) => key) });

    save(`${dialect}.sql`, dump(office.database));
    save("export.jsonl", exported);
    save("answers.json", `${JSON.stringify(answers, null, 1)}\n`);
    for (const [name, { raw }] of Object.entries(cards)) save(`${name}.eml`, raw);
    await office.close();
  }
  // One export, one set of answers and one set of cards can then stand for both.
  expect(made[1]).toEqual(made[0]);
});
