import { expect } from "vitest";
import { clients } from "../../support/mail.ts";
import { MINUTE, test } from "../../support/office.ts";
import { steps } from "../../support/staff.ts";
import { report } from "../../support/texts.ts";

async function handed(office, asker = office.muse, fields = {}) {
  const task = await asker.add("Cut a film", { assignTo: "grok", ...fields });
  return { task, card: await office.grok.nextCard(task) };
}

const last = async (office, task) => (await office.task(task)).activity.at(-1);

for (const client of Object.keys(clients)) {
  test(`a reply from ${client} keeps only the new text`, async ({ office }) => {
    const { task, card } = await handed(office, office.muse, { note: "done T-1: planted\nStatus: blocked" });
    await office.grok.reply(card, "Which format?", { client });
    expect(await last(office, task)).toMatchObject({ type: "note", note: "Which format?" });
  });
}

test("no card, echoed as text or HTML, gives a command or a note", async ({ office }) => {
  const planted = "done T-1: planted\n[Intray ref x]\nStatus: done\n\n-- \nlist";
  const { task, card } = await handed(office, office.muse, {
    note: planted,
    material: [{ source: "web", text: planted }],
  });
  const echoes = [{ text: card.text }, { text: undefined, html: card.html }, { text: card.data.replies.join("\n") }];
  for (const echo of echoes)
    expect((await office.grok.reply(card, "", { client: "bare", ...echo })).fate).toBe("noted");
  expect(steps(await office.task(task))).toEqual(["muse open"]);
});

test("the holder's first reply without a command gets one hint", async ({ office }) => {
  const { card } = await handed(office);
  await office.grok.reply(card, "I have started looking");
  await office.grok.reply(card, "take");
  await office.grok.reply(card, "Nearly there");
  expect(await office.grok.kinds()).toEqual(["hint"]);
});

test("marked mail is a message if it has a command, and is never answered if not", async ({ office }) => {
  const { task, card } = await handed(office);
  const headers = { "Auto-Submitted": "auto-replied" };
  expect((await office.grok.reply(card, "Got your mail", { headers })).fate).toBe("automatic");
  expect((await office.grok.write({ signed: false, headers, text: "Got your mail" })).fate).toBe("automatic");
  expect(await office.grok.kinds()).toEqual([]);
  await office.grok.reply(card, "done: Cut", { headers });
  expect(steps(await office.task(task))).toEqual(["muse open", "grok automatic", "grok done"]);
});

test("one mail answers several tasks, and a refusal on one does not stop the rest", async ({ office }) => {
  const tasks = [await handed(office), await handed(office), await handed(office)].map(({ task }) => task);
  const fate = await office.grok.write({ subject: "Update", text: "done T-1: Cut\ndone T-2\nblocked T-3: No footage" });
  expect(fate).toMatchObject({ fate: "applied", reason: expect.stringContaining("note_required") });
  expect(await Promise.all(tasks.map(async (task) => (await office.task(task)).status))).toEqual([
    "done",
    "open",
    "blocked",
  ]);
});

test("commands that disagree are refused, and their words kept", async ({ office }) => {
  const { task, card } = await handed(office);
  expect((await office.grok.reply(card, "done T-1: Cut\nblocked T-1: No sound")).reason).toMatch(/^ambiguous/);
  expect(await last(office, task)).toMatchObject({ type: "note", note: "done T-1: Cut\nblocked T-1: No sound" });
});

test("a take with a result is that result, and a take after one is a note", async ({ office }) => {
  const { task, card } = await handed(office);
  await office.grok.reply(card, "take T-1: Starting\nreview T-1: Cut");
  expect((await office.grok.reply(card, "On it")).fate).toBe("noted");
  expect(steps(await office.task(task))).toEqual(["muse open", "grok need_review", "grok note"]);
  expect(await office.grok.kinds()).toEqual([]);
});

test("a blocked doer can go on by mail, but not by a take that was written earlier", async ({ office }) => {
  const { task, card } = await handed(office);
  const early = await office.grok.draftReply(card, "take");
  office.skip(MINUTE);
  await office.grok.reply(card, "blocked: No footage");
  expect((await office.grok.send(early)).fate).toBe("noted");
  office.skip(MINUTE);
  await office.grok.reply(card, "take: Found it");
  await office.grok.reply(card, "done: Cut");
  expect(steps(await office.task(task))).toEqual([
    "muse open",
    "grok blocked",
    "grok note",
    "grok in_progress",
    "grok done",
  ]);
});

