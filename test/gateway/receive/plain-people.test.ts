// A person who replies in their own words.

import { describe, expect } from "vitest";
import { MINUTE, test } from "../../support/office.ts";
import { file, handed, returned, say, set, stands } from "../../support/plain.ts";

const cards = {
  review: "Here are three hotels: Avenida, Baixa and Chiado.",
  question: "Should I keep the Friday booking?",
  approval: "ask approval: Delete the old branches",
  done: "done: Booked",
};

/** What each reply leaves: where the task stands, the decision on an approval, and sam's next mail. */
const table = {
  review: {
    "Looks good, thanks!": "done grok",
    "Passt so. Danke!\n\nGruß\nJörn": "done grok",
    Accepted: "done grok",
    "Approved. But the second one is closed.": "in_progress grok",
    "Add one by the sea": "in_progress grok",
    "Looks good, but the second is full.": "in_progress grok",
    "No.": "in_progress grok",
    "Go for it": "need_review answered sam, clarify",
    "Looks good if Jo agrees": "need_review answered sam, clarify",
    "Thanks!": "need_review answered sam, clarify",
    "Let me ask Jo": "need_review answered sam",
    "Where did you find these?": "need_review answered sam, hint",
    "Cancel this, the open day is off": "done cancelled grok",
    "The third is too dear. Drop it.": "need_review answered sam, clarify",
    "Give this to cipher": "need_review answered sam, hint",
  },
  question: {
    "The twelfth": "in_progress grok",
    "Yes, go ahead. Thanks!": "in_progress grok",
    No: "in_progress grok",
    "Approved.": "in_progress grok",
    "Done, I have shared it": "in_progress grok",
    "Looks good": "in_progress grok",
    "let me ask Jo": "blocked question sam",
    Cancel: "blocked question sam, clarify",
    "Cancel it": "blocked question sam, clarify",
    "Cancel the whole thing, we lost the job.": "done cancelled grok",
  },
  approval: {
    "Yes, go ahead. Thanks!": "in_progress grok, approve",
    "Go for it": "in_progress grok, approve",
    "Yes, delete them.": "in_progress grok, approve",
    "No, QA still uses them": "in_progress grok, deny",
    "Looks good": "blocked approval sam, clarify",
    "Yes, but only the merged ones": "blocked approval sam, clarify",
    "cancel it": "blocked approval sam, clarify",
    "Approved. But only the merged ones.": "blocked approval sam, clarify",
    "approve: But only the merged ones.": "in_progress grok, approve",
    "Yes\n\nThanks,\nSam\nBudget is 400 max": "blocked approval sam, clarify",
    "Which ones?": "blocked approval sam, hint",
  },
  done: {
    "Perfect, thanks so much!": "done grok",
    "Thanks, but the date is wrong.": "done grok, hint",
  },
};

for (const [kind, replies] of Object.entries(table)) {
  test(`a word is clear only for the card that it answers: ${kind}`, async ({ office }) => {
    for (const [words, expected] of Object.entries(replies)) {
      const { task, card } = await returned(office, cards[kind]);
      await say(office, office.sam, card, words);
      const decision = (await office.task(task)).decisions?.at(-1)?.decision;
      const told = (await office.sam.unread())
        .filter(({ data }) => data.identifier === task.id)
        .map(({ kind }) => kind);
      expect([await stands(office, task), decision ?? [], told].flat().join(", "), words).toBe(expected);
    }
  });
}

