// The gateway's aliases, and the forms in which a member's address may come.

import { describe, expect } from "vitest";
import { addMember } from "../../../src/gateway/members/manage.ts";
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
