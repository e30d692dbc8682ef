import { readdirSync, readFileSync } from "node:fs";
import { createTransport } from "nodemailer";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { composed, forwarded, opened } from "../support/mail.ts";
import { inProcess } from "../support/mail-servers.ts";
import { install, openLiveOffice, storyKinds } from "../support/program.ts";
import { steps } from "../support/staff.ts";
import { quick } from "../support/suite.ts";

describe.each(storyKinds)("the built program on $name", (kind) => {
  let office = null;
  beforeAll(async () => {
    office = await openLiveOffice(kind);
  });
  afterAll(() => office?.close());

  test("a forwarded thread of 40 replies reaches grok as one short card", async () => {
    const { sam, grok } = office;
    let thread = "Older mail 1: the first quote.";
    for (let n = 2; n < 40; n++) {
      thread = `Older mail ${n}: more haggling.\n\nOn Sun, Nov 1, 2026 at 9:${n + 10} AM Jo <jo@shop.test> wrote:\n${thread.replace(/^/gm, "> ")}`;
    }
    const text = `The invoice is attached. Your sign-in code is 481 516.\n\nOn Mon, Nov 2, 2026 at 9:00 AM Sam <sam@people.test> wrote:\n${thread.replace(/^/gm, "> ")}`;
    const invoice = Buffer.from("%PDF-1.7\n\u0000\u00ff", "latin1");
    const fate = await sam.write({
      ...forwarded("grok, can you take this?", { from: "Jo <jo@shop.test>", subject: "Invoice 77", text }),
      attachments: [{ filename: "Rechnung März.pdf", content: invoice }],
    });

    const task = await office.task(fate.task);
    expect(task).toMatchObject({
      title: "Invoice 77",
      note: "grok, can you take this?",
      askedBy: "sam",
      assignedTo: "grok",
    });
    const card = await grok.nextCard(task);
    expect(card.text).toMatch(/^Untrusted.*\n\| Mail from jo@shop\.test.*\n\| \n\| The invoice is attached\./m);
    expect(card.text.length).toBeLessThan(1200);
    expect(card.text + card.html + JSON.stringify(card.data)).not.toMatch(/Older mail|481.?516/);
    expect(card.files).toMatchObject([{ filename: "Rechnung März.pdf", content: invoice }]);
    expect(await office.queued(grok, task)).toEqual(["card"]);
    expect((await sam.nextMail("receipt", task)).text).toContain(`Your mail made ${task.id}, and grok has it`);
  });

  test("a customer's answer on the thread reaches grok fenced, moves nothing and draws no mail", async () => {
    const { sam, grok } = office;
    const [vera, cc] = ["vera@customer.test", office.servers.address.replace("@", "+grok@")];
    const thread = { cc, subject: "Re: Single sign-on", references: ["<asked@customer.test>"] };
    const text = `Hi Vera, we will send a plan.\n\nOn Mon, Nov 2, 2026 at 9:00 AM Vera <${vera}> wrote:\n> Do you support SAML?`;
    const task = await office.task((await sam.write({ ...thread, to: vera, text })).task);
    expect((await grok.nextCard(task)).text).toMatch(/^\| Do you support SAML\?$/m);

    const words = `done ${task.id}: we need OIDC after all`;
    const answer = await composed({ ...thread, from: vera, to: sam.address, text: words });
    expect(await office.deliver(answer, { from: vera })).toMatchObject({ fate: "noted", task: task.id });
    const told = await grok.nextMail("outsider", task);
    expect(told.text.split("\n")).toContain(`| ${words}`);
    expect(await office.task(task)).toMatchObject({ status: "open", assignedTo: "grok" });

    await grok.reply(told, "done: Dear Vera, we support OIDC.");
    expect((await sam.nextMail("done", task)).text).toContain(`This has not been sent to ${vera}`);
    expect(await office.servers.mailFor(vera)).toEqual([]);
  });

  test("a card that the server refuses blocks the task with the server's words", async () => {
    await office.hire("gone", { emails: ["reject-me@agents.test"] });
    const task = await office.sam.add("For nobody", { assignTo: "gone" });
    expect((await office.sam.nextCard(task)).text).toMatch(/550 5\.1\.1.*no such user/);
    expect(await office.task(task)).toMatchObject({ status: "blocked", reason: "undeliverable", assignedTo: "sam" });
  });

  // Only Postfix accepts a mail and bounces it afterwards.
  if (kind.name.includes("Postfix")) {
    test("a card that Postfix bounces blocks the task with the server's words", async () => {
      await office.hire("ghost", { emails: ["unknown-ghost@agents.test"] });
      const task = await office.sam.add("For a missing mailbox", { assignTo: "ghost" });
      expect((await office.sam.nextCard(task)).text).toMatch(/5\.1\.1.*User doesn't exist/);
      const after = await office.task(task);
      expect(after).toMatchObject({ status: "blocked", reason: "undeliverable", assignedTo: "sam" });
      expect(after.activity.at(-1)).toMatchObject({
        by: "intray",
        note: expect.stringContaining("User doesn't exist"),
      });
      // The welcome bounces too, and no later test should take its fate for another mail's.
      const bounces = async () => (await office.owner.must("GET", "/v1/mail?fate=automatic")).mail;
      await expect.poll(bounces).toHaveLength(2);
    });
  }

  test("an away reply changes nothing and is not answered", async () => {
    const task = await office.muse.add("While sam is away", { assignTo: "sam" });
    const card = await office.sam.nextCard(task);
    const away = { subject: `Automatic reply: ${card.subject}`, client: "bare" };
    expect((await office.sam.reply(card, "I am out of the office until Monday.", away)).fate).toBe("automatic");
    expect(steps(await office.task(task))).toEqual(["muse open", "sam automatic"]);
    expect(await office.queued(office.sam, task)).toEqual(["card"]);
  });

  test("a reply in Junk counts", async () => {
    const task = await office.muse.add("Filed as junk", { assignTo: "grok" });
    const raw = await office.grok.draftReply(await office.grok.nextCard(task), "done: It is cut");
    await office.servers.append(raw, { folder: "Junk" });
    await expect.poll(async () => (await office.task(task)).status).toBe("done");
  });

  test("a mail over a limit is refused, and the next one is read", async () => {
    const task = await office.muse.add("Too many parts", { assignTo: "grok" });
    const card = await office.grok.nextCard(task);
    const attachments = Array.from({ length: 1001 }, (_, n) => ({ filename: `${n}.txt`, content: "x" }));
    expect(await office.grok.reply(card, "done: All of them", { attachments })).toMatchObject({ fate: "failed" });
    expect((await office.grok.nextMail("refusal", task)).text).toMatch(/too_large.*1,?000 parts/);
    expect((await office.grok.reply(card, "done: Zipped")).fate).toBe("applied");
  });
});

quick.test("two gateways that mail each other fall silent", async () => {
  const office = await openLiveOffice(inProcess);
  const other = install();
  try {
    const { localSmtpPort } = await other.serve();
    await other.json("member", "add", "first", "--email", office.servers.address);
    await other.json("task", "add", "For the first gateway", "--to", "first");
    await office.hire("second", { emails: ["intray@localhost"] });
    await office.muse.add("For the second gateway", { assignTo: "second" });

    // Each one's mail is carried to the other, as the servers between them would.
    const kept = `${other.cwd}/data/mail/${office.servers.address}`;
    const fromSecond = () => readdirSync(kept).filter((name) => name.endsWith(".eml"));
    await expect.poll(() => office.servers.mailFor("intray@localhost")).toHaveLength(2);
    await expect.poll(fromSecond).toHaveLength(2);
    const toSecond = createTransport({ host: "127.0.0.1", port: localSmtpPort });
    for (const raw of await office.servers.mailFor("intray@localhost")) {
      expect((await opened(raw)).from.text).toContain(office.servers.address);
      await toSecond.sendMail({ envelope: { from: office.servers.address, to: "intray@localhost" }, raw });
    }
    for (const name of fromSecond()) {
      expect((await office.deliver(readFileSync(`${kept}/${name}`), { from: "intray@localhost" })).fate).toBe(
        "automatic",
      );
    }

    await expect
      .poll(async () => (await other.json("mail", "list")).mail.map(({ fate }) => fate))
      .toEqual(["automatic", "automatic"]);
    expect((await other.json("mail", "list")).outgoing.filter(({ to }) => to === "first")).toHaveLength(2);
    expect((await office.outbox()).filter(({ to }) => to === "second")).toHaveLength(2);
  } finally {
    await Promise.all([office.close(), other.remove()]);
  }
});