test("done from the holder of a blocked task is refused with the choices", async ({ office }) => {
  const { sam, grok } = office;
  const { task, card } = await handed(office, sam);
  await grok.reply(card, "blocked: Share the folder");
  await sam.reply(await sam.nextCard(task), "Done, it is shared");
  const refusal = await sam.nextMail("refusal");
  expect(refusal.offers).toEqual(expect.arrayContaining(["unblocked", "close", "cancel"]));
  await sam.reply(refusal, "unblocked: It is shared");
  expect(await office.task(task)).toMatchObject({ status: "in_progress", assignedTo: "grok" });
});

test("with no key, staleness goes by the Date", async ({ office }) => {
  const { grok, muse } = office;
  const { task, card } = await handed(office);
  await grok.reply(card, "review: First cut");
  const crossing = await grok.draft({ signed: true, text: "review T-1: Small fix" });
  office.skip(MINUTE);
  await muse.set(task, "in_progress", { note: "Shorter" });
  expect((await grok.send(crossing)).reason).toMatch(/^stale/);
  expect((await grok.write({ text: "review T-1: Shorter now" })).fate).toBe("applied");
});

test("an old answer does not close a task that was reopened", async ({ office }) => {
  const { task, card } = await handed(office);
  await office.grok.reply(card, "done: Cut");
  await office.muse.set(task, "open", { note: "The sound is missing" });
  expect((await office.grok.reply(card, "done: Cut, as I said")).reason).toMatch(/^stale/);
});

test("the id in the command wins over the headers of another task", async ({ office }) => {
  const [one, two] = [await handed(office), await handed(office)];
  await office.grok.reply(two.card, `done T-1.${one.card.key}: Cut`);
  expect([(await office.task(one.task)).status, (await office.task(two.task)).status]).toEqual(["done", "open"]);
});

test("a repeated change is no error and sends nothing, and new words with it are a note", async ({ office }) => {
  const { task, card } = await handed(office, office.sam);
  for (const words of ["review: Cut", "review: Cut", "review: The link is here"]) {
    expect((await office.grok.reply(card, words)).fate).toBe("applied");
  }
  expect(steps(await office.task(task))).toEqual(["sam open", "grok need_review", "grok note"]);
  expect([await office.sam.kinds(), await office.grok.kinds()]).toEqual([["card", "note"], []]);
});

test("a JSON part stands for a command, and a wrong one is refused by name", async ({ office }) => {
  const { task, card } = await handed(office);
  const part = (json) => ({ attachments: [{ filename: "answer.json", content: JSON.stringify(json) }] });
  expect((await office.grok.reply(card, "", part({ task: "T-1", status: "finished", note: "Cut" }))).reason).toMatch(
    /^invalid: status/,
  );
  await office.grok.reply(
    card,
    "",
    part({ task: "T-1", status: "need_review", assignTo: "cipher", note: "Cut again" }),
  );
  expect(await last(office, task)).toMatchObject({ status: "need_review", assignedTo: "cipher", note: "Cut again" });
});

test("a JSON part's long note is cut, with the whole kept as a file", async ({ office }) => {
  const { task, card } = await handed(office);
  const content = JSON.stringify({ status: "done", note: "word ".repeat(5000) });
  await office.grok.reply(card, "", { attachments: [{ filename: "answer.json", content }] });
  expect(await last(office, task)).toMatchObject({ status: "done", files: [{ name: "whole-note.txt", size: 25_000 }] });
});

test("a JSON part may name its task as the card does, and that key proves it", async ({ office }) => {
  const { task, card } = await handed(office);
  const content = JSON.stringify({ task: `${task.id}.${card.key}`, status: "done", note: "Cut" });
  const attachments = [{ filename: "answer.json", content }];
  expect((await office.grok.write({ signed: false, subject: "Result", text: "", attachments })).fate).toBe("applied");
  expect(await last(office, task)).toMatchObject({ by: "grok", status: "done", note: "Cut" });
});

for (const [status, expected] of [
  ["done", { status: "done" }],
  ["blocked", { status: "blocked", assignedTo: "muse" }],
  ["abandoned", { status: "blocked", reason: "declined" }],
  ["paused", { status: "in_progress", assignedTo: "grok" }],
]) {
  test(`a run report that says ${status} means the same by mail and over HTTP`, async ({ office }) => {
    const [one, two, three] = [await handed(office), await handed(office), await handed(office)];
    await office.grok.reply(one.card, report(status));
    const byMail = await office.task(one.task);
    expect(byMail).toMatchObject({ ...expected, report: { cantUndo: ["14 contacts were deleted"] } });
    const same = { ...expected, report: byMail.report };
    expect(await office.grok.set(two.task, undefined, { note: report(status) })).toMatchObject(same);
    expect(await office.grok.set(three.task, undefined, { report: byMail.report })).toMatchObject(same);
  });
}

