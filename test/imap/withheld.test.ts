// A mail that the server lists and will not hand over holds up no other, and is fetched once the server relents.

import { expect, onTestFinished } from "vitest";
import { mailboxName, startPoller } from "../../src/imap/poller.ts";
import { parseServerUrl } from "../../src/rfc/mail-server.ts";
import { test } from "../support/office.ts";

const refuse = (connection, parsed) =>
  connection.send({ tag: parsed.tag, command: "NO", attributes: [{ type: "TEXT", value: "Damaged" }] }, "", parsed);

function covers(set, uid) {
  return set.split(",").some((range) => {
    const [first, last = first] = range.split(":");
    return uid >= Number(first) && (last === "*" || uid <= Number(last));
  });
}

test.for([
  ["answers NO to fetching it", /BODY/, refuse],
  ["hangs up on it", /BODY/, (connection) => connection.socket.destroy()],
  ["will not even list it", /./, refuse],
])("a server that %s", async ([, when, misbehave], { office }) => {
  const { servers, grok, muse, owner } = office;
  const tasks = [];
  for (const title of ["Before", "Withheld", "After"]) tasks.push(await muse.add(title, { assignTo: "grok" }));
  const replies = [];
  for (const task of tasks) replies.push(await grok.draftReply(await grok.nextCard(task), "done: Cut"));

  let damaged = true;
  const usual = servers.hoodiecrow.getCommandHandler("UID FETCH");
  servers.hoodiecrow.setCommandHandler("UID FETCH", (connection, parsed, data, done) => {
    const [set, ...wanted] = parsed.attributes;
    if (!damaged || !covers(`${set.value}`, 2) || !when.test(JSON.stringify(wanted)))
      return usual(connection, parsed, data, done);
    misbehave(connection, parsed);
    return done();
  });
  await office.intake.begin();
  const uidValidity = `${servers.hoodiecrow.getMailbox("INBOX").uidvalidity}`;
  const server = parseServerUrl(servers.imapUrl, "imap");
  await office.intake.store([], { mailbox: mailboxName(server), folder: "INBOX", uidValidity, uid: 0, rescanTo: 0 });
  for (const raw of replies) await servers.append(raw, { date: office.now() });
  let sweeps = 0;
  const intake = { ...office.intake, swept: () => sweeps++ };
  const poller = startPoller({
    server,
    intake,
    log: office.gateway.log,
    pollInterval: 200,
  });
  office.beforeClose.push(poller.stop);
  onTestFinished(poller.stop);
  const statuses = async () => {
    await office.settle();
    return Promise.all(tasks.map(async (task) => (await office.task(task)).status));
  };

  await expect.poll(statuses).toEqual(["done", "open", "done"]);
  await expect.poll(() => owner.kinds()).toEqual(["withheld"]);
  expect(sweeps, "a completed sweep, which the timers wait for").toBeGreaterThan(0);
  const { mail } = await owner.must("GET", "/v1/mail?fate=failed&from=members");
  expect(mail).toMatchObject([{ reason: expect.stringContaining("will not hand it over") }]);

  damaged = false;
  await expect.poll(statuses).toEqual(["done", "done", "done"]);
  expect([await office.fates(), await owner.kinds()]).toEqual([["applied", "applied", "applied"], ["withheld"]]);
});

test("a server that withholds every mail is an outage, so no timer fires on the replies in it", async ({ office }) => {
  const { servers } = office;
  const usual = servers.hoodiecrow.getCommandHandler("UID FETCH");
  let throttled = true;
  servers.hoodiecrow.setCommandHandler("UID FETCH", (connection, parsed, data, done) =>
    throttled && /BODY/.test(JSON.stringify(parsed.attributes))
      ? done(void refuse(connection, parsed))
      : usual(connection, parsed, data, done),
  );
  await office.intake.begin();
  for (const subject of ["One", "Two", "Three"])
    await servers.append(`Subject: ${subject}\n\nHi`, { date: office.now() });
  const reports = [];
  const intake = { ...office.intake, swept: () => reports.push("swept"), failing: () => reports.push("failing") };
  const server = parseServerUrl(servers.imapUrl, "imap");
  office.beforeClose.push(startPoller({ server, intake, log: office.gateway.log, pollInterval: 100 }).stop);

  await expect.poll(() => reports.length).toBeGreaterThan(2);
  expect(reports).not.toContain("swept");
  throttled = false;
  await expect.poll(() => reports.at(-1)).toBe("swept");
});
