// What is stored comes back as it was, and takes no more room than it needs.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, inject } from "vitest";
import { exportList } from "../../../src/store/copy/export.ts";
import { importList } from "../../../src/store/copy/import.ts";
import { openDatabase } from "../../../src/store/open.ts";
import { connect, rowsIn } from "../../support/bare-driver.ts";
import { newDatabase } from "../../support/databases.ts";
import { MB, openOffice, test } from "../../support/office.ts";

const LIKE_A_KEY = "k2abcdefghijklmnopqrs";

test("words that only look like keys stay, in notes and in files, and issued keys are masked", async ({ office }) => {
  const { muse, grok } = office;
  const task = await muse.add("Cut a film", { assignTo: "grok" });
  const card = await grok.nextCard(task);
  const words = (key) => `kubernetes2deployment,${LIKE_A_KEY},${key}`;
  const download = async ({ id }) => (await muse.http("GET", `/v1/files/${id}`)).text;

  await muse.note(task, words(card.key.toUpperCase()));
  await grok.reply(card, words(card.key), { attachments: [{ filename: "a.csv", content: words(card.key) }] });
  const { activity, files } = await office.task(task);
  expect(activity.slice(1).map(({ note }) => note)).toEqual([words("[key]"), words("[key]")]);
  expect(await download(files[0])).toBe(words("[key]"));
  expect((await muse.add(`${task.id}.${card.key}.${card.key}`)).title).toBe(task.id);
  expect(await download((await muse.upload("untyped.csv", words(card.key))).body)).toBe(words("[key]"));
  const entry = await muse.must("POST", "/v1/notebook", { topic: "film", text: words(card.key) });
  expect([entry.text, (await muse.add(words(card.key))).title]).toEqual([words("[key]"), words("[key]")]);

  // The key lies across the border of two chunks.
  const padding = " ".repeat(MB - 50);
  const attachments = [{ filename: "b.csv", content: `${padding}${words(card.key)}` }];
  await grok.reply(card, "More", { attachments });
  expect((await download((await office.task(task)).files[1])).slice(padding.length)).toBe(words("[key]"));
});

test("a write's stored answer does not grow with the history, and a repeat gets the first answer", async ({
  office,
}) => {
  const { muse, owner } = office;
  const task = await muse.add("Cut a film", { note: "n".repeat(20_000) });
  const write = (n) =>
    muse.http("POST", `/v1/tasks/${task.id}/notes`, { note: `${n}`.padEnd(4000, ".") }, { "Idempotency-Key": `${n}` });
  const answers = [];
  for (let n = 0; n < 30; n++) answers.push((await write(n)).text);

  const bare = await connect(office.database);
  const stored = await rowsIn(bare, { idempotency: ["answer"], answer_parts: ["fields"] });
  await bare.close();
  expect(JSON.stringify(stored).length).toBeLessThan(30 * 4000 * 0.5);

  await muse.must("PATCH", `/v1/tasks/${task.id}`, { title: "Another", note: "Short" });
  await muse.add("A part", { parent: task.id });
  await muse.set(task, "done", { files: [(await muse.upload("a.txt", "Film")).body.id] });
  await owner.must("PATCH", "/v1/members/muse", { name: "calliope" });
  for (const n of [0, 17, 29]) expect((await write(n)).text).toBe(answers[n]);
});

const pieces = ["a", " ", "é", "🎬", "\ud83d", "\0", "\u2028", "\ufeff", "\\", '"', "\n", '{"sha256":', "null"];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => `x${some.join("")}`);
const year = fc.constantFrom("0000", "0099", "1969", "2027", "9999", "20260", "275760", "-1", "999999");
const writes = fc.record({
  words: text,
  year,
  due: fc.constantFrom("9999-12-31T23:59:59-08:00", "0000-01-01T00:00:00+14:00", "2027-02-01T00:00:00Z"),
  from: fc.constantFrom("sam@people.test", "eve@elsewhere.test"),
  idLength: fc.constantFrom(4, 990),
});

test("whatever is accepted survives an export and an import, into either database", async ({ office }) => {
  const onPostgres = process.env.DATABASE === "postgres";
  // In the run on PostgreSQL this gives a list of each kind, and each is imported into each.
  const other = await openOffice({ database: join(office.folder, "other.db") });
  const accepted = { tasks: 0, farDates: 0 };
  for (const one of [office, other].slice(0, onPostgres ? 2 : 1)) {
    for (const [n, { words, year, due, from, idLength }] of fc.sample(writes, { seed: 15, numRuns: 40 }).entries()) {
      const body = {
        title: words,
        note: words,
        topic: words,
        brief: { due, goal: words },
        material: [{ source: words, text: words }],
      };
      const { status } = await one.muse.http("POST", "/v1/tasks", body, { "Idempotency-Key": `${n}` });
      if (status === 201) accepted.tasks++;
      const id = Array.from(randomBytes(idLength), (byte, at) =>
        String.fromCodePoint(0x4e00 + byte * 64 + (at % 64)),
      ).join("");
      const headers = `From: ${from}\r\nTo: intray@gateway.test\r\nDate: 25 Dec ${year} 10:00 +0000\r\nMessage-ID: <${id}@x>`;
      await one.arrive(Buffer.from(`${headers}\r\nSubject: ${words}\r\n\r\n${words}`), { origin: "local" });
      if (year === "20260") accepted.farDates++;
    }
    await one.settle();

    const first = join(one.folder, "first.jsonl");
    await exportList(one.gateway.store, first, "0.1.0", () => {});
    const targets = [join(one.folder, "copy.db"), ...(onPostgres ? [await newDatabase(inject("postgres"))] : [])];
    for (const [at, url] of targets.entries()) {
      const copy = await openDatabase(url);
      const second = join(one.folder, `second-${at}.jsonl`);
      await importList(copy, first, { release: "0.1.0", asBackup: false, progress() {} });
      await exportList(copy, second, "0.1.0", () => {});
      await copy.close();
      expect(readFileSync(second, "utf8")).toBe(readFileSync(first, "utf8"));
    }
    expect(readFileSync(first, "utf8")).toContain('"+020260-12-25');
  }
  await other.close();
  expect(Math.min(accepted.tasks, accepted.farDates * 10)).toBeGreaterThan(20);
});

test("an upload is refused whole if it is too large, has two files or breaks off", async ({ office }) => {
  const send = async (body, type = "multipart/form-data; boundary=b") => {
    const headers = { Authorization: `Bearer ${office.muse.token}`, "Content-Type": type };
    return (await office.request("/v1/files", { method: "POST", headers, body })).status;
  };
  const part = (content) =>
    `--b\r\nContent-Disposition: form-data; name="file"; filename="a.bin"\r\n\r\n${content}\r\n`;
  expect(await send(`${part("x".repeat(25 * MB + 1))}--b--\r\n`)).toBe(413);
  expect(await send(`${part("One")}${part("Two")}--b--\r\n`)).toBe(422);
  expect(await send(part("Cut short"))).toBe(422);
  expect(await send("--b--\r\n")).toBe(422);
  for (const bad of ['boundary=""', "xboundary=b"]) expect(await send("x", `multipart/form-data; ${bad}`)).toBe(422);
  expect(await send(`${part("")}--b--\r\n`)).toBe(201);
  expect((await office.muse.upload('a"é".txt', "")).body.name).toBe('a"é".txt');
  const bare = await connect(office.database);
  expect(await bare.rows("select size from files")).toEqual([{ size: 0 }, { size: 0 }]);
  await bare.close();
});
