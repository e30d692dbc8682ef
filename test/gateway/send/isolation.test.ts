// One recipient's trouble, one busy task or one wrong clock stays its own.

import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished } from "vitest";
import { OutageWatch } from "../../../src/gateway/operate/outage.ts";
import { tidy } from "../../../src/gateway/operate/tidy.ts";
import { Sender } from "../../../src/gateway/send/sender.ts";
import { parseServerUrl } from "../../../src/rfc/mail-server.ts";
import { createTransport } from "../../../src/smtp/transport.ts";
import { opened } from "../../support/mail.ts";
import { DAY, HOUR, MINUTE, SECOND, test } from "../../support/office.ts";
import { listen } from "../../support/proxy.ts";

/** A sender on a server where `trouble(done, server)` answers RCPT for each address that starts with "bad". */
async function troubled(office, trouble) {
  await office.settle();
  const seen = { tried: [], taken: [] };
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo({ address }, session, done) {
      seen.tried.push(address);
      if (address.startsWith("bad"))
        trouble(
          done,
          [...server.connections].find(({ id }) => id === session.id),
        );
      else done();
    },
    onData: (stream, { envelope }, done) =>
      stream.resume().on("end", () => done(void seen.taken.push(envelope.rcptTo[0].address))),
  }).on("error", () => {});
  const transport = createTransport(parseServerUrl(`smtp://127.0.0.1:${await listen(server.server)}`, "smtp"));
  const sender = new Sender(office.gateway, { ...office.post, transport }, office.health);
  office.beforeClose.push(() => sender.idle(transport.close()));
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  async function drain() {
    for (let next = office.now(); next && next <= office.now(); ) next = await sender.step();
  }
  return { ...seen, drain };
}

const answer = (responseCode) => (done) => done(Object.assign(new Error("Not now"), { responseCode }));

test.for([
  ["gets 421", answer(421)],
  ["is greylisted", answer(451)],
  ["makes the server hang", () => {}],
  ["makes the server hang up", (_, connection) => connection.close()],
])("a recipient that %s is tried once, and another's card goes at once", async ([, trouble], { office }) => {
  const { tried, taken, drain } = await troubled(office, trouble);
  await office.hire("bad", { emails: ["bad@agents.test"] });
  for (let n = 0; n < 14; n++) await office.muse.add(`Task ${n}`, { assignTo: "bad" });
  await office.muse.add("Cut a film", { assignTo: "grok" });
  await drain();
  expect([tried, taken]).toEqual([["bad@agents.test", "grok@agents.test"], ["grok@agents.test"]]);
  expect(office.health.smtp).toBe("ok");
});

test("as many hanging recipients as there are connections stop nobody", async ({ office }) => {
  const { taken, drain } = await troubled(office, () => {});
  for (const name of ["bad1", "bad2", "bad3"]) await office.hire(name, { emails: [`${name}@agents.test`] });
  await office.muse.add("Cut a film", { assignTo: "grok" });
  await drain();
  await expect.poll(() => taken).toEqual(["grok@agents.test"]);
});

test("a recipient that was put off waits longer each time, and then gets every card", async ({ office }) => {
  let refusing = true;
  const { tried, taken, drain } = await troubled(office, (done) => (refusing ? answer(451)(done) : done()));
  await office.hire("bad", { emails: ["bad@agents.test"] });
  for (let n = 0; n < 3; n++) await office.muse.add(`Task ${n}`, { assignTo: "bad" });
  for (let second = 0; second < 7; second++, office.skip(SECOND)) await drain();
  expect(tried).toHaveLength(3);
  refusing = false;
  await drain();
  expect(taken).toHaveLength(4);
});

test("new cards that are refused during a recipient's wait do not lengthen it", async ({ office }) => {
  let refusing = true;
  const { taken, drain } = await troubled(office, (done) => (refusing ? answer(451)(done) : done()));
  await office.hire("bad", { emails: ["bad@agents.test"] });
  for (let n = 0; n < 10; n++) {
    await office.muse.add(`Task ${n}`, { assignTo: "bad" });
    await drain();
  }
  refusing = false;
  office.skip(SECOND);
  await drain();
  expect(taken).toHaveLength(11);
});

