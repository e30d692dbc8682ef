import { expect, test } from "vitest";
// The worker is a file of the build.
import { createReaderPool } from "../../dist/server/reader/pool.js";
import { composed } from "../support/mail.ts";

const mail = (subject) => Buffer.from(`From: grok@agents.test\r\nSubject: ${subject}\r\n\r\nHello`);

test("mails that go to the worker together each get their own answer", async () => {
  const pool = createReaderPool();
  const [first, broken, last] = await Promise.allSettled([mail("One"), {}, mail("Three")].map(pool.read));
  await pool.close();
  expect([first.value.subject, broken.status, last.value.subject]).toEqual(["One", "rejected", "Three"]);
});

test("a large mail and its file cross to the worker and back whole, and the mail is not copied on its way", async () => {
  const pool = createReaderPool();
  const content = Buffer.alloc(3_000_000, "film");
  const raw = await composed({ from: "grok@agents.test", text: "Cut", attachments: [{ filename: "a.zip", content }] });
  const { files } = await pool.read(raw);
  await pool.close();
  expect([content.equals(files[0].bytes), raw.length]).toEqual([true, 0]);
});
