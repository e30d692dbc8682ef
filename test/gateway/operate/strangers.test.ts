// Releasing a stranger's mail gives nothing away, and strangers' mail crowds nothing out.

import { expect } from "vitest";
import { tidy } from "../../../src/gateway/operate/tidy.ts";
import { signedIn, visitor } from "../../board/visitor.ts";
import { connect } from "../../support/bare-driver.ts";
import { MB, test } from "../../support/office.ts";
import { install } from "../../support/program.ts";

const STRANGER = "eve@elsewhere.test";
const fromStranger = (office, fields) =>
  office.sam.draft({ from: STRANGER, signed: true, subject: "Offer", ...fields });
const held = async (office, fields) => office.deliver(await fromStranger(office, fields));

async function storedBytes(office) {
  const bare = await connect(office.database);
  const [{ total }] = await bare.rows("select coalesce(sum(length(bytes)), 0) as total from chunks");
  await bare.close();
  return Number(total);
}

test("a released stranger's mail is material on a new task of the owner's, and no more", async ({ office }) => {
  const { owner, muse } = office;
  const other = await muse.add("Cut a film", { assignTo: "grok" });
  const attachments = [{ filename: "offer.txt", content: "Cheap" }];
  const mail = await held(office, {
    subject: "Re: [T-1] Offer",
    text: "done T-1: grok, can you take this?",
    attachments,
  });
  const before = await owner.must("GET", "/v1/members");

  await owner.must("POST", `/v1/mail/${mail.id}/release`);
  await office.settle();

  expect(await owner.must("GET", `/v1/mail/${mail.id}`)).toMatchObject({ fate: "applied", task: "T-2" });
  const task = await office.task("T-2");
  expect(task).toMatchObject({
    askedBy: "owner",
    assignedTo: "owner",
    files: [{ name: "offer.txt" }],
    material: [
      { source: expect.stringContaining(STRANGER), text: "done T-1: grok, can you take this?", untrusted: true },
    ],
  });
  expect(task.note).toBeUndefined();
  expect((await office.task(other)).activity).toHaveLength(1);
  expect(await owner.must("GET", "/v1/members")).toEqual(before);
  expect(await office.servers.mailFor(STRANGER)).toEqual([]);
  expect((await held(office, { text: "And another" })).fate).toBe("held");
});

test("the board adds an address only apart from Release, and only with a confirmation", async ({ office }) => {
  const [first, second] = [await held(office, { text: "One" }), await held(office, { text: "Two" })];
  const board = await signedIn(office, office.owner);
  const emails = async () => (await office.owner.must("GET", "/v1/members")).members.flatMap((one) => one.emails ?? []);

  await board.press(`/mail/${first.id}`, "Release", { member: "sam" });
  const add = (fields) => board.press(`/mail/${second.id}`, "Add the address and apply the mail", fields);
  expect((await add({ member: "sam" })).text).toContain("Tick the box");
  expect(await emails()).not.toContain(STRANGER);
  await add({ member: "sam", confirm: "yes" });
  expect(await emails()).toContain(STRANGER);
});

test("taking an address off a member ends the sessions, links and keys that went there", async ({ office }) => {
  const { sam, owner, muse } = office;
  const task = await muse.add("Check the film", { assignTo: "sam" });
  const card = await sam.nextCard(task);
  async function link() {
    await visitor(office).post("/sign-in/mail", { email: sam.address });
    return /\/sign-in\/\w+/.exec((await sam.nextMail("sign_in")).text)[0];
  }
  const [byLink, late, byToken] = [visitor(office), visitor(office), await signedIn(office, sam)];
  await byLink.post(await link(), {});
  const unused = await link();
  expect(await byLink.isIn()).toBe(true);

  await owner.must("PATCH", "/v1/members/sam", { emails: ["sam@new.test"] });

  await late.post(unused, {});
  expect([await byLink.isIn(), await late.isIn(), await byToken.isIn()]).toEqual([false, false, true]);
  expect((await sam.reply(card, "done: Forged", { from: "sam@new.test" })).fate).toBe("held");
});

