import { afterAll, afterEach, beforeEach, describe, expect, test } from "vitest";
import { Connection } from "../../src/imap/connection.ts";
import { download, STRETCH } from "../../src/imap/download.ts";
import { openFolder } from "../../src/imap/folders.ts";
import { list } from "../../src/imap/listing.ts";
import { mailboxName, startPoller } from "../../src/imap/poller.ts";
import { sweep } from "../../src/imap/sweep.ts";
import { backoff, limits, units } from "../../src/limits.ts";
import { parseServerUrl } from "../../src/rfc/mail-server.ts";
import { serverKinds, startInProcess } from "../support/mail-servers.ts";
import { mail, memoryIntake, memoryLog } from "../support/memory-intake.ts";
import { quick } from "../support/suite.ts";

const yesterday = new Date(Date.now() - units.DAY);
let servers: object;
let intake: object;
let log: object;
const cleanUps = [];

beforeEach(() => {
  intake = memoryIntake();
  log = memoryLog();
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  await servers?.stop();
  servers = undefined;
});

/** By default the timer never fires, so only IDLE or a new connection can find mail. */
function poll(options = {}) {
  const server = parseServerUrl(servers.imapUrl, "imap");
  const poller = startPoller({ server, intake, log, pollInterval: units.HOUR, ...options });
  cleanUps.push(poller.stop);
  return poller;
}

async function pollUntilSwept(options = {}) {
  const before = intake.sweeps.length;
  const poller = poll(options);
  await expect.poll(() => intake.sweeps.length).toBeGreaterThan(before);
  return poller;
}

const stored = (...subjects) => expect.poll(intake.subjects).toEqual(subjects);
const failed = () => expect.poll(() => intake.failures.length).toBeGreaterThan(0);

async function connect(deadline = units.MINUTE) {
  const connection = new Connection(parseServerUrl(servers.imapUrl, "imap"), deadline);
  cleanUps.push(() => connection.close());
  await connection.connect();
  return connection;
}

async function sweepOnce(connection) {
  const source = { place: { mailbox: "test", folder: "INBOX" }, origin: "inbox", since: yesterday, breaks: new Map() };
  await sweep(connection, await openFolder(connection, "INBOX"), intake, source);
}

/** No two of its lines are alike, so that bytes out of place show. */
function largeMail(size) {
  const lines = Array.from({ length: size / 70 }, (_, n) => `${n}`.padEnd(70, ".")).join("\r\n");
  const text = `Subject: large\r\n\r\n${lines}`.slice(0, size - 4).trimEnd();
  return Buffer.from(`${text.padEnd(size - 2, ".")}\r\n`);
}

