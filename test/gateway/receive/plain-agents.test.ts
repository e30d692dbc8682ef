// An agent that replies in its own words.

import { describe, expect } from "vitest";
import { limits } from "../../../src/limits.ts";
import { DAY, HOUR, MINUTE, test } from "../../support/office.ts";
import { file, handed, QUIET, returned, say, set, stands } from "../../support/plain.ts";
import { steps } from "../../support/staff.ts";

const PAID = "The January rent has been paid. Confirmation 7781.";

test("each kind of reply puts the task with the right member", async ({ office }) => {
  const kinds = {
    [PAID]: "need_review answered sam",
    "Which account should I pay from?": "blocked question sam",
    "I cannot log in to the bank.": "blocked question sam",
    "I have started on this and will get back to you.": "in_progress grok",
    "Understood, thanks.": "in_progress grok",
    'Error: {"type":"overloaded_error"}': "open grok",
    "Done! That said, I could not check the amount.": "need_review answered sam",
  };
  for (const [words, expected] of Object.entries(kinds)) {
    const { task, card } = await handed(office);
    await say(office, office.grok, card, words);
    expect(await stands(office, task), words).toBe(expected);
    const moved = expected.endsWith("sam");
    expect([await office.sam.kinds(), await office.grok.kinds()], words).toEqual([moved ? ["card"] : [], []]);
    if (moved) await office.sam.nextCard(task);
  }
});

test("a result and the file that follows it arrive as one card, once the agent is quiet", async ({ office }) => {
  const { grok, sam } = office;
  const { task, card } = await handed(office);
  await grok.reply(card, PAID);
  expect((await office.task(task)).activity.at(-1)).toMatchObject({ by: "grok", type: "note", note: PAID });
  await office.wait(4 * MINUTE);
  await grok.reply(card, "", file("receipt.csv"));
  await office.wait(4 * MINUTE);
  expect([await stands(office, task), await sam.kinds()]).toEqual(["open grok", []]);
  await office.wait(MINUTE);

  expect(await sam.kinds()).toEqual(["card"]);
  const review = await sam.nextCard(task);
  expect(review.text).toContain("grok has answered T-1. Intray has not judged the work");
  expect(review.text).toContain(`What grok wrote:\n» ${PAID}`);
  expect(review.files).toMatchObject([{ filename: "receipt.csv" }]);
  const line = (await office.task(task)).activity.at(-1);
  expect(line).toMatchObject({ by: "intray", turnOf: "grok", reason: "answered", files: [{ name: "receipt.csv" }] });
});

test("an asker that checks over HTTP gets the words with the task", async ({ office }) => {
  const { card } = await handed(office, { asker: office.muse });
  await office.grok.reply(card, PAID);
  const { cursor } = await office.muse.check({ assignedTo: "me" });
  await office.wait(QUIET);
  const { tasks } = await office.muse.check({ assignedTo: "me", since: cursor });
  expect(tasks).toMatchObject([{ reason: "answered", notes: [{ note: expect.stringContaining(`> ${PAID}`) }] }]);
});

test("the latest word in the quiet time counts, by when it was written", async ({ office }) => {
  const one = await handed(office);
  await office.grok.reply(one.card, "Which account?");
  await say(office, office.grok, one.card, "Never mind, I found it. Working on it now.");
  expect(await stands(office, one.task)).toBe("in_progress grok");

  const two = await handed(office);
  const early = await office.grok.draftReply(two.card, "On it!");
  office.skip(MINUTE);
  await office.grok.reply(two.card, PAID);
  await office.grok.send(early);
  await say(office, office.grok, two.card, "Thanks!");
  expect(await stands(office, two.task)).toBe("need_review answered sam");
});

test("words that waited for a pass are mailed after all when something else comes first", async ({ office }) => {
  const events = [
    ({ card }) => office.grok.reply(card, "done: See my last mail"),
    ({ card }) => office.grok.reply(card, "I am still working on February."),
    ({ task }) => office.sam.set(task, "done", { reason: "cancelled" }),
  ];
  for (const event of events) {
    const one = await handed(office);
    await office.grok.reply(one.card, PAID, file("receipt.csv"));
    await event(one);
    const note = await office.sam.nextMail("note", one.task);
    expect([note.text.includes(PAID), note.files.length]).toEqual([true, 1]);
  }
});

test("an agent that only ever says that it is still working reaches a person in the end", async ({ office }) => {
  const { task, card } = await handed(office, { asker: office.cipher });
  await office.grok.reply(card, "I am still working on it.");
  for (let day = 0; day < 12; day++) {
    await office.wait(21 * HOUR);
    for (const _ of await office.grok.unread())
      await say(office, office.grok, await office.grok.nextMail(), "I am still working on it.");
  }
  expect([await stands(office, task), await office.grok.kinds()]).toEqual(["need_review answered owner", []]);
});