test("a failure of the whole server that comes late still pauses the queue", async ({ office }) => {
  const quota = Object.assign(new Error("5.4.5 Daily sending limit exceeded"), { responseCode: 550 });
  const { drain } = await troubled(office, (done) => setTimeout(done, 2200, quota));
  await office.hire("bad", { emails: ["bad@agents.test"] });
  await drain();
  await expect.poll(() => office.health.smtp).toBe("failing");
});

test("a mail on which the server always hangs up does not block its recipient's other mail", async ({ office }) => {
  await office.settle();
  const { send } = office.post.transport;
  const cut = { failed: "server", words: "Closed", cutOff: true };
  office.post.transport.send = async (letter) => (letter.subject.includes("Poison") ? cut : send(letter));
  await office.muse.add("Poison", { assignTo: "grok" });
  const good = await office.muse.add("Good", { assignTo: "grok" });
  await office.wait(MINUTE);
  expect((await office.grok.nextCard()).data.identifier).toBe(good.id);
});

test("two agents that provoke each other through two tasks are braked too", async ({ office }) => {
  const { grok, cipher } = office;
  const tasks = [await cipher.add("One", { assignTo: "grok" }), await grok.add("Two", { assignTo: "cipher" })];
  for (let n = 0; n < 35; n++) {
    await cipher.must("PATCH", `/v1/tasks/${tasks[0].id}`, { title: `One ${n}` });
    await grok.must("PATCH", `/v1/tasks/${tasks[1].id}`, { title: `Two ${n}` });
  }
  expect(await office.owner.kinds()).toEqual(["brake", "brake"]);
});

test("thirty subtasks that end trip no brake, even if the holder answers each, and the cancel goes", async ({
  office,
}) => {
  const { grok, muse, owner } = office;
  const task = await muse.add("Cut a film", { assignTo: "grok" });
  const parts = [];
  for (let n = 0; n < 32; n++) parts.push(await grok.add(`Part ${n}`, { assignTo: "muse", parent: task.id }));
  for (const part of parts) {
    await muse.set(part, "done", { note: "Done" });
    await grok.note(task, `Thanks for ${part.id}`);
  }
  await muse.set(task, "done", { reason: "cancelled" });
  expect((await office.outbox()).filter(({ state }) => state === "waiting")).toEqual([]);
  expect(await grok.kinds()).toContain("stop");
  expect(await owner.kinds()).toEqual([]);
});

test("one stop goes through the brake for the card that was sent", async ({ office }) => {
  const { grok, muse } = office;
  const task = await muse.add("Cut a film", { assignTo: "grok" });
  for (let n = 0; n < 31; n++) {
    await grok.set(task, "need_review", { note: `Cut ${n}` });
    await muse.set(task, "in_progress", { note: `Again ${n}` });
  }
  expect((await office.outbox()).at(-1)).toMatchObject({ to: "grok", state: "waiting" });
  await muse.set(task, "done", { reason: "cancelled" });
  expect((await grok.kinds()).filter((kind) => kind === "stop")).toHaveLength(1);
});

test("one mail cannot make more tasks than an hour allows", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const card = await office.grok.nextCard(task);
  const lines = (count) => Array.from({ length: count }, (_, n) => `subtask for muse T-1: Part ${n}`).join("\n");
  expect((await office.grok.reply(card, lines(20))).fate).toBe("applied");
  expect((await office.grok.reply(card, lines(11))).fate).toBe("held");
  expect((await office.task(task)).subtasks).toHaveLength(20);
});

test("a deadline in words counts from when the mail was written", async ({ office }) => {
  const text = "To: grok\nGoal: A film\nReturn by: in 2 hours";
  const raw = await office.sam.draft({ subject: "Film", text, signed: true });
  const due = new Date(office.now().getTime() + 2 * HOUR).toISOString();
  office.skip(3 * DAY);
  expect((await office.task((await office.deliver(raw)).task)).brief.due).toBe(due);
});