describe("the short question", () => {
  async function asked(office, kind, words) {
    const { task, card } = await returned(office, cards[kind]);
    await office.sam.reply(card, words, { signed: true });
    return { task, card, question: await office.sam.nextMail("clarify", task) };
  }

  test("comes at once and once, and the first words go along with the decision", async ({ office }) => {
    const { task, card, question } = await asked(office, "approval", "Fine by me if they are merged");
    await say(office, office.sam, card, "I suppose so");
    expect([await office.sam.kinds(), await office.grok.kinds()]).toEqual([[], []]);
    await office.sam.reply(question, "Yes", { signed: true });
    const note = "Fine by me if they are merged\nI suppose so";
    expect((await office.task(task)).decisions).toMatchObject([{ decision: "approve", by: "sam", note }]);
    expect((await office.grok.nextCard(task)).text.split("if they are merged")).toHaveLength(2);
  });

  test("is settled by yes or no", async ({ office }) => {
    const ends = [
      ["review", "Go for it", "yes", "done grok"],
      ["review", "Go for it", "no", "in_progress grok"],
      ["review", "Go for it", "OK, thanks", "need_review answered sam"],
      ["approval", "Hmm", "Noted", "blocked approval sam"],
      ["question", "Cancel it", "Got it, thanks", "blocked question sam"],
      ["approval", "Hmm", "no", "in_progress grok"],
      ["approval", "Cancel it", "Yes, cancel it", "done cancelled grok"],
      ["approval", "Cancel it", "no", "in_progress grok"],
      ["question", "Cancel it", "yes", "done cancelled grok"],
      ["question", "Cancel it", "no", "in_progress grok"],
    ];
    for (const [kind, first, second, expected] of ends) {
      const { task, question } = await asked(office, kind, first);
      await office.sam.reply(question, second, { signed: true });
      const { activity, decisions = [] } = await office.task(task);
      expect(await stands(office, task), `${first}, then ${second}`).toBe(expected);
      expect(decisions.map(({ decision }) => decision)).not.toContain("approve");
      if (expected.endsWith("sam")) await office.sam.nextMail("hint", task);
      else expect(activity.at(-1).note).toContain(first);
    }
  });

  test("has buttons that work with no plus address", async ({ office }) => {
    office.post.plusAddressing = false;
    const { task, question } = await asked(office, "review", "Hmm");
    const link = new URL(/href="([^"]+)"[^>]*>Yes/.exec(question.html)[1].replaceAll("&amp;", "&"));
    await office.sam.write({ subject: link.searchParams.get("subject"), text: link.searchParams.get("body") });
    expect(await stands(office, task)).toBe("done grok");
  });

  test("decides nothing once the task has moved on", async ({ office }) => {
    const { task, question } = await asked(office, "review", "Hmm");
    await office.sam.set(task, "in_progress", { note: "One more" });
    await office.grok.set(task, "blocked", { reason: "approval", note: "Pay the deposit" });
    await say(office, office.sam, question, "yes");
    expect(await stands(office, task)).toBe("blocked approval sam");
    await office.sam.nextMail("hint", task);
  });
});

test("a key alone cannot approve, in any words", async ({ office }) => {
  const { task, card } = await returned(office, cards.approval);
  expect((await office.sam.reply(card, "Go for it!")).fate).toBe("held");
  expect(await stands(office, task)).toBe("blocked approval sam");
});

test("praise in reply to the receipt passes no review that came later", async ({ office }) => {
  const { task: id } = await office.sam.write({ subject: "Find hotels", text: "grok, please" });
  const receipt = await office.sam.nextMail("receipt");
  await say(office, office.grok, await office.grok.nextCard(), cards.review);
  await say(office, office.sam, receipt, "Great, thanks!");
  expect([await stands(office, id), await office.sam.kinds()]).toEqual(["need_review answered sam", ["card", "hint"]]);
});

test("work under way is cancelled by a clear word, and an order that moves nothing is answered once", async ({
  office,
}) => {
  const { sam, grok } = office;
  const { task: id } = await sam.write({ subject: "Book the hall", text: "grok, please" });
  const receipt = await sam.nextMail("receipt");
  await grok.nextCard();
  await sam.reply(receipt, "The big one, if it is free.");
  expect(await sam.kinds()).toEqual([]);
  for (const order of ["Please hold off", "Give it to cipher instead"]) await sam.reply(receipt, order);
  expect((await sam.nextMail("hint")).text).toContain("Your reply has not changed the task");
  await sam.reply(receipt, "Cancel this, the open day is off");
  expect([await stands(office, id), await sam.kinds()]).toEqual(["done cancelled grok", []]);
  expect((await grok.nextMail("stop")).text).toContain("the open day is off");
});

test("putting an answer off calls its pass off", async ({ office }) => {
  const { task, card } = await returned(office, cards.question);
  await office.sam.reply(card, "Keep it");
  office.skip(MINUTE);
  await say(office, office.sam, card, "Hang on, let me ask Jo");
  expect(await stands(office, task)).toBe("blocked question sam");
  expect((await office.grok.nextMail("note", task)).text).toContain("» Keep it");
});

