// Each fault waits for work to be in flight, calls `strike()`, does its harm and mends it. It may give counts.

import { setTimeout as sleep } from "node:timers/promises";
import { LARGE, upload } from "./errand.ts";
import { flood } from "./flood.ts";
import { freeze, inLongHistory, inWriteLock } from "./freeze.ts";
import { persist } from "./patience.ts";
import { refuseRecipient } from "./refusal.ts";
import { withholdMail } from "./unfetchable.ts";

/** More than the tries that a mail gets before it is blamed for killing the process. */
const KILLS_IN_A_ROW = 6;
/** Enough to bring the program to its longest pause. */
const REFUSALS_IN_A_ROW = 5;

const MAIL_COMES = { side: "server", pattern: /BODY\[\]/ };
const OPENING = /^(\w+) EXAMINE/;
const OPENING_JUNK = /^(\w+) EXAMINE "?Junk/;
const tryLater = ([, tag]) => `${tag} NO [UNAVAILABLE] Try again later\r\n`;
const CARD_GOES = { side: "client", pattern: /^Message-ID:/im };
const CARD_ACCEPTED = { side: "server", pattern: /^250 .*queued as (\w+)/m };

/** The moments at which a connection can break. */
const moments = {
  imap: [
    MAIL_COMES,
    MAIL_COMES,
    { side: "server", pattern: /RFC822\.SIZE/ },
    { side: "server", pattern: /OK NOOP/ },
    { side: "client", pattern: /FETCH .*BODY/ },
  ],
  smtp: [
    CARD_GOES,
    CARD_GOES,
    CARD_ACCEPTED,
    { side: "client", pattern: /^RCPT/m },
    { side: "server", pattern: /^354/m },
  ],
};

/** The first two make Postfix itself answer, with 450 and 451. */
const deferrals = [
  { side: "client", pattern: /RCPT TO:</, how: "rewrite", words: () => "RCPT TO:<tempfail-" },
  { side: "client", pattern: /MAIL FROM:</, how: "rewrite", words: () => "MAIL FROM:<tempfail-" },
  { side: "client", pattern: /MAIL FROM:</, how: "answer", words: () => "421 4.3.2 Service not available\r\n" },
  { ...CARD_ACCEPTED, how: "rewrite", words: () => "451 4.3.0 Queue file write error" },
];

const breaking = (protocol, how) => ({
  weight: 2,
  async cause({ chance, spring, strike }) {
    const share = chance.pick([0, chance.fraction(), 1]);
    const connection = await spring(protocol, { ...chance.pick(moments[protocol]), how, share });
    strike();
    if (how !== "stall") return;
    await sleep(chance.between(500, 1500));
    connection.reset();
  },
});

/** Returns just after the program has been handed new mail, or as it sends some. */
async function inFlight({ chance, spring }, protocol = chance.pick(["imap", "imap", "smtp"])) {
  await spring(protocol, { ...(protocol === "imap" ? MAIL_COMES : CARD_GOES), how: "pass" });
  const delay = chance.pick([0, chance.between(1, 20), chance.between(20, 100)]);
  if (delay > 0) await sleep(delay);
}

const restarting = (server, protocol, meanwhile) => ({
  weight: 1,
  async cause(scene) {
    const { servers } = scene.site;
    await inFlight(scene, protocol);
    scene.strike();
    await servers.halt(server);
    await (meanwhile?.(servers) ?? sleep(scene.chance.between(0, 500)));
    await persist(`${server} to start`, () => servers.resume(server));
  },
});

/** A full disk can bring PostgreSQL down, and it may be recovering or have given up. */
function revive(site) {
  return persist("PostgreSQL to start", () => site.sql("select 1").catch(() => site.database.up()));
}

const filling = (weight, andKill) => ({
  weight,
  async cause(scene) {
    const { site, ledger, chance, busyUntil } = scene;
    await inFlight(scene);
    const before = ledger.retries.length;
    const refused = () => ledger.retries.slice(before).filter(({ write, status }) => write && status >= 500).length;
    site.disk.fill(site.onPostgres ? site.database.pid() : site.server.pid);
    scene.strike();
    // Both databases have room inside their files, and uploads use that up.
    const uploading = (async () => {
      while (refused() === 0) await upload(scene, chance.bytes(LARGE));
    })();
    uploading.catch(() => {});
    try {
      await busyUntil("a write to be refused", refused);
      await sleep(chance.between(500, 1500));
      if (andKill) await site.kill();
    } finally {
      site.disk.free();
      if (site.onPostgres) await revive(site);
    }
    if (andKill) await site.start();
    await uploading;
    return { "writes refused": refused() };
  },
});

