// Migration 0003 works out the code of each old line, and leaves its words as they are.

import { expect } from "vitest";
import { signedIn } from "../board/visitor.ts";
import { connect } from "../support/bare-driver.ts";
import { DAY, HOUR, test } from "../support/office.ts";

/** One line of each kind that the first release could write. */
async function playEverything(office) {
  const { muse, grok, cipher, sam, owner } = office;
  const task = await sam.add("Cut a film", { assignTo: "grok", brief: { due: "2027-01-04T10:00:00Z" } });
  const say = (who, status, fields) => who.set(task, status, { note: "Words", ...fields });
  await say(grok, "in_progress");
  await muse.set(await grok.add("Draw a poster", { assignTo: "muse", parent: task.id }), "done", { note: "Drawn" });
  await say(grok, "blocked");
  await say(sam, "in_progress");
  await sam.must("PATCH", `/v1/tasks/${task.id}`, { title: "Cut a short film" });
  await office.wait(2 * HOUR);
  await say(grok, "need_review");
  await say(sam, "done");
  await say(sam, "open");
  await say(grok, "open", { assignTo: "cipher" });
  await say(cipher, "blocked", { reason: "declined" });
  await say(sam, "open", { assignTo: "cipher" });
  await say(cipher, "blocked", { reason: "approval" });
  await owner.must("PATCH", "/v1/members/sam", { role: "agent" });
  await owner.must("DELETE", "/v1/members/cipher");
  await say(owner, "done", { reason: "cancelled" });

  await office.hire("gone", { emails: ["reject@agents.test"] });
  await owner.add("Bounces", { assignTo: "gone" });
  await owner.add("Lapses", { assignTo: "grok" });
  await office.wait(DAY);
}

test("old lines get the codes that new ones have, and read back word for word", async ({ office }) => {
  await playEverything(office);
  const { store } = office.gateway;
  const ids = [1, 2, 3, 4];
  const shown = () => Promise.all(ids.map((id) => office.task(`T-${id}`)));
  const lines = () => store.read(async (tx) => (await Promise.all(ids.map((id) => tx.activity.of(id)))).flat());
  const [tasks, written] = [await shown(), await lines()];
  expect(new Set(written.flatMap(({ event }) => event ?? []))).toEqual(
    new Set([
      ..."claimed blocked handed_back review_asked accepted reopened handed_on declined approval_asked".split(" "),
      ..."cancelled closed subtask_ended edited due demoted removed undelivered silent".split(" "),
    ]),
  );

  // The first release stored each sentence, and no code.
  const bare = await connect(office.database);
  const notes = tasks.flatMap(({ activity }) => activity.map(({ note = "" }) => note));
  for (const [at, { seq }] of written.entries()) {
    await bare.run("update activity set event = null, facts = null, note = $1 where seq = $2", [notes[at], seq]);
  }
  await bare.close();
  await store.transaction((tx) => tx.upkeep.backfill(3));

  expect((await lines()).map(({ event }) => event)).toEqual(written.map(({ event }) => event));
  expect(await shown()).toEqual(tasks);
});

test("a server's words are marked as untrusted by their code, and no member's words are", async ({ office }) => {
  await office.hire("gone", { emails: ["reject@agents.test"] });
  await office.sam.add("Bounces", { assignTo: "gone" });
  expect((await office.sam.nextCard()).text).toMatch(/untrusted.*\n\| The card to gone could not be delivered: 550/);

  const task = await office.sam.add("Send a parcel", { assignTo: "grok" });
  await office.grok.reply(await office.grok.nextCard(), "Which depot? The parcel could not be delivered.");
  await office.wait(HOUR);
  expect((await office.sam.nextCard(task)).text).not.toContain("untrusted");
});

test("old mail is known as discarded, braked or held by a restore", async ({ office }) => {
  for (const title of ["One", "Two"]) await office.muse.add(title, { assignTo: "grok" });
  await office.deliver("From: stranger@example.com\r\n\r\nHello");
  const reasons = [
    "The brake holds it until a person acts on the task.",
    "It was queued when the backup was taken, and may have been sent since. Release or discard it.",
  ];
  const bare = await connect(office.database);
  for (const [at, reason] of reasons.entries()) {
    await bare.run("update outbox set state = 'waiting', reason = $1 where task = $2", [reason, at + 1]);
  }
  await bare.run("update inbox set fate = 'refused', blob = null, reason = $1", ["Discarded by owner."]);
  await bare.close();
  await office.gateway.store.transaction((tx) => tx.upkeep.backfill(3));

  const { mail } = await office.owner.must("GET", "/v1/outbox?state=waiting");
  expect(mail).toMatchObject([
    { heldBy: "brake", reason: reasons[0] },
    { heldBy: "restore", reason: reasons[1] },
  ]);
  expect((await office.owner.must("GET", "/v1/mail/M-1")).reason).toBe("Discarded by owner.");
  const board = await signedIn(office, office.owner);
  const pages = await Promise.all(mail.map(({ id }) => board.get(`/mail/${id}`)));
  expect(pages.map(({ text }) => /value="retry"[^>]*>([^<]+)/.exec(text)[1])).toEqual(["Lift the brake", "Release"]);
});
