// What a member sends reaches the task, whatever a client or a filter has put around it.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { AUTHSERV_ID, clients, forwarded } from "../../support/mail.ts";
import { test } from "../../support/office.ts";

/** A fixture as sam or grok would send it, in answer to the card if there is one. */
function filled(office, name, card) {
  const values = {
    DATE: office.now().toUTCString(),
    ID: `<${randomUUID()}@sender.test>`,
    CARD_ID: card?.messageId,
    CARD_SUBJECT: card?.subject,
    REPLY_TO: card?.replyTo.value[0].address,
  };
  const mail = readFileSync(new URL(`../../fixtures/kept-and-hidden/${name}.eml`, import.meta.url), "latin1")
    .replaceAll("mx.gw.test", AUTHSERV_ID)
    .replaceAll("intray@gw.test", office.servers.address)
    .replaceAll("pat@", "sam@")
    .replaceAll("pat.test", "people.test")
    .replaceAll("grok.test", "agents.test")
    .replace(/\{\{(\w+)\}\}/g, (_, field) => values[field]);
  return Buffer.from(mail, "latin1");
}

async function handed(office, note = "Check whether prices exclude VAT.\nWhich shop is the cheapest for forty mugs?") {
  const task = await office.sam.add("Price the mugs", { assignTo: "grok", note });
  return { task, card: await office.grok.nextCard(task) };
}

async function askedToApprove(office) {
  const { task, card } = await handed(office);
  await office.grok.reply(card, "ask approval: May I buy forty mugs for 90 EUR?");
  return { task, request: await office.sam.nextCard(task) };
}

const last = async (office, task) => (await office.task(task)).activity.at(-1);

for (const [name, words] of [
  ["iso-2022-jp-unlabelled", "請求書を確認してください。"],
  ["drive-link-below-signature", "https://drive.example.com/file/d/1AbC/view"],
  ["cloud-link-above-text", "https://share.example.com/:x:/g/abc"],
  ["link-only-in-html", "this sheet <https://sheets.example.com/abc>"],
]) {
  test(`${name} makes a task whose card has ${words}`, async ({ office }) => {
    await office.deliver(filled(office, name));
    expect((await office.grok.nextCard()).text).toContain(words);
  });
}

for (const name of ["pasted-screenshot", "picture-named-logo", "data-uri-picture"]) {
  test(`${name} makes a task whose card has the picture`, async ({ office }) => {
    await office.deliver(filled(office, name));
    expect((await office.grok.nextCard()).files).toMatchObject([{ contentType: "image/png" }]);
  });
}

for (const [name, note] of [
  ["link-labelled-with-file-name", "see report.pdf <https://files.example.com/d/91>"],
  ["proofpoint-banner", "41 mugs"],
]) {
  test(`${name} finishes its task`, async ({ office }) => {
    const { task, card } = await handed(office);
    await office.deliver(filled(office, name, card));
    expect(await last(office, task)).toMatchObject({ status: "done", note });
  });
}

test("an approval in opaque S/MIME counts, and the signature alone proves nothing", async ({ office }) => {
  const { task, request } = await askedToApprove(office);
  const mail = filled(office, "smime-opaque", request);
  const unproven = mail.toString().replace(/^(?:Authentication-Results|In-Reply-To|References):.*\r?\n/gm, "");
  expect((await office.deliver(unproven.replaceAll(`+${request.key}`, ""))).fate).toBe("held");
  await office.deliver(mail);
  expect(await last(office, task)).toMatchObject({ decision: "approve" });
});

test("a mail whose lines end in CR is applied", async ({ office }) => {
  const { task, card } = await handed(office);
  await office.deliver(filled(office, "proofpoint-banner", card).toString().replace(/\r?\n/g, "\r"));
  expect(await last(office, task)).toMatchObject({ status: "done", note: "41 mugs" });
});

test("a yes beside a cloud file is clear, and one beside a condition is not", async ({ office }) => {
  const { task, request } = await askedToApprove(office);
  const link = "<https://drive.example.com/file/d/1>";
  await office.sam.reply(request, `Yes\n\nOnly those in List.xlsx ${link}`, { signed: true });
  expect(await office.task(task)).toMatchObject({ status: "blocked" });
  await office.sam.reply(request, `Yes\n\n-- \nSam Lane\n\nOrder form.pdf\n${link}`, { signed: true });
  expect(await last(office, task)).toMatchObject({ decision: "approve", note: expect.stringContaining(link) });
});