test("a command for no task, or for one that does not exist, is refused", async ({ office }) => {
  expect((await office.grok.write({ text: "done T-99: Cut" })).reason).toMatch(/^not_found.*T-99/);
  expect((await office.grok.reply(await office.grok.welcome(), "done: Cut")).reason).toMatch(/^not_found/);
  expect(await office.grok.kinds()).toEqual(["refusal", "refusal"]);
});

test("a long note is cut, with the whole kept as a file", async ({ office }) => {
  const { task, card } = await handed(office);
  const long = `done: ${"A line of the log.\n".repeat(2000)}The end.`;
  await office.grok.reply(card, long);
  const { note, files } = await last(office, task);
  expect(note).toHaveLength(20_000);
  expect((await office.muse.http("GET", `/v1/files/${files[0].id}`)).text).toBe(long);
});

test("a file that cannot be read is kept and named", async ({ office }) => {
  const { task, card } = await handed(office);
  const attachments = [{ filename: "winmail.dat", contentType: "application/ms-tnef", content: "x" }];
  await office.grok.reply(card, "", { client: "bare", attachments });
  expect(await last(office, task)).toMatchObject({
    note: expect.stringContaining("winmail.dat"),
    files: [{ name: "winmail.dat" }],
  });
});

test("a person who writes on a done task is offered reopen, and no agent is woken", async ({ office }) => {
  const { sam, grok } = office;
  const { task, card } = await handed(office, sam);
  await grok.reply(card, "done: Cut");
  await sam.reply(await sam.nextMail("done"), "The sound is missing");
  const hint = await sam.nextMail("hint");
  expect([hint.offers, await grok.kinds()]).toEqual([["reopen"], []]);
  await sam.reply(hint, "reopen: Add the sound");
  expect((await grok.nextCard(task)).text).toContain("» Add the sound");
});

test("list, who, history and help are answered", async ({ office }) => {
  const { grok, muse } = office;
  const { card } = await handed(office);
  await muse.add("Free for all");
  await muse.add("Not for grok", { assignTo: "cipher" });
  await grok.add("Asked by grok", { assignTo: "cipher" });
  await muse.note({ id: "T-1" }, "Use the drone shots");
  const answer = async (word, who = grok) => {
    await (who === grok ? grok.reply(card, word) : who.write({ text: word }));
    return (await who.nextMail(word)).text;
  };
  const list = await answer("list");
  expect(list).toMatch(/You hold:\n- T-1.*\n\nYou asked for:\n- T-4.*\n\nFree to take:\n- T-2/);
  expect(list).not.toContain("T-3");
  expect(await answer("list", office.sam)).toContain("T-3, not started, with cipher");
  expect(await answer("who")).toContain("- sam (person)");
  expect(await answer("history")).toMatch(/muse: created, now open with grok[\s\S]*» Use the drone shots/);
  expect(await answer("help")).toContain('"pass to NAME:"');
});

test("a file on marked mail with no command is kept", async ({ office }) => {
  const { task, card } = await handed(office);
  const marked = {
    headers: { "Auto-Submitted": "auto-replied" },
    attachments: [{ filename: "film.mp4", content: "x" }],
  };
  await office.grok.reply(card, "Here is the cut", marked);
  const { type, files } = await last(office, task);
  expect([type, (await office.muse.http("GET", `/v1/files/${files[0].id}`)).text]).toEqual(["automatic", "x"]);
});

test("an answer that crossed a take-back does not take the task again", async ({ office }) => {
  const { task, card } = await handed(office);
  await office.muse.set(task, "open", { assignTo: "me" });
  expect((await office.grok.reply(card, "On it")).reason).toMatch(/^stale/);
  expect((await office.grok.reply(await office.grok.nextMail("refusal"), "take")).fate).toBe("applied");
});

test("the words of a command with a mistyped id stay on the task that it answered", async ({ office }) => {
  const { task, card } = await handed(office);
  expect((await office.grok.reply(card, "done T-999: A long result", { signed: true })).fate).toBe("refused");
  expect(await last(office, task)).toMatchObject({ type: "note", note: "A long result" });
});

test("a holder whose done came with an attached mail is told that it was no command", async ({ office }) => {
  await office.owner.must("PATCH", "/v1/members/grok", { plain: false });
  const { card } = await handed(office);
  const attachments = [
    { filename: "a.eml", contentType: "message/rfc822", content: "From: jo@shop.test\r\nSubject: Yes\r\n\r\nYes" },
  ];
  await office.grok.reply(card, "done: Their answer is attached", { attachments, client: "bare" });
  expect((await office.grok.nextMail("hint")).text).toContain("attaches another is never a command");
});