test("kind words do not take back a change that was just asked for", async ({ office }) => {
  const { task, card } = await returned(office, cards.review);
  await office.sam.reply(card, "Add one by the sea");
  await say(office, office.sam, card, "Great work!");
  expect((await office.grok.nextCard(task)).text).toContain("» Add one by the sea");
});

test("praise passes no review in reply to a note that asks, but does in reply to the result's file", async ({
  office,
}) => {
  const { task, first } = await returned(office, cards.review);
  await office.owner.note(task, "Lunch at one?");
  await office.sam.reply(await office.sam.nextMail("note"), "Works for me");
  expect([await stands(office, task), await office.sam.kinds()]).toEqual(["need_review answered sam", ["clarify"]]);
  await office.grok.reply(first, "", file("hotels.csv"));
  await office.sam.reply(await office.sam.nextMail("note"), "Looks good");
  expect(await stands(office, task)).toBe("done grok");
});

test("where the task is about cancelling something, a cancel is about that", async ({ office }) => {
  const ends = {
    cancel: "blocked question sam",
    "yes cancel it": "in_progress grok",
    "Cancel the task": "done cancelled grok",
  };
  for (const [words, expected] of Object.entries(ends)) {
    const { task, card } = await returned(office, "Shall I cancel it now, or pause it?", { title: "End the magazine" });
    await say(office, office.sam, card, words);
    expect(await stands(office, task), words).toBe(expected);
  }
});

test("thanks on a finished task are mailed to nobody, and one word reopens it with the complaint", async ({
  office,
}) => {
  const { task, card } = await handed(office, { watchers: ["owner"] });
  await office.grok.reply(card, "done: Paid");
  await say(office, office.owner, await office.owner.nextMail("done"), "Thanks, that was quick!");
  const done = await office.sam.nextMail("done");
  expect([await office.sam.kinds(), await office.owner.kinds(), await office.grok.kinds()]).toEqual([[], [], []]);
  await office.sam.reply(done, "The landlord says that nothing came.");
  await office.sam.reply(await office.sam.nextMail("hint"), "reopen");
  expect((await office.grok.nextCard(task)).text).toContain("» The landlord says that nothing came.");
});

test("a person whose words cannot pass the turn is told what to type", async ({ office }) => {
  await set(office, "sam", { plain: false });
  const { task, card } = await returned(office, cards.question);
  await say(office, office.sam, card, "The twelfth");
  expect(await stands(office, task)).toBe("blocked question sam");
  for (const { text } of [card, await office.sam.nextMail("hint")]) expect(text).toContain('with "unblocked:"');
});

test("an answer that the doer would not take from this person is refused at once", async ({ office }) => {
  const { task, card } = await returned(office, cards.question);
  await set(office, "grok", { takesWorkFrom: ["muse"] });
  await office.sam.reply(card, "The twelfth");
  expect((await office.sam.nextMail("refusal", task)).text).toContain("grok does not take work from sam");
});

test("mail to a person has no code, leads with what to type, and ends with its key lines", async ({ office }) => {
  const { sam, grok } = office;
  const parent = await sam.add("Plan the offsite");
  const { task, card } = await handed(office, { parent: parent.id });
  await grok.reply(card, "take");
  await grok.note(task, "Which account?");
  await grok.reply(card, "ask approval: Pay 900");
  const request = await sam.nextCard(task);
  for (const words of ["close", "Which one?", "list", "history"]) await sam.reply(request, words);
  await office.wait(25 * 60 * MINUTE);
  const mails = [request, await sam.welcome(), ...(await sam.unread())];
  expect(mails.map(({ kind }) => kind)).toEqual([
    "card",
    "welcome",
    "note",
    "refusal",
    "hint",
    "list",
    "history",
    "digest",
  ]);
  for (const { text } of mails)
    expect(text).not.toMatch(/\w_\w+\b(?!=)|no command|No answer is needed|\((approval|silent)\)|(by|with) sam/);
  expect(request.text).toMatch(
    /^.*\n\nReply "yes".*Part of: T-1 \(Plan the offsite\).*\ndeny T-2\.k[^\n]*\n\n\[Intray ref/s,
  );
});
