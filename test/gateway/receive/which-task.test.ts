// Two cards are out to one agent, whose runtime mixes them up.

import { describe, expect } from "vitest";
import { DAY, HOUR, test } from "../../support/office.ts";
import { file, handed, say, set, stands } from "../../support/plain.ts";

async function twoCards(office) {
  return [await handed(office, { title: "Count the mugs" }), await handed(office, { title: "Book the hall" })];
}

const both = async (office) => [await stands(office, "T-1"), await stands(office, "T-2")];

/** Under one mail's subject, with the headers of another. Such agents quote nothing and ignore Reply-To. */
const mixed = (office, { subject }) => ({ subject, to: office.servers.address, client: "bare" });

describe("a reply that points at two tasks", () => {
  test("moves neither, and is applied to the one that its sender then names", async ({ office }) => {
    const { grok } = office;
    const [one, two] = await twoCards(office);
    const fate = await say(office, grok, two.card, "done: 41 mugs", {
      ...mixed(office, one.card),
      ...file("count.csv"),
    });
    expect([fate.fate, await both(office), await office.sam.kinds()]).toEqual([
      "refused",
      ["open grok", "open grok"],
      [],
    ]);
    expect((await office.task("T-2")).activity.at(-1).note).toContain("> done: 41 mugs");

    const question = await grok.nextMail("refusal");
    expect(question.data.code).toBe("ambiguous");
    expect(question.text).toMatch(/T-2: Book the hall\n- T-1: Count the mugs/);
    await grok.reply(question, "That was for T-1.", mixed(office, question));
    expect(await both(office)).toEqual(["done grok", "open grok"]);
    expect(await office.task("T-1")).toMatchObject({
      files: [{ name: "count.csv" }],
      activity: [{}, { by: "intray" }, { by: "grok", note: "41 mugs" }],
    });
    expect((await office.task("T-2")).files).toBeUndefined();

    await grok.reply(question, "T-2", mixed(office, question));
    expect(await both(office)).toEqual(["done grok", "open grok"]);
  });

  test("is asked about in prose too, and where only its text names the other", async ({ office }) => {
    const [one, two] = await twoCards(office);
    await say(office, office.grok, one.card, "There are 41 mugs.", mixed(office, two.card));
    await say(office, office.grok, two.card, "Done. T-1 is finished: 41 mugs on the shelf.");
    expect([await both(office), await office.grok.kinds()]).toEqual([
      ["open grok", "open grok"],
      ["refusal", "refusal"],
    ]);
    await say(office, office.grok, await office.grok.nextMail(), "T-1");
    expect(await both(office)).toEqual(["need_review answered sam", "open grok"]);
  });

  test("is asked about once, and with no clear answer reaches both askers when its time is up", async ({ office }) => {
    const { grok } = office;
    const [one] = await twoCards(office);
    await grok.reply(one.card, "There are 41 mugs. I will do T-2 next.", file("count.csv"));
    await grok.reply(await grok.nextMail("refusal"), "I meant both T-1 and T-2.");
    for (const span of [4 * HOUR, 20 * HOUR]) await office.wait(span);
    expect([await both(office), await grok.kinds()]).toEqual([
      ["blocked sam", "blocked sam"],
      ["lapsed", "lapsed"],
    ]);
    const card = await office.sam.nextCard(one.task);
    expect([card.text.includes("There are 41 mugs"), card.files.length]).toEqual([true, 1]);
  });

  test("is not applied to a task that its sender rules out, nor obeyed if it takes the result back", async ({
    office,
  }) => {
    const [one, two] = await twoCards(office);
    const answer = async (words) => {
      await office.grok.reply(two.card, "done: It is finished", mixed(office, one.card));
      await say(office, office.grok, await office.grok.nextMail("refusal"), words);
    };
    await answer("T-1, but it is not quite finished");
    expect(await both(office)).toEqual(["need_review answered sam", "open grok"]);
    await answer("Not T-1, the other one");
    expect(await both(office)).toEqual(["need_review answered sam", "done grok"]);
  });

  test("passes the turn of the task that a sentence or its title's words name", async ({ office }) => {
    const [one, two] = await twoCards(office);
    await office.grok.reply(two.card, "done: 41", mixed(office, one.card));
    await say(office, office.grok, await office.grok.nextMail("refusal"), "It was for the mug count.");
    expect(await both(office)).toEqual(["need_review answered sam", "open grok"]);
    await office.grok.reply(two.card, "It is booked.", mixed(office, one.card));
    await say(office, office.grok, await office.grok.nextMail("refusal"), "Sorry! That was for T-2. T-1 is with Sam.");
    expect(await stands(office, "T-2")).toBe("need_review answered sam");
  });

  test("is asked about when it is a bare file that follows a result on another task", async ({ office }) => {
    const [one, two] = await twoCards(office);
    await office.grok.reply(one.card, "Done. There are 41 mugs.");
    await say(office, office.grok, two.card, "", file("mugs.csv"));
    await say(office, office.grok, await office.grok.nextMail("refusal"), "T-1");
    expect(await both(office)).toEqual(["done grok", "open grok"]);
    expect((await office.sam.nextMail("note", one.task)).files).toMatchObject([{ filename: "mugs.csv" }]);
  });

  test("is asked about when one of the two has just been finished", async ({ office }) => {
    const [one, two] = await twoCards(office);
    await office.grok.reply(one.card, "done: 41 mugs");
    await say(office, office.grok, two.card, "done: 42, in fact", mixed(office, one.card));
    expect([await both(office), await office.grok.kinds()]).toEqual([["done grok", "open grok"], ["refusal"]]);
  });

  test("is obeyed if its command line names one, or the other task is not its sender's", async ({ office }) => {
    const [one, two] = await twoCards(office);
    await office.sam.add("Wash the mugs", { assignTo: "cipher" });
    await office.grok.reply(two.card, `done T-1.${one.card.key}: 41 mugs`, mixed(office, two.card));
    await office.grok.reply(two.card, "done: Booked. T-1 and T-3 can go on.");
    expect(await both(office)).toEqual(["done grok", "done grok"]);
  });
});