test("a clock that ran two days ahead and is put right stops no mail and no timer", async ({ office }) => {
  const { muse, grok } = office;
  await office.settle();
  office.post.rate = { count: 2, span: MINUTE };
  office.skip(2 * DAY);
  const first = await muse.add("One", { assignTo: "grok" });
  for (const title of ["Two", "Three"]) await muse.add(title, { assignTo: "grok" });
  expect(await grok.kinds()).toEqual(["card", "card"]);

  office.skip(-2 * DAY);
  await tidy(office.gateway);
  await office.wait(2 * MINUTE);
  expect(await grok.kinds()).toEqual(["card", "card", "card"]);
  await office.wait(DAY);
  expect((await office.task(first)).reason).toBe("silent");
});

test("a corrected address gets the open cards, and a late bounce of an old one moves nothing", async ({ office }) => {
  const { muse, grok, owner, servers } = office;
  const [open, finished] = [await muse.add("Open", { assignTo: "grok" }), await muse.add("Done", { assignTo: "grok" })];
  const old = await grok.nextCard(open);
  await grok.set(finished, "done", { note: "Done" });
  await owner.must("PATCH", "/v1/members/grok", { emails: ["right@agents.test"] });
  await office.settle();
  const mail = await Promise.all((await servers.mailFor("right@agents.test")).map(opened));
  expect(mail.map(({ kind, data }) => [kind, data.identifier])).toEqual([
    ["welcome", undefined],
    ["card", open.id],
  ]);

  await office.deliver(
    `From: mailer-daemon@agents.test\r\nSubject: Undeliverable\r\n\r\n550 user unknown\r\n\r\n${old.raw}`,
  );
  expect((await office.task(open)).status).toBe("open");
});

test("a removed agent is told to stop its work, and is sent nothing else", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  await office.grok.nextCard(task);
  await office.muse.add("Never sent", { assignTo: "grok" });
  await office.owner.must("DELETE", "/v1/members/grok");
  const mail = await office.grok.unread();
  expect(mail.map(({ kind }) => kind)).toEqual(["stop"]);
  expect(mail[0].text).toContain(`Stop work on ${task.id}: you are no longer a member`);
});

test("an outage that lasts is mailed to the owners once, also across a restart", async ({ office }) => {
  async function failFor(minutes, watch = new OutageWatch(office.gateway)) {
    for (let n = 0; n <= minutes; n++, office.skip(MINUTE)) await watch.failing("Connection refused");
    return watch;
  }
  await (await failFor(1)).swept();
  expect(await office.owner.kinds()).toEqual([]);
  await failFor(10);
  const restarted = await failFor(10);
  expect((await office.owner.nextMail("outage")).text).toContain("| Connection refused");
  expect(await office.owner.kinds()).toEqual([]);
  await restarted.swept();
  await failFor(3, restarted);
  expect(await office.owner.kinds()).toEqual(["outage"]);
});

test.for([
  "=?utf-8?b?SGkKQmNjOiBldmU=?=",
  "Café =?utf-8?q?a=0Ab?= and more, which goes on for long enough that the header must be folded at least once",
  "=?",
])("the title and the file name %j decode to themselves", async (title, { office }) => {
  const { body: file } = await office.muse.upload(title, "Film");
  const task = await office.muse.add(title, { assignTo: "grok", files: [file.id] });
  const { subject, attachments } = await simpleParser((await office.grok.nextCard(task)).raw);
  expect([subject, attachments.at(-1).filename]).toEqual([`[${task.id}] ${title}`, title]);
});

test("control and direction characters reach no subject, list or log", async ({ office }) => {
  const odd = "a\u009b2Jb\u202ec\u2067d";
  const task = await office.muse.add(odd, { assignTo: "grok" });
  expect((await office.grok.nextCard(task)).subject).toBe("[T-1] a2Jbcd");
  expect(await office.deliver(await office.sam.draft({ from: "eve@elsewhere.test", subject: odd }))).toMatchObject({
    subject: expect.stringMatching(/^a ?2Jbcd$/),
  });
  office.gateway.log.warn({ odd }, "Odd");
  expect(office.logged.at(-1)).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(office.logged.at(-1)).odd).toBe(odd);
});