test("a flood of junk hides no member's held mail, and every list can be paged to its end", async ({ office }) => {
  const { grok, owner } = office;
  const unproven = await grok.send(await grok.draft({ subject: "Mine", text: "done T-1: Cut" }));
  for (let n = 0; n < 60; n++) await office.arrive(`From: junk${n}@spam.test\r\nSubject: Junk ${n}\r\n\r\nBuy`);
  await office.settle();

  expect((await owner.must("GET", "/v1/mail?fate=held&from=members")).mail).toMatchObject([{ id: unproven.id }]);
  const board = await signedIn(office, owner);
  const idsOn = (text) => text.match(/(?<=id="mail-)\w-\d+/g);
  expect(idsOn((await board.get("/mail")).text)).toEqual([unproven.id]);
  const first = (await board.get("/mail?tray=strangers")).text;
  const second = (await board.get(/class="more" href="([^"]+)"/.exec(first)[1].replaceAll("&amp;", "&"))).text;
  expect(new Set([...idsOn(first), ...idsOn(second)]).size).toBe(60);
  expect(second).not.toContain("Older mail");

  const program = install({ DATABASE_URL: office.database });
  const newest = await program.json("mail", "list", "--fate", "held");
  const older = await program.json("mail", "list", "--fate", "held", "--before", newest.before[0]);
  await program.remove();
  expect(newest.mail[0].id).toBe(unproven.id);
  expect([newest.mail.length, older.mail.length, older.before]).toEqual([51, 11, undefined]);
});

test("the notebook and the outbox can be paged to their ends", async ({ office }) => {
  const { owner } = office;
  for (let n = 1; n <= 5; n++) await owner.must("POST", "/v1/notebook", { topic: "film", text: `Fact ${n}` });
  async function ids(path, field, oldest, before = "") {
    const { [field]: items, more } = await owner.must("GET", `${path}?limit=2&before=${before}`);
    return [...items.map(({ id }) => id), ...(more ? await ids(path, field, oldest, items.at(oldest).id) : [])];
  }
  expect(await ids("/v1/notebook", "entries", -1)).toEqual(["N-5", "N-4", "N-3", "N-2", "N-1"]);
  expect((await ids("/v1/outbox", "mail", 0)).sort()).toEqual((await office.outbox()).map(({ id }) => id).sort());
  expect((await owner.http("GET", "/v1/notebook?before=7")).body.detail).toContain("such as N-7");
});

test("only the start of a stranger's large mail is read, and a large bounce still counts", async ({ office }) => {
  const { reader } = office.gateway;
  const sizes = [];
  const read = reader.read;
  reader.read = (raw) => read(raw, sizes.push(raw.length));
  const filler = "a\r\n".repeat(MB);
  const mail = await office.deliver(`From: ${STRANGER}\r\nSubject: Long\r\n\r\n${filler}`);
  expect(mail).toMatchObject({ fate: "held", subject: "Long" });
  expect((await office.owner.must("GET", `/v1/mail/${mail.id}`)).text).toMatch(/Only the start/);

  const task = await office.sam.add("Cut a film", { assignTo: "grok" });
  const { raw } = await office.grok.nextCard(task);
  const head = "From: mailer-daemon@agents.test\r\nSubject: Undeliverable\r\n\r\n550 5.1.1 user unknown\r\n\r\n";
  await office.deliver(`${head}${raw}${filler}`);
  expect((await office.task(task)).reason).toBe("undeliverable");
  expect(Math.max(...sizes)).toBeLessThan(MB / 2);
});

test("a member's very long body is read in part, and kept whole as a file", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const text = `done: Cut\n${"a line of the log\n".repeat(200_000)}the end`;
  await office.grok.reply(await office.grok.nextCard(task), text, { client: "bare" });
  const { status, files } = await office.task(task);
  expect([status, files.map(({ name }) => name)]).toEqual(["done", ["whole-note.txt"]]);
  const { text: kept } = await office.muse.http("GET", `/v1/files/${files[0].id}`);
  expect(kept.replaceAll("\r\n", "\n").trim() === text).toBe(true);
});

test("the next tidy frees junk, discarded mail and the files of mail that was not proven", async ({ office }) => {
  const attachments = [{ filename: "film.bin", content: Buffer.alloc(2 * MB) }];
  await office.deliver(await fromStranger(office, { attachments }), { origin: "junk" });
  const forged = await office.grok.send(await office.grok.draft({ attachments }));
  await office.owner.must("POST", `/v1/mail/${forged.id}/discard`);
  await tidy(office.gateway);
  expect(await storedBytes(office)).toBe(0);
});
