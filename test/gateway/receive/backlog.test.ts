// More mail than one batch holds, so that the next batch is read while one is applied.

import { expect } from "vitest";
import { MailApplier } from "../../../src/gateway/receive/apply-mail.ts";
import { StoreUnavailable } from "../../../src/store/store.ts";
import { test } from "../../support/office.ts";

const words = Array.from({ length: 230 }, (_, n) => `Part ${n} is cut.`);

/** Gives a function that reads the notes that were applied. */
async function backlog(office) {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const card = await office.grok.nextCard(task);
  const raws = await Promise.all(words.map((note) => office.grok.draftReply(card, note, { client: "bare" })));
  await office.intake.store(raws.map((raw) => ({ raw, size: raw.length, arrivedAt: office.now(), origin: "inbox" })));
  return async () => (await office.task(task)).activity.slice(1).map(({ note }) => note);
}

/** Has `then` take the place of reading the mail with these words, and gives the way to undo that. */
function instead({ gateway }, note, then) {
  const { read } = gateway.reader;
  gateway.reader.read = (raw) => (Buffer.from(raw).includes(note) ? then() : read(raw));
  return () => Object.assign(gateway.reader, { read });
}

test("a backlog is applied once and in order", async ({ office }) => {
  const notes = await backlog(office);
  await office.settle();
  expect(await notes()).toEqual(words);
});

test.for([3, 150])("mail %i of a backlog cannot be read, and the rest keep their order", async (bad, { office }) => {
  const notes = await backlog(office);
  instead(office, words[bad], () => Promise.reject(new Error("The parser choked")));
  await office.settle();
  expect(await notes()).toEqual(words.toSpliced(bad, 1));
  expect((await office.fates()).filter((fate) => fate === "failed")).toHaveLength(1);
});

test("a fault of the database is blamed neither on its batch nor on the one read ahead", async ({ office }) => {
  const notes = await backlog(office);
  const mend = instead(office, words[3], () => Promise.reject(new StoreUnavailable("SQLITE_FULL")));
  for (let n = 0; n < 5; n++) await expect(office.applier.step()).rejects.toThrow(StoreUnavailable);
  mend();
  await office.settle();
  expect(await notes()).toEqual(words);
});

test("after a death with a batch read ahead, the next process applies it once", async ({ office }) => {
  const notes = await backlog(office);
  await new MailApplier(office.gateway, office.mailbox).step();
  expect(await notes()).toEqual(words.slice(0, 100));
  await office.settle();
  expect(await notes()).toEqual(words);
});

test("after a clean stop, what was read ahead is applied together", async ({ office }) => {
  const notes = await backlog(office);
  const stopped = new MailApplier(office.gateway, office.mailbox);
  await stopped.step();
  await stopped.stop();
  await office.applier.step();
  expect(await notes()).toEqual(words.slice(0, 200));
});

test("a change by HTTP does not wait for the end of a batch", async ({ office }) => {
  await backlog(office);
  const { store } = office.gateway;
  const asks = store.shouldCommit.bind(store);
  let request = null;
  store.shouldCommit = () => {
    request ??= store.transaction((tx) => tx.inbox.head());
    return asks();
  };
  await office.applier.step();
  expect(await request).toBeLessThan(100);
});
