import { expect, test } from "vitest";
// The worker is a file of the build.
import { createReaderPool } from "../../dist/cli/reader-pool.js";

const mail = (subject) => Buffer.from(`From: grok@agents.test\r\nSubject: ${subject}\r\n\r\nHello`);

test("mails that go to the worker together each get their own answer", async () => {
  const pool = createReaderPool();
  const [first, broken, last] = await Promise.allSettled([mail("One"), null, mail("Three")].map(pool.read));
  await pool.close();
  expect([first.value.subject, broken.status, last.value.subject]).toEqual(["One", "rejected", "Three"]);
});