describe("atOnce", () => {
  async function three(office) {
    await set(office, "grok", { atOnce: 1 });
    const { card } = await handed(office);
    return {
      card,
      rest: [await office.sam.add("Second", { assignTo: "grok" }), await office.sam.add("Third", { assignTo: "grok" })],
    };
  }
  const out = async (office) => (await office.grok.unread()).map(({ kind, data }) => `${kind} ${data.identifier}`);

  test("makes further cards wait in order, where their asker can see it", async ({ office }) => {
    const { card, rest } = await three(office);
    expect(rest).toMatchObject([{ cardWaits: true }, { cardWaits: true }]);
    await office.sam.note(rest[0], "Use the blue room");
    await office.sam.write({ subject: "Fourth", text: "grok, please" });
    expect((await office.sam.nextMail("receipt")).text).toContain("It waits until there is room");
    expect(await out(office)).toEqual([]);

    await say(office, office.grok, card, "It has been paid.");
    expect(await out(office)).toEqual(["card T-2"]);
    const second = await office.grok.nextCard();
    expect(second.text).toMatch(/sam hands you T-2.*» Use the blue room/s);
    expect((await office.task("T-2")).cardWaits).toBeUndefined();

    await office.sam.set({ id: "T-1" }, "in_progress", { note: "And February" });
    await office.sam.set(rest[1], "done", { reason: "cancelled" });
    await office.grok.reply(second, "done: Booked");
    await office.grok.reply(await office.grok.nextCard({ id: "T-4" }), "done: Too");
    expect(await out(office)).toEqual(["card T-1"]);
  });

  test("does not hold back a question on a subtask of the task that fills the place", async ({ office }) => {
    await three(office);
    const subtask = await office.grok.add("Count the shelf", { assignTo: "cipher", parent: "T-1" });
    await office.cipher.set(subtask, "blocked", { note: "Which shelf?" });
    expect(await out(office)).toEqual(["card T-4"]);
  });

  test("runs no timer for a card that waits", async ({ office }) => {
    await three(office);
    for (const span of [4 * HOUR, 20 * HOUR]) await office.wait(span);
    expect(await out(office)).toEqual(["reminder T-1", "lapsed T-1", "card T-2"]);
    await office.wait(DAY - HOUR);
    expect([await stands(office, "T-2"), await stands(office, "T-3")]).toEqual(["open grok", "open grok"]);
  });

  test("lets the waiting cards go when it is raised or removed", async ({ office }) => {
    await three(office);
    expect(await set(office, "grok", { atOnce: 2 })).toMatchObject({ atOnce: 2 });
    expect(await out(office)).toEqual(["card T-2"]);
    await set(office, "grok", { atOnce: null });
    expect(await out(office)).toEqual(["card T-2", "card T-3"]);
  });

  test("must be a whole number above zero", async ({ office }) => {
    for (const atOnce of [0, 1.5, "1"]) {
      const { status, body } = await office.owner.http("PATCH", "/v1/members/grok", { atOnce });
      expect([status, body.detail]).toEqual([422, expect.stringMatching(/^atOnce: must be/)]);
    }
  });
});