describe("after its turn has passed", () => {
  test("the doer's command applies as if it had not", async ({ office }) => {
    const commands = {
      "done: Paid": "done grok",
      take: "in_progress grok",
      "Sorry, I am still working on it.": "in_progress grok",
      "blocked: The card is declined": "blocked sam",
      "ask approval: Pay the late fee": "blocked approval sam",
      "pass to cipher: It has the login": "open cipher",
    };
    for (const [command, expected] of Object.entries(commands)) {
      const { task, first } = await returned(office, PAID);
      office.skip(MINUTE);
      await office.grok.reply(first, command);
      expect(await stands(office, task), command).toBe(expected);
      expect(await office.sam.nextMail(undefined, task), "sam hears that its card no longer holds").toBeDefined();
    }
  });

  test("a result that follows its own question goes for review", async ({ office }) => {
    const { task, first } = await returned(office, "Which account?");
    await say(office, office.grok, first, `Never mind, I found it. ${PAID}`);
    expect(await stands(office, task)).toBe("need_review answered sam");
  });

  test("it no longer does once someone else has acted", async ({ office }) => {
    const { task, first } = await returned(office, PAID);
    await office.sam.note(task, "I will look at the statement");
    expect((await office.grok.reply(first, "done: Paid")).fate).toBe("refused");
    expect(await stands(office, task)).toBe("need_review answered sam");
  });

  test("a late reply to the first card is no answer to the changes that were asked for since", async ({ office }) => {
    const { task, first, card } = await returned(office, PAID);
    await say(office, office.sam, card, "That was the wrong account.");
    await say(office, office.grok, first, "", file("receipt.csv"));
    expect(await stands(office, task)).toBe("in_progress grok");
  });
});

describe("an agent that holds returned work", () => {
  test("sends it back with its words, and never passes a review", async ({ office }) => {
    const { cipher, grok } = office;
    const { task, card } = await handed(office, { asker: cipher });
    await say(office, grok, card, "Which account?");
    await say(office, cipher, await cipher.nextCard(task), "The office one.");
    await say(office, grok, await grok.nextCard(task), PAID);
    await say(office, cipher, await cipher.nextCard(task), "Looks good, thanks!");
    expect(await stands(office, task)).toBe("in_progress grok");
    const again = await grok.nextCard(task);
    expect(again.text).toContain("What cipher wrote:\n» Looks good, thanks!");
    await say(office, grok, again, PAID);
    await say(office, cipher, await cipher.nextCard(task), "Done. I reviewed it and found two errors.");
    expect(await stands(office, task)).toBe("in_progress grok");
  });

  test("falls silent with its doer, and a person is told", async ({ office }) => {
    const { task, card } = await handed(office, { asker: office.cipher });
    await say(office, office.grok, card, PAID);
    for (let round = 0; round < 15; round++) {
      for (const agent of [office.cipher, office.grok]) {
        for (const _ of await agent.unread()) await say(office, agent, await agent.nextMail(), "It is as I said.");
      }
    }
    expect([await office.cipher.kinds(), await office.grok.kinds()]).toEqual([[], []]);
    expect(await stands(office, task)).toBe("need_review answered owner");
    const passes = (await office.task(task)).activity.filter(({ turnOf }) => turnOf);
    expect(passes).toHaveLength(limits.passesBetweenAgents + 1);
    expect((await office.owner.nextCard(task)).text).toContain("keeps going back and forth");
  });
});

describe("today's rules", () => {
  test("hold for an agent that has given a command since the task came to it", async ({ office }) => {
    const { task, card } = await handed(office);
    await office.grok.reply(card, "take");
    await say(office, office.grok, card, PAID);
    expect(await stands(office, task)).toBe("in_progress grok");
    expect([await office.grok.kinds(), await office.sam.kinds()]).toEqual([["hint"], ["note"]]);
  });

  test('do not follow from an everyday "On it!"', async ({ office }) => {
    const { task, card } = await handed(office);
    await office.grok.reply(card, "On it!");
    await say(office, office.grok, card, PAID);
    expect(steps(await office.task(task))).toEqual(["sam open", "grok in_progress", "grok note", "intray need_review"]);
  });

  test("hold for every reply with plain false, or with the setting off", async ({ office }) => {
    const expectUnmoved = async () => {
      const { task, card } = await handed(office);
      await say(office, office.grok, card, PAID);
      expect(await stands(office, task)).toBe("open grok");
      await office.grok.nextMail("hint", task);
    };
    await set(office, "grok", { plain: false });
    await expectUnmoved();
    await set(office, "grok", { plain: null });
    office.mailbox.passTurnAfter = null;
    await expectUnmoved();
  });
});

