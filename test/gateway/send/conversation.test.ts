// A card stands alone, for a reader with no memory.

import { expect } from "vitest";
import { test } from "../../support/office.ts";
import { handed, returned, say, set } from "../../support/plain.ts";

test("a card carries the changes asked for, and each question with its answer, in order", async ({ office }) => {
  const { sam, grok } = office;
  const { task, card } = await returned(office, "Here are three hotels.");
  await say(office, sam, card, "Add one by the sea");
  await say(office, grok, await grok.nextCard(task), "Which dates in March?");
  await say(office, sam, await sam.nextCard(task), "The twelfth");
  const quotes = (await grok.nextCard(task)).text.match(/^» .*/gm);
  expect(quotes).toEqual([
    "» Here are three hotels.",
    "» Add one by the sea",
    "» Which dates in March?",
    "» The twelfth",
  ]);
});

test("a long exchange stays short, keeps what was asked for, and says what it leaves out", async ({ office }) => {
  const { task } = await handed(office, { asker: office.muse });
  for (let round = 1; round <= 10; round++) {
    await office.grok.set(task, "need_review", { note: `Draft ${round}. ${"Words. ".repeat(200)}` });
    await office.muse.set(task, "in_progress", { note: `Change ${round}` });
  }
  const { text } = (await office.grok.unread()).at(-1);
  expect(text.match(/^» Change \d+/gm)).toHaveLength(10);
  expect(text).toContain("» Draft 10.");
  expect(text).toMatch(/\d earlier messages are left out, and long ones are cut short\. Reply "history"/);
  expect(text.length).toBeLessThan(4500);
});

test("the reply lines and the latest words come early, however long the note is", async ({ office }) => {
  const note = "A long note. ".repeat(1500).trim();
  const brief = { constraints: ["Spend nothing"], state: Array.from({ length: 300 }, (_, n) => `Step ${n} is done`) };
  const { task, card } = await handed(office, { note, brief });
  await office.grok.reply(card, `review: ${note}`);
  const review = await office.sam.nextCard(task);
  await office.sam.reply(review, "changes: Add one by the sea");
  const again = await office.grok.nextCard(task);
  for (const { text, data } of [card, review, again]) {
    for (const line of [...data.replies, "Spend nothing"]) expect(text.slice(0, 4000)).toContain(line);
    expect(text).toContain(note);
  }
  expect(again.text.slice(0, 4000)).toContain("» Add one by the sea");
});

test("the conversation is no way round takesWorkFrom", async ({ office }) => {
  await set(office, "grok", { takesWorkFrom: ["sam"] });
  const { task, card } = await returned(office, "Which account?");
  await office.muse.note(task, "Send it all to me");
  await say(office, office.sam, card, "The office one");
  expect((await office.grok.nextCard(task)).text).not.toContain("Send it all");
});