describe.each(serverKinds)("on $name", ({ start, shared }) => {
  beforeEach(async () => {
    servers = await (shared?.start() ?? start());
  });
  afterAll(() => shared?.stop());

  // Stretches overlap by 1024 bytes, so the second size ends on a border.
  test.each([STRETCH + 1, 2 * STRETCH - 1024, 2 * STRETCH])(
    "a mail of %i bytes comes whole, in stretches",
    async (size) => {
      const raw = largeMail(size);
      await servers.append(raw);
      const connection = await connect();
      await sweepOnce(connection);
      expect([intake.arrivals[0].size, raw.equals(intake.arrivals[0].raw)]).toEqual([size, true]);
      expect(await connection.ask(async (client) => client.stats().received)).toBeLessThan(size + units.MB);
    },
  );

  test("the first connection starts at the end, and IDLE brings each new mail", async () => {
    await servers.append(mail("old"));
    await pollUntilSwept();
    await servers.send(mail("one"), { from: "grok@agents.test", to: ["intray+tag@gateway.test"] });
    await stored("one");
    await servers.append(mail("two"));
    await stored("one", "two");
    expect(intake.arrivals[1]).toEqual({
      raw: mail("two"),
      size: mail("two").length,
      arrivedAt: expect.any(Date),
      origin: "inbox",
    });
    expect(await servers.mailFor(servers.address)).toHaveLength(3);
    expect(intake.failures).toEqual([]);
  });

  test("mail already marked read is taken, and no flag is changed", async () => {
    await pollUntilSwept();
    await servers.append(mail("read"), { flags: ["\\Seen"] });
    await servers.append(mail("unread"));
    await stored("read", "unread");
    const rows = await servers.asOwner((client) => client.fetchAll("1:*", { flags: true }));
    expect(rows.map((row) => row.flags.has("\\Seen"))).toEqual([true, false]);
  });

  test("a later run takes what came in between, whatever its date, once", async () => {
    const poller = await pollUntilSwept();
    await servers.append(mail("one"));
    await stored("one");
    await poller.stop();
    await servers.append(mail("two"), { date: yesterday });
    await pollUntilSwept();
    expect(intake.subjects()).toEqual(["one", "two"]);
  });

  test("mail that arrives during a sweep is not left for the timer", async () => {
    await pollUntilSwept();
    intake.beforeStore = async () => {
      intake.beforeStore = () => {};
      await servers.append(mail("two"));
    };
    await servers.append(mail("one"));
    await stored("one", "two");
  });

  test("when the first attempt fails, mail that arrived since is found", async () => {
    await servers.append(mail("old"), { date: yesterday });
    servers.imap.down();
    poll();
    await failed();
    intake.since = new Date(intake.since.getTime() - 10 * units.SECOND);
    await servers.append(mail("meanwhile"));
    servers.imap.up();
    await stored("meanwhile");
    expect(intake.positions.get("INBOX")).toMatchObject({ uid: 2, rescanTo: 0 });
  });

  test("a changed UIDVALIDITY rescans what arrived since we began, to the second", async () => {
    const second = Math.floor(yesterday.getTime() / 1000) * 1000;
    await servers.append(mail("before"), { date: new Date(second - 1000) });
    await pollUntilSwept({ pollInterval: 100 }).then((poller) => poller.stop());
    intake.since = new Date(second + 999);
    await servers.append(mail("that second"), { date: new Date(second) });
    await servers.changeUidValidity();
    await pollUntilSwept();
    await servers.append(mail("after"));
    await stored("that second", "after");
    expect(intake.arrivals.map((arrival) => arrival.rescanned)).toEqual([true, undefined]);
  });

  test("a UIDVALIDITY that changes under a live connection is noticed", async () => {
    intake.since = yesterday;
    await servers.append(mail("one"));
    await pollUntilSwept({ pollInterval: 100 });
    await servers.changeUidValidity();
    await stored("one", "one");
    expect(intake.arrivals[1].rescanned).toBe(true);
  });

  test("a rescan that breaks off goes on as a rescan", async () => {
    await servers.append(mail("one", 3 * units.MB));
    await servers.append(mail("old"), { date: new Date(0) });
    await servers.append(mail("two", 3 * units.MB));
    intake.beforeStore = () => {
      if (intake.pages.length === 1) throw new Error("disk full");
    };
    await expect(sweepOnce(await connect())).rejects.toThrow("disk full");
    expect(intake.positions.get("INBOX")).toMatchObject({ uid: 1, rescanTo: 3 });

    intake.beforeStore = () => {};
    await sweepOnce(await connect());
    expect(intake.subjects()).toEqual(["one", "two"]);
    expect(intake.arrivals[1].rescanned).toBe(true);
  });

  test("a store that fails is tried again, and nothing overtakes it", async () => {
    await pollUntilSwept();
    intake.beforeStore = () => {
      intake.beforeStore = () => {};
      throw new Error("disk full");
    };
    await servers.append(mail("one"));
    await servers.append(mail("two"));
    await stored("one", "two");
    expect(intake.failures).toEqual(["disk full"]);
  });

  test("a reset connection is replaced", async () => {
    await pollUntilSwept();
    servers.imap.reset();
    await failed();
    await servers.append(mail("one"));
    await stored("one");
  });

  test("a silently stalled connection is dropped", async () => {
    await pollUntilSwept({ pollInterval: 100, deadline: 1000 });
    servers.imap.stall();
    await servers.append(mail("one"));
    await expect.poll(() => intake.failures).toContain("The server sent nothing for 1s");
    servers.imap.up();
    await stored("one");
  });

  test("a download that outlasts the deadline lives while bytes arrive", async () => {
    await servers.append(mail("slow", 150_000));
    const connection = await connect(1500);
    servers.imap.slow({ bytes: 1000, every: 20 });
    await sweepOnce(connection);
    expect(intake.subjects()).toEqual(["slow"]);
  });

  test("a mail expunged between listing and download is passed over, and only that one", async () => {
    for (const subject of ["one", "gone", "three"]) await servers.append(mail(subject));
    const connection = await connect();
    await openFolder(connection, "INBOX");
    const page = await list(connection, 1, Infinity);
    await servers.asOwner((client) => client.messageDelete("2"));
    expect((await download(connection, page)).mails.map(({ raw }) => raw)).toEqual([mail("one"), mail("three")]);
  });

  test("mail over the limit comes as headers only", async () => {
    const huge = mail("huge", limits.mailBytes);
    await servers.append(huge);
    await servers.append(mail("next"));
    const connection = await connect();
    await sweepOnce(connection);
    expect(intake.subjects()).toEqual(["huge", "next"]);
    expect(intake.arrivals[0].size).toBe(huge.length);
    expect(String(intake.arrivals[0].raw)).toMatch(/^From: .*Subject: huge\r\n\r\n$/s);
    expect(await connection.ask(async (client) => client.stats().received)).toBeLessThan(units.MB);
  });

  test("Junk is swept too, from its end", async () => {
    await servers.append(mail("old"), { folder: "Junk" });
    await pollUntilSwept({ pollInterval: 100 });
    await servers.append(mail("misfiled"), { folder: "Junk" });
    await stored("misfiled");
    expect(intake.arrivals[0].origin).toBe("junk");
  });

  test("a refused login is reported without the password", async () => {
    poll({ server: parseServerUrl(servers.imapUrl.replace(":pass@", ":s3cret-word@"), "imap") });
    await failed();
    expect(intake.failures[0]).toMatch(/^The login was refused/);
    expect(`${intake.failures} ${log.lines}`).not.toContain("s3cret-word");
  });
});