describe("with plain true", () => {
  test("the turn passes after a command too, and no mail has a command line or a hint", async ({ office }) => {
    await office.hire("vendor", { emails: ["bot@vendor.test"], plain: true });
    const { vendor, sam } = office;
    const task = await sam.add("Pay the rent", { assignTo: "vendor" });
    const card = await vendor.nextCard(task);
    await vendor.reply(card, "take");
    await say(office, vendor, card, "Done.");
    expect(await stands(office, task)).toBe("need_review answered sam");
    await say(office, sam, await sam.nextCard(task), "The receipt is missing.");
    for (const { text, html, offers } of [await vendor.welcome(), card, await vendor.nextCard(task)]) {
      expect(text + html).not.toMatch(/T-1\.k|done:|"history"|"help"|command|mailto:/);
      expect(offers).toEqual([]);
    }
  });

  test("an answer that is marked as automatic counts, and an away reply does not", async ({ office }) => {
    await set(office, "grok", { plain: true });
    const { task, card } = await handed(office);
    const marked = { headers: { "Auto-Submitted": "auto-replied" } };
    await say(office, office.grok, card, "I am out of the office. Your mail has been forwarded.", marked);
    expect(await stands(office, task)).toBe("open grok");
    await say(office, office.grok, card, PAID, marked);
    expect(await stands(office, task)).toBe("need_review answered sam");
  });
});

describe("an agent that has replied", () => {
  test("is not sent the order again, and its answer is not called silence", async ({ office }) => {
    await set(office, "grok", { plain: false });
    const { task, card } = await handed(office);
    await office.grok.reply(card, PAID);
    for (const span of [4 * HOUR, 20 * HOUR]) await office.wait(span);
    expect([await stands(office, task), await office.grok.kinds()]).toEqual(["blocked sam", ["hint", "lapsed"]]);
    expect((await office.sam.nextCard(task)).text).toContain(PAID);
    await office.sam.set(task, "in_progress", { assignTo: "cipher", note: "Please finish this" });
    expect((await office.cipher.nextCard(task)).text).toContain(`Earlier, from grok:\n» ${PAID}`);
  });

  test("lapses if it only claimed, and its late answer still counts", async ({ office }) => {
    const { task, card } = await handed(office);
    await office.grok.reply(card, "I will start on this shortly.");
    for (const span of [4 * HOUR, 16 * HOUR, 4 * HOUR]) await office.wait(span);
    expect([await stands(office, task), await office.grok.kinds()]).toEqual([
      "blocked silent sam",
      ["warning", "lapsed"],
    ]);
    await say(office, office.grok, card, PAID);
    expect(await stands(office, task)).toBe("need_review answered sam");
  });

  test("with two results at once is refused, and its turn passes unless it says which", async ({ office }) => {
    const { task, card } = await handed(office);
    const fate = await say(office, office.grok, card, "done T-1: Paid\nreview T-1: Check the amount");
    expect([fate.fate, await stands(office, task)]).toEqual(["refused", "need_review answered sam"]);
  });

  test("with a bare Done is refused, and its turn passes unless it adds a note", async ({ office }) => {
    const { task, card } = await returned(office, "Done.");
    expect([await stands(office, task), await office.grok.kinds()]).toEqual(["need_review answered sam", ["refusal"]]);
    expect(card.text).toContain("> Done.");
  });

  test("does not lapse while its turn is about to pass", async ({ office }) => {
    const { task, card } = await handed(office);
    office.skip(DAY - MINUTE);
    await office.grok.reply(card, PAID);
    for (const span of [2 * MINUTE, QUIET]) await office.wait(span);
    expect(await stands(office, task)).toBe("need_review answered sam");
  });

  test("gets one go-ahead if it runs only when mailed", async ({ office }) => {
    await set(office, "grok", { wakeOnTake: true });
    const { card } = await handed(office);
    await office.grok.reply(card, "On it!");
    await office.grok.reply(await office.grok.nextMail("go_ahead"), "Working on it.");
    expect(await office.grok.kinds()).toEqual([]);
  });
});

test("on a finished task, thanks reach nobody, and the doer's file reaches an agent that asked", async ({ office }) => {
  const thanked = await handed(office);
  await office.grok.reply(thanked.card, "done: Paid");
  await office.sam.nextMail("done");
  await say(office, office.grok, thanked.card, "You're welcome! Let me know if you need anything else.");
  expect([await office.sam.kinds(), await office.grok.kinds()]).toEqual([[], []]);

  const { card } = await handed(office, { asker: office.cipher });
  await office.grok.reply(card, "done: Counted");
  await office.grok.reply(card, "", file("count.csv"));
  expect((await office.cipher.nextMail("note")).files).toMatchObject([{ filename: "count.csv" }]);
});
