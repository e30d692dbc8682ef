// The gateway's aliases, and the forms in which a member's address may come.

import { describe, expect } from "vitest";
import { addMember } from "../../../src/gateway/members/manage.ts";
import { units } from "../../../src/limits.ts";
import { readSettings } from "../../../src/server/settings/settings.ts";
import { test } from "../../support/office.ts";

describe("an alias", () => {
  test("is read from a list as people type it", () => {
    const aliases = (INTRAY_ALIASES) => readSettings({ INTRAY_ALIASES }).INTRAY_ALIASES;
    expect(aliases("Tasks@example.com, help@example.com,")).toEqual(["tasks@example.com", "help@example.com"]);
    expect(() => aliases("tasks")).toThrow(/INTRAY_ALIASES.*bare addresses/s);
  });

  test("proves a signed mail, and takes a plus tag", async ({ office }) => {
    const mail = { to: "Tasks+grok@people.test", subject: "Film", text: "Cut it" };
    expect((await office.sam.write(mail)).reason).toContain("not in its To or Cc");
    office.mailbox.aliases = ["tasks@people.test"];
    await office.sam.write(mail);
    expect(await office.task("T-1")).toMatchObject({ title: "Film", assignedTo: "grok" });
  });

  test("cannot be given to a member", async ({ office }) => {
    const gateway = { ...office.gateway, addresses: [office.mailbox.address, "tasks@people.test"] };
    const input = { name: "echo", emails: ["tasks+echo@people.test"] };
    const { refused } = await addMember(gateway, { member: null, via: "cli" }, input);
    expect(refused.detail).toContain("comes to the gateway itself");
  });
});

test("mail from one of the gateway's own addresses is no member's and no stranger's", async ({ office }) => {
  office.mailbox.aliases = ["tasks@people.test"];
  expect((await office.sam.write({ from: "tasks+x@people.test", text: "grok, loop" })).fate).toBe("automatic");
});

test.for(["uwe@xn--mller-kva.test", "uwe@müller.test"])(
  "a member added as %s is known",
  async (address, { office }) => {
    await office.hire("uwe", { role: "person", emails: [address] });
    await office.uwe.write({ from: "uwe@xn--mller-kva.test", subject: "Paper", text: "grok, order paper." });
    expect(await office.task("T-1")).toMatchObject({ askedBy: "uwe", assignedTo: "grok" });
  },
);

describe("another plus tag", () => {
  const from = "grok+run7@agents.test";

  test.for([true, false])("counts with the member's key (signed: %s)", async (signed, { office }) => {
    await office.sam.add("Count", { assignTo: "grok" });
    await office.grok.reply(await office.grok.nextCard(), "done: 41", { from, signed });
    expect((await office.task("T-1")).activity.at(-1)).toMatchObject({ by: "grok", status: "done" });
  });

  test("is held without it, even when signed, and the member's own address is told", async ({ office }) => {
    await office.sam.add("Count", { assignTo: "grok" });
    await office.sam.add("Pack", { assignTo: "cipher" });
    const others = await office.cipher.nextCard();
    expect((await office.grok.write({ from, text: "done T-1: 41" })).reason).toContain("another plus tag");
    expect((await office.grok.reply(others, "done: Packed", { from, signed: true })).fate).toBe("held");
    expect(await office.grok.kinds()).toEqual(["card", "hold", "hold"]);
  });

  test("is the member whose key it has, where members share a mailbox", async ({ office }) => {
    await office.hire("lex", { emails: ["grok+lex@agents.test"] });
    await office.sam.add("Count", { assignTo: "lex" });
    await office.lex.reply(await office.lex.nextCard(), "done: 41", { from });
    expect((await office.task("T-1")).activity.at(-1)).toMatchObject({ by: "lex", status: "done" });
  });
});

describe("a list that puts its own address in From", () => {
  const viaList = (office, headers) =>
    office.sam.write({ from: "tasks@people.test", subject: "Pay", text: "grok, pay this", headers });

  test.for([
    { "X-Original-Sender": "sam@people.test" },
    { "List-Id": "<tasks.people.test>", "Reply-To": "Sam <sam@people.test>" },
  ])("is obeyed once the member that %j names confirms it", async (headers, { office }) => {
    office.mailbox.aliases = ["tasks@people.test"];
    expect((await viaList(office, headers)).fate).toBe("held");
    await office.sam.reply(await office.sam.nextMail("hold"), "confirm");
    expect(await office.task("T-1")).toMatchObject({ askedBy: "sam", assignedTo: "grok" });
  });

  test("is not obeyed for a key, which all its readers have seen", async ({ office }) => {
    await office.sam.add("Count", { assignTo: "grok" });
    const fields = { from: "bots@agents.test", signed: true, headers: { "X-Original-From": "grok@agents.test" } };
    expect((await office.grok.reply(await office.grok.nextCard(), "done: 41", fields)).fate).toBe("held");
  });

  test("brings a stranger's mail as a stranger's, whoever is in Reply-To", async ({ office }) => {
    const fate = await viaList(office, { "X-Original-Sender": "eve@elsewhere.test", "Reply-To": "sam@people.test" });
    expect([fate.reason, await office.sam.kinds()]).toEqual(["Its sender is not a member.", []]);
  });
});

describe("held mail past the day's notices", () => {
  const unproven = async (member, count, first = 1) => {
    for (let n = first; n < first + count; n++)
      await member.write({ signed: false, subject: `Invoice ${n}`, text: "muse, pay" });
  };

  test("is listed in one later notice, and at most one a day", async ({ office }) => {
    await unproven(office.sam, 5);
    await office.wait(16 * units.MINUTE);
    expect(await office.sam.kinds()).toEqual(["hold", "hold", "hold", "held"]);
    expect((await office.sam.nextMail("held")).text.match(/Invoice \d/g)).toEqual(["Invoice 4", "Invoice 5"]);

    await unproven(office.sam, 2, 6);
    await office.owner.must("POST", "/v1/mail/M-7/discard", {});
    await office.wait(units.HOUR);
    expect(await office.sam.kinds()).not.toContain("held");
    await office.wait(units.DAY);
    expect((await office.sam.nextMail("held")).text.match(/Invoice \d/g)).toEqual(["Invoice 6"]);
    await office.wait(2 * units.DAY);
    expect(await office.sam.kinds()).not.toContain("held");
  });

  test("shows an agent none of its words", async ({ office }) => {
    await unproven(office.grok, 4);
    await office.wait(16 * units.MINUTE);
    const { text, raw } = await office.grok.nextMail("held");
    expect([text.includes("M-4"), `${raw}`.includes("Invoice")]).toEqual([true, false]);
  });
});
