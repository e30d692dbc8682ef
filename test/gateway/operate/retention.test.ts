import { expect } from "vitest";
import { startFromBackup } from "../../../src/gateway/operate/restore.ts";
import { tidy } from "../../../src/gateway/operate/tidy.ts";
import { readSettings } from "../../../src/server/settings/settings.ts";
import { BACKUP_MARK } from "../../../src/store/copy/backup.ts";
import { DAY, SECOND, test } from "../../support/office.ts";

const stored = (office, id) => office.gateway.store.read(async (tx) => (await tx.inbox.find(id)).blob);

test("INTRAY_KEEP_MAIL is a duration, or always", () => {
  const read = (value) => readSettings(value ? { INTRAY_KEEP_MAIL: value } : {}).INTRAY_KEEP_MAIL;
  expect([undefined, "Always", "90d"].map(read)).toEqual([null, null, 90 * DAY]);
  expect(() => read("90")).toThrow("INTRAY_KEEP_MAIL must be a duration");
});

test("old raw mail goes, its task and files stay, and what needs it says so", async ({ office }) => {
  const { sam, grok, owner, gateway } = office;
  const attachments = [{ filename: "plan.txt", content: "The plan" }];
  const { task } = await sam.write({ subject: "Book a room", text: "For Friday", attachments });
  const held = await grok.write({ signed: false, text: "Hello" });
  const blob = await stored(office, 1);
  office.skip(31 * DAY);
  await tidy(gateway);
  expect((await owner.must("GET", `/v1/tasks/${task}/source`)).text).toContain("For Friday");

  const recent = await sam.write({ subject: "Book a boat", text: "For Sunday" });
  await tidy(gateway, 30 * DAY);
  expect(await gateway.store.read((tx) => tx.blobs.chunks([blob], 0))).toEqual(new Map());
  expect((await owner.must("GET", `/v1/tasks/${recent.task}/source`)).text).toContain("For Sunday");
  expect((await owner.http("GET", `/v1/files/${(await office.task(task)).files[0].id}`)).text).toBe("The plan");

  const gone = expect.stringContaining("no longer kept");
  expect((await owner.http("GET", `/v1/tasks/${task}/source`)).body).toMatchObject({ status: 404, detail: gone });
  expect((await owner.must("GET", `/v1/mail/${held.id}`)).reason).toEqual(gone);
  expect((await owner.http("POST", `/v1/mail/${held.id}/release`, {})).body.detail).toEqual(gone);
  await sam.write({ subject: "Question", text: `history ${task}` });
  expect((await sam.nextMail("history")).text).toEqual(gone);
});

test("mail with no fate is kept, and what a restore holds is kept from the restore on", async ({ office }) => {
  const { gateway, sam } = office;
  await office.arrive(await sam.draft({ signed: true, subject: "Book a room", text: "For Friday" }));
  office.skip(5 * DAY);
  await tidy(gateway, DAY);
  await gateway.store.transaction((tx) => tx.facts.set(BACKUP_MARK, ""));
  await startFromBackup(gateway);
  await office.settle();
  expect(await office.fates()).toEqual(["held"]);
  await tidy(gateway, DAY);
  expect(await stored(office, 1)).not.toBeNull();
  office.skip(DAY + SECOND);
  await tidy(gateway, DAY);
  expect(await stored(office, 1)).toBeNull();
});

test("a restore gives each holder its time again, since its answer may be held", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  await office.settle();
  office.skip(5 * DAY);
  await office.gateway.store.transaction((tx) => tx.facts.set(BACKUP_MARK, ""));
  await startFromBackup(office.gateway);
  await office.wait(SECOND);
  expect(await office.task(task)).toMatchObject({ status: "open", assignedTo: "grok" });
});