export const faults = {
  kill: {
    weight: 8,
    async cause(scene) {
      await inFlight(scene);
      scene.strike();
      await scene.site.kill();
      await scene.site.start();
    },
  },
  "kills in a row": {
    weight: 0,
    slow: true,
    async cause(scene) {
      const { site, chance } = scene;
      await inFlight(scene, "imap");
      scene.strike();
      for (let kills = 0; kills < KILLS_IN_A_ROW; kills++) {
        if (kills > 0) await sleep(chance.between(0, 400));
        await site.kill();
        await site.start();
      }
      return { kills: KILLS_IN_A_ROW };
    },
  },
  "IMAP cut": breaking("imap", "cut"),
  "IMAP reset": breaking("imap", "reset"),
  "IMAP stall": breaking("imap", "stall"),
  "IMAP answers NO": {
    weight: 1,
    async cause({ site, chance, spring, strike }) {
      const pattern = chance.pick([/^(\w+) UID FETCH .*BODY/, /^(\w+) UID FETCH .*SIZE/, OPENING]);
      // While mail keeps coming, only a new connection opens the folder.
      if (pattern === OPENING) site.servers.imap.reset();
      await spring("imap", { side: "client", pattern, how: "answer", words: tryLater });
      strike();
    },
  },
  "a mail cannot be fetched": { weight: 1, cause: withholdMail },
  "Junk does not open": {
    weight: 0,
    slow: true,
    async cause({ site, spring, strike }) {
      site.servers.imap.reset();
      for (let refused = 0; refused < REFUSALS_IN_A_ROW; refused++) {
        await spring("imap", { side: "client", pattern: OPENING_JUNK, how: "answer", words: tryLater });
        strike();
      }
      return { "mails waiting in Junk": await site.unreadJunk() };
    },
  },
  "SMTP cut": breaking("smtp", "cut"),
  "SMTP reset": breaking("smtp", "reset"),
  "SMTP stall": breaking("smtp", "stall"),
  "SMTP cut after DATA": {
    weight: 2,
    async cause({ spring, strike, mailboxes, busyUntil }) {
      const cut = [];
      const repeated = () => cut.filter(mailboxes.cameAgain).length;
      // A card that is answered before its next try is no longer true, and is not repeated.
      while (!repeated() && cut.length < 100) {
        const { match } = await spring("smtp", { ...CARD_ACCEPTED, how: "cut" });
        cut.push(match[1]);
        strike();
        const end = Date.now() + 1500;
        await busyUntil("a repeat", () => repeated() || Date.now() > end);
      }
      return { "mails repeated": repeated() };
    },
  },
  "SMTP answers 4xx": {
    weight: 3,
    async cause({ chance, spring, strike }) {
      for (const deferral of chance.shuffled(deferrals)) {
        await spring("smtp", deferral);
        strike();
      }
      return { deferrals: deferrals.length };
    },
  },
  "a recipient refuses": { weight: 2, cause: refuseRecipient },
  "both stall for a minute": {
    weight: 0,
    slow: true,
    async cause({ chance, ledger, spring, strike, busyUntil }) {
      // SMTP second, since stories that have no cards send no mail.
      const imap = await spring("imap", { ...MAIL_COMES, how: "stall", share: chance.fraction() / 2 });
      const smtp = await spring("smtp", { ...chance.pick([CARD_GOES, CARD_ACCEPTED]), how: "stall" });
      strike();
      let waits = true;
      smtp.closed.then(() => (waits = false));
      await busyUntil(
        "the program to hang up on IMAP",
        imap.closed.then(() => true),
        { nudging: false },
      );
      // RFC 5321 §4.5.3.2 gives an SMTP server minutes, so that stall is ours to end.
      if (!waits) ledger.troubles.push("The program hung up on a silent SMTP server within a minute");
      imap.reset();
      smtp.reset();
      return { "ended by the program": 1, "waited out": Number(waits) };
    },
  },
  "Dovecot restarts": restarting("dovecot", "imap"),
  "Postfix restarts": restarting("postfix", "smtp"),
  "PostgreSQL restarts": {
    weight: 3,
    needsPostgres: true,
    async cause(scene) {
      await inFlight(scene);
      scene.strike();
      await scene.site.database.down();
      await revive(scene.site);
    },
  },
  "one of two servers freezes": { weight: 1, needsPostgres: true, cause: (scene) => freeze(scene, inWriteLock) },
  "one freezes in a long history": {
    weight: 0,
    slow: true,
    needsPostgres: true,
    cause: (scene) => freeze(scene, inLongHistory),
  },
  "new UIDVALIDITY": {
    weight: 1,
    async cause(scene) {
      await inFlight(scene, "imap");
      scene.strike();
      await persist("a new UIDVALIDITY", scene.site.servers.changeUidValidity);
    },
  },
  "new UIDVALIDITY and UIDs": {
    weight: 1,
    async cause(scene) {
      const { servers } = scene.site;
      const inbox = () => persist("the inbox", () => servers.asOwner(async (client) => client.mailbox));
      // The gap closes when the inbox is numbered anew, so the mail that waits then lies below the old position.
      const before = await inbox();
      await servers.skipToUid(before.uidNext + 5000);
      await restarting("dovecot", "imap", servers.loseIndex).cause(scene);
      const after = await inbox();
      return { renumbered: Number(after.uidValidity !== before.uidValidity && after.uidNext < before.uidNext + 5000) };
    },
  },
  "mail comes twice": {
    weight: 2,
    async cause({ courier, chance, strike, busyUntil }) {
      await busyUntil("some mail", () => courier.recent.length >= 10);
      const again = chance.shuffled(courier.recent).slice(0, 10);
      strike();
      await Promise.all(again.map(courier.deliver));
      return { "mails doubled": again.length };
    },
  },
  "mail comes out of order": {
    weight: 2,
    async cause({ courier, strike, busyUntil }) {
      const held = courier.hold();
      await busyUntil("mail to gather", () => held.length >= 15).finally(courier.resume);
      strike();
      for (const parcel of held.toReversed()) await courier.deliver(parcel);
      return { "mails reversed": held.length };
    },
  },
  // Once in a run, since its size grows with the run's.
  "a flood of junk": { weight: 0, cause: flood },
  "full disk": filling(1, false),
  "full disk, then kill": filling(1, true),
};