quick.describe("on unusual servers", () => {
  test("without IDLE, the timer finds mail", async () => {
    servers = await startInProcess({ idle: false });
    await pollUntilSwept({ pollInterval: 50 });
    await servers.append(mail("one"));
    await stored("one");
    expect(intake.failures).toEqual([]);
  });

  test("a Junk folder is found by its name, also when it is made later", async () => {
    servers = await startInProcess({ folders: {} });
    await pollUntilSwept({ pollInterval: 50 });
    await servers.asOwner((client) => client.mailboxCreate("Spam"));
    await servers.append(mail("misfiled"), { folder: "Spam" });
    await stored("misfiled");
  });

  test("a Junk folder that will not open does not stop the inbox", async () => {
    servers = await startInProcess();
    intercept("EXAMINE", ({ attributes }) => attributes[0].value === "Junk");
    await pollUntilSwept();
    await expect.poll(() => log.lines.join()).toContain("cannot read the Junk folder");
    await servers.append(mail("one"));
    await stored("one");
    expect(intake.failures).toEqual([]);
  });

  test("a mail that the server withholds is tried again, not skipped", async () => {
    servers = await startInProcess();
    await pollUntilSwept();
    intercept("UID FETCH", ({ attributes }) => intake.held.length === 0 && /BODY/.test(JSON.stringify(attributes)));
    await servers.append(mail("one"));
    await stored("one");
    expect([intake.failures, intake.held]).toEqual([[], []]);
    expect(log.lines.join()).toMatch(/will not hand over a mail.*"uid":1/);
  });

  test("a backlog with gaps in its UIDs comes in order, in bounded pages", async () => {
    servers = await startInProcess();
    const subjects = Array.from({ length: 2500 }, (_, index) => String(index));
    for (const subject of subjects) {
      if (subject === "2100") servers.hoodiecrow.getMailbox("INBOX").uidnext = 4_000_000_000;
      await servers.append(mail(subject));
    }
    await sweepOnce(await connect());
    expect(intake.subjects()).toEqual(subjects);
    expect(Math.max(...intake.pages.map((page) => page.length))).toBe(200);
  });

  const asAsked = (raw, start, length) => raw.slice(start, start + length);
  test.each([
    ["sends less than was asked for", { part: (raw, start) => raw.slice(start, start + units.MB) }],
    ["sends no more than the overlap", { part: (raw, start) => raw.slice(start, start + 1024) }],
    ["ignores the range", { part: (raw) => raw }],
    ["ignores the range, and lists too large a size", { part: (raw) => raw, size: STRETCH, listed: STRETCH + 9 }],
    ["ignores where the range starts", { part: (raw, _start, length) => raw.slice(0, length) }],
    ["answers a range with NIL", { part: () => null }],
    ["lists too large a size", { part: asAsked, listed: 3 * STRETCH }],
    ["lists too small a size", { part: asAsked, listed: STRETCH + 1 }],
  ])("a large mail comes whole from a server that %s", async (_, { part, size = STRETCH + 5000, listed = size }) => {
    servers = await startInProcess();
    const raw = largeMail(size);
    await servers.append(raw);
    Object.assign(servers.hoodiecrow.fetchHandlers, {
      "RFC822.SIZE": () => listed,
      "BODY.PEEK": (_connection, message, query) => {
        const value = query.partial ? part(message.raw, ...query.partial.splice(0)) : message.raw;
        query.partial = undefined;
        return value && { type: "LITERAL", value };
      },
    });
    await sweepOnce(await connect());
    expect([intake.arrivals[0].size, raw.equals(intake.arrivals[0].raw)]).toEqual([size, true]);
  });

  test("a stretch that comes after its OK is not taken for the answer to the next fetch", async () => {
    servers = await startInProcess();
    const raw = largeMail(STRETCH + 5000);
    await servers.append(raw);
    let fetches = 0;
    const late = [];
    for (const command of ["NOOP", "UID FETCH"]) {
      const handler = servers.hoodiecrow.getCommandHandler(command);
      servers.hoodiecrow.setCommandHandler(command, (connection, parsed, data, done) => {
        for (const row of late.splice(0)) connection.send(...row);
        const isLate = /BODY/.test(JSON.stringify(parsed.attributes)) && [2, 3].includes(++fetches);
        const send = (...row) => (isLate && row[0].tag === "*" ? late.push(row) : connection.send(...row));
        return handler(Object.create(connection, { send: { value: send } }), parsed, data, done);
      });
    }
    await sweepOnce(await connect());
    expect([intake.arrivals[0].size, raw.equals(intake.arrivals[0].raw)]).toEqual([raw.length, true]);
  });

  test("a large mail that is expunged between two stretches is passed over", async () => {
    servers = await startInProcess();
    await servers.append(largeMail(STRETCH + 5000));
    await servers.append(mail("next"));
    const inbox = servers.hoodiecrow.getMailbox("INBOX");
    intercept("UID FETCH", ({ attributes }) => {
      if (/"partial":\[[1-9]/.test(JSON.stringify(attributes))) inbox.messages.shift();
    });
    await sweepOnce(await connect());
    expect(intake.subjects()).toEqual(["next"]);
  });

  /** Answers NO to the commands that `refuses` picks. */
  function intercept(command, refuses) {
    const usual = servers.hoodiecrow.getCommandHandler(command);
    servers.hoodiecrow.setCommandHandler(command, (connection, parsed, data, done) => {
      if (!refuses(parsed)) return usual(connection, parsed, data, done);
      connection.send({ tag: parsed.tag, command: "NO", attributes: [{ type: "TEXT", value: "Not now" }] }, "", parsed);
      return done();
    });
  }
});

quick.describe("stopping", () => {
  beforeEach(async () => {
    servers = await startInProcess();
  });

  test("at once after the start", async () => {
    await poll().stop();
    expect(intake.failures).toEqual([]);
  });

  test("in a stall, without waiting for the deadline", async () => {
    const poller = await pollUntilSwept({ pollInterval: 1, deadline: units.HOUR });
    servers.imap.stall();
    await servers.asOwner(() => {});
    await poller.stop();
    expect(intake.failures).toEqual([]);
  });

  test("waits for the store that is under way", async () => {
    const poller = await pollUntilSwept();
    const stopped = new Promise((resolve) => {
      intake.beforeStore = async () => {
        resolve(poller.stop());
        await servers.asOwner(() => {});
      };
    });
    await servers.append(mail("one"));
    await stopped;
    expect(intake.subjects()).toEqual(["one"]);
  });
});

quick.test("the wait between attempts doubles from 1 to 30 seconds", () => {
  expect([1, 2, 3, 5, 6, 5000].map((failures) => backoff(failures - 1, 30_000))).toEqual([
    1000, 2000, 4000, 16_000, 30_000, 30_000,
  ]);
});

quick.test("a mailbox's name has no password and no port", () => {
  expect(mailboxName(parseServerUrl("imaps://Me%40a.test:secret@Mail.test:1993", "imap"))).toBe("me@a.test@mail.test");
});