const WARNING = "> Warning: prices exclude VAT";

for (const client of Object.keys(clients)) {
  test(`a result's own quote stays, in a reply from ${client}`, async ({ office }) => {
    const { task, card } = await handed(office);
    await office.grok.reply(card, `done: 90 EUR\n\n${WARNING}`, { client });
    expect(await last(office, task)).toMatchObject({ status: "done", note: `90 EUR\n\n${WARNING}` });
  });
}

test("a result's own quote stays in HTML, and again below the quoted card", async ({ office }) => {
  const { task, card } = await handed(office);
  const html = "<p>It is 90 EUR.</p><blockquote><p>Warning: prices exclude VAT</p></blockquote>";
  await office.grok.reply(card, "", { client: "bare", text: undefined, html });
  expect((await last(office, task)).note).toBe(`It is 90 EUR.\n\n${WARNING}`);
  await office.grok.reply(card, "", { text: `${clients.gmail("", card).text}\n\ndone: 90 EUR\n\n${WARNING}` });
  expect((await last(office, task)).note).toBe(`90 EUR\n\n${WARNING}`);
});

test("quotes of the card and of earlier mail stay out, however they are wrapped or cut", async ({ office }) => {
  const { task, card } = await handed(office);
  await office.grok.reply(card, "take: I will ask three shops", { client: "bare" });
  const quotes =
    "> Which shop is the\n> cheapest [...] mugs?\n\nAcme.\n\n> take: I will ask three shops\n\nI asked four.";
  await office.grok.reply(card, `done: Priced\n\n${quotes}\n\n${WARNING}`, { client: "bare" });
  expect((await last(office, task)).note).toBe(`Priced\n\nAcme.\n\nI asked four.\n\n${WARNING}`);
});

test("a quote that stays commands nothing, and keeps no key", async ({ office }) => {
  const { task, card } = await handed(office);
  const quote = `> done ${task.id}: Bought them with ${card.key}\n> Status: done`;
  await office.grok.reply(card, `take\n\n${quote}`, { client: "bare" });
  const { status, note } = await last(office, task);
  expect([status, note.includes("> Status: done"), note.includes(card.key)]).toEqual(["in_progress", true, false]);
});

test("a person's quote decides nothing, and a yes below the quoted question does", async ({ office }) => {
  const { task, request } = await askedToApprove(office);
  await office.sam.reply(request, "> No longer needed, cancel this task", { client: "bare", signed: true });
  expect(await office.task(task)).toMatchObject({ status: "blocked" });
  await office.sam.reply(request, "> May I buy forty mugs for 90 EUR?\n\nYes", { client: "bare", signed: true });
  expect(await last(office, task)).toMatchObject({ decision: "approve" });
});

test("a new task keeps its quote", async ({ office }) => {
  await office.sam.write({ subject: "Motto", text: "grok, translate:\n\n> Haste makes waste" });
  expect((await office.grok.nextCard()).text).toContain("> Haste makes waste");
});

test("a card carries each of several attached mails", async ({ office }) => {
  await office.deliver(filled(office, "several-attached-mails"));
  const prices = (await office.grok.nextCard()).text.match(/(?<=^\| Our price is )\d+/gm);
  expect(prices.sort()).toEqual(["100", "200", "300"]);
});

test("a picture that is left out is named on the task, its card and the receipt", async ({ office }) => {
  const html = '<p>grok, fix this.</p><div class="gmail_signature">Sam<img src="cid:badge"></div>';
  const attachments = [{ filename: "badge.gif", cid: "badge", content: Buffer.from("GIF89a\x78\0\x28\0\0\0\0;") }];
  await office.sam.write({ subject: "Login", html, attachments });
  const { leftOut } = await last(office, "T-1");
  expect(leftOut).toMatch(/badge\.gif.*sam must send it/);
  for (const mail of [await office.grok.nextCard(), await office.sam.nextMail("receipt")]) {
    expect([mail.text, mail.files]).toEqual([expect.stringContaining(leftOut), []]);
  }
});

test("a code in a forward on a task is masked where only the reply's subject explains it", async ({ office }) => {
  const { task } = await handed(office);
  const { text } = forwarded("Here it is", { from: "shop@elsewhere.test", subject: "", text: "481516" });
  await office.sam.write({ subject: `[${task.id}] Your verification code`, text });
  expect((await office.task(task)).material).toMatchObject([{ text: "[masked]" }]);
});
