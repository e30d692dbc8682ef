// Mail that an office's software writes in a member's name, and new requests in old threads.

import { describe, expect } from "vitest";
import { test } from "../../support/office.ts";
import { steps } from "../../support/staff.ts";

const taskIds = async (office) => (await office.owner.check({})).tasks.map(({ id }) => id).sort();

describe("Outlook's recall", () => {
  test.for([
    ["Recall: Pay invoice 77", 'Lane, Sam would like to recall the message, "Pay invoice 77".', {}],
    ["Rückruf: Pay invoice 77", 'Sam Lane möchte die Nachricht "Pay invoice 77" zurückrufen.', {}],
    ["Tühista: Pay invoice 77", "grok, …", { "X-CallingTelephoneNumber": "IPM.Note" }],
  ])("%j makes no task, and says how to cancel the first", async ([subject, text, headers], { office }) => {
    await office.sam.write({ subject: "Pay invoice 77", text: "grok, pay it" });
    await office.sam.write({ subject, text, headers });
    const answer = await office.sam.nextMail("refusal");
    expect(answer.text).toMatch(/T-1 stands.*cancel the task/s);
    expect([await taskIds(office), steps(await office.task("T-1"))]).toEqual([["T-1"], ["sam open"]]);
    await office.sam.reply(answer, "cancel the task");
    expect((await office.task("T-1")).reason).toBe("cancelled");
  });

  test("is told from a request about a recall", async ({ office }) => {
    await office.sam.write({ subject: "Recall: batch 7", text: 'grok, please draft a message about "batch 7".' });
    expect((await office.task("T-1")).assignedTo).toBe("grok");
  });
});

describe("a calendar's mail", () => {
  const invitation = (
    method,
    subject,
    { start = "20270105T140000Z", uid = "u1", text = "grok, book a room." } = {},
  ) => {
    const event = ["BEGIN:VEVENT", `UID:${uid}`, `DTSTART:${start}`, "END:VEVENT"];
    const content = ["BEGIN:VCALENDAR", "VERSION:2.0", `METHOD:${method}`, ...event, "END:VCALENDAR"].join("\r\n");
    return { subject, text, icalEvent: { method, content } };
  };

  test("that moves or cancels a meeting is a note on the invitation's task", async ({ office }) => {
    await office.sam.write(invitation("REQUEST", "Budget call"));
    await office.sam.write(invitation("REQUEST", "Updated invitation: Budget call", { start: "20270106T090000Z" }));
    expect((await office.grok.nextMail("note")).text).toContain("It starts at 2027-01-06 09:00 UTC");
    await office.sam.write(invitation("CANCEL", "Abgesagt: Budget call", { text: "Cancel: Jo is ill" }));
    expect((await office.grok.nextMail("note")).text).toMatch(/The meeting was cancelled.*Jo is ill/s);
    expect([await taskIds(office), (await office.task("T-1")).status]).toEqual([["T-1"], "open"]);

    await office.sam.reply(await office.sam.nextMail("meeting"), "cancel the task");
    expect((await office.task("T-1")).reason).toBe("cancelled");
  });

  test.for(["REPLY", "COUNTER", "CANCEL"])("of the kind %s makes no task", async (method, { office }) => {
    expect((await office.sam.write(invitation(method, "Accepted: Budget call"))).fate).toBe("automatic");
    expect(await taskIds(office)).toEqual([]);
  });

  test("about another meeting, or from another member, makes its own task", async ({ office }) => {
    await office.sam.write(invitation("REQUEST", "Budget call"));
    await office.sam.write(invitation("REQUEST", "Budget call", { uid: "u2" }));
    await office.owner.write(invitation("REQUEST", "Budget call"));
    expect(await taskIds(office)).toEqual(["T-1", "T-2", "T-3"]);
  });
});

describe("a reply to an old mail", () => {
  async function finished(office, asker = office.sam) {
    await asker.add("Count the mugs", { assignTo: "grok" });
    await office.grok.reply(await office.grok.nextCard(), "done: 41");
    return asker.nextMail("done");
  }

  test.for(["Book a van", "Re: Book a van", "Book a van (was: [T-1] Count the mugs)"])(
    "with the subject %j and a name first is a new task",
    async (subject, { office }) => {
      await office.sam.reply(await finished(office), "cipher, can you book a van?", { subject, signed: true });
      const task = await office.task("T-2");
      expect(task).toMatchObject({ title: "Book a van", assignedTo: "cipher", note: "cipher, can you book a van?" });
      expect([task.material, steps(await office.task("T-1"))]).toEqual([undefined, ["sam open", "grok done"]]);
    },
  );

  test.for([
    ["Re: [T-1] Book a van", "grok, can you book a van?"],
    ["Re: Count the mugs", "grok, can you count again?"],
    ["", "grok, can you count again?"],
    ["Book a van", "Can someone book a van?"],
  ])("with the subject %j and the text %j stays on its task", async ([subject, text], { office }) => {
    await office.sam.reply(await finished(office), text, { subject, signed: true });
    expect(await taskIds(office)).toEqual(["T-1"]);
  });

  test("from an agent is never a new task", async ({ office }) => {
    const done = await finished(office, office.cipher);
    await office.cipher.reply(done, "grok, can you book a van?", { subject: "Book a van", signed: true });
    expect(await taskIds(office)).toEqual(["T-1"]);
  });

  test("needs more than the old task's key to make a task", async ({ office }) => {
    const fate = await office.sam.reply(await finished(office), "grok, book a van", { subject: "Book a van" });
    expect(fate.fate).toBe("held");
    await office.sam.reply(await office.sam.nextMail("hold"), "confirm");
    expect((await office.task("T-2")).title).toBe("Book a van");
  });
});

test.for([null, true])(
  "an away reply that opens with a command's word moves nothing (plain: %s)",
  async (plain, { office }) => {
    await office.owner.must("PATCH", "/v1/members/grok", { plain });
    await office.sam.add("Count the mugs", { assignTo: "grok" });
    const headers = { "Auto-Submitted": "auto-replied" };
    await office.grok.reply(await office.grok.nextCard(), "All done. Back on 4 January, no mail until then.", {
      headers,
    });
    await office.wait(10 * 60_000);
    expect(steps(await office.task("T-1"))).toEqual(["sam open", "grok automatic"]);
  },
);

test("a file that follows `done` in a mail of its own reaches the mail agent that asked", async ({ office }) => {
  await office.cipher.add("Count the mugs", { assignTo: "grok" });
  const card = await office.grok.nextCard();
  await office.grok.reply(card, "done: Counted");
  await office.grok.reply(card, "", { client: "bare", attachments: [{ filename: "count.csv", content: "shelf,41" }] });
  expect((await office.cipher.nextMail("note")).files).toMatchObject([{ filename: "count.csv" }]);
});
