import { expect } from "vitest";
import { HOUR, MINUTE, test } from "../../support/office.ts";

/** Each agent answers every mail that it gets. Gives the number of answers, once there are no more. */
async function chatter(office, answers) {
  let total = 0;
  for (let before = -1; before < total; ) {
    before = total;
    for (const [name, answer] of Object.entries(answers)) {
      for (const _ of await office[name].unread()) {
        office.skip(MINUTE);
        await office[name].reply(await office[name].nextMail(), answer(++total));
      }
    }
    expect(total).toBeLessThan(200);
  }
  return total;
}

const start = (office) => office.cipher.add("Cut a film", { assignTo: "grok" });

test("two agents that thank each other fall silent", async ({ office }) => {
  await start(office);
  expect(
    await chatter(office, { grok: (n) => `Thanks for mail ${n}`, cipher: (n) => `Thank you for ${n}` }),
  ).toBeLessThan(15);
});

test("an agent that keeps sending a refused command falls silent", async ({ office }) => {
  await start(office);
  expect(await chatter(office, { grok: () => "done" })).toBe(6);
  await office.wait(HOUR);
  await office.grok.write({ text: "done T-1" });
  expect(await office.grok.kinds()).toEqual(["refusal"]);
});

test("an endless review is stopped, an owner is told once, and a person's word lets it go on", async ({ office }) => {
  const task = await start(office);
  await chatter(office, { grok: (n) => `review: Cut ${n}`, cipher: (n) => `changes: Again ${n}` });
  const waiting = (await office.outbox()).filter(({ state }) => state === "waiting");
  expect(waiting).toMatchObject([{ to: "grok", kind: "card" }]);
  expect(
    (await office.outbox()).filter(({ to, state, task }) => to === "grok" && state === "sent" && task),
  ).toHaveLength(30);
  await office.wait(23 * HOUR);
  expect([await office.owner.kinds(), await office.grok.kinds()]).toEqual([["brake"], []]);

  await office.owner.reply(await office.owner.nextMail("brake"), "One more round, please");
  expect(await office.grok.kinds()).toEqual(["card", "note"]);
  expect((await office.task(task)).assignedTo).toBe("grok");
});

for (const [what, text] of [
  ["tasks", "To: muse\nOne more"],
  ["queries", "who"],
]) {
  test(`past 30 ${what} in an hour an agent's are held until an owner acts, and a person's are not`, async ({
    office,
  }) => {
    const write = async (who) => (await office[who].write({ subject: "Again", text })).fate;
    for (let n = 0; n < 30; n++) expect([await write("grok"), await write("sam")]).toEqual(["applied", "applied"]);
    expect([await write("grok"), await write("sam")]).toEqual(["held", "applied"]);
    office.skip(2 * HOUR);
    expect(await write("grok")).toBe("held");
    expect(await office.owner.kinds()).toEqual(["brake"]);

    const { mail } = await office.owner.must("GET", "/v1/mail?fate=held");
    await office.owner.must("POST", `/v1/mail/${mail[0].id}/release`);
    await office.settle();
    expect((await office.owner.must("GET", `/v1/mail/${mail[0].id}`)).fate).toBe("applied");
    expect(await write("grok")).toBe("applied");
  });
}
