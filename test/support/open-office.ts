// A gateway in this process, on a real database and a real SMTP server, whose steps and clock the test drives.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject } from "vitest";
import { addFirstOwner } from "../../src/gateway/members/manage.ts";
import { MailApplier } from "../../src/gateway/receive/apply-mail.ts";
import { createIntake } from "../../src/gateway/receive/intake.ts";
import { Sender } from "../../src/gateway/send/sender.ts";
import { WebhookSender } from "../../src/gateway/send/webhooks.ts";
import { checkTimers } from "../../src/gateway/work/timers.ts";
import { Waits } from "../../src/gateway/work/wait.ts";
import { parseServerUrl } from "../../src/rfc/mail-server.ts";
import { createDoors } from "../../src/server/http.ts";
import { createLog } from "../../src/server/log.ts";
import { createReader } from "../../src/server/reader/reader.ts";
import { loadTemplates } from "../../src/server/templates.ts";
import { createTransport } from "../../src/smtp/transport.ts";
import { openDatabase } from "../../src/store/open.ts";
import { createWebhooks } from "../../src/webhooks/call.ts";
import { newDatabase } from "./databases.ts";
import { startDns } from "./dkim.ts";
import { AUTHSERV_ID } from "./mail.ts";
import { startInProcess } from "./mail-servers.ts";
import { member, withStaff } from "./staff.ts";

export const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
export const MB = 1024 * 1024;

// Parsing the templates takes longer than many a test.
const templates = loadTemplates();

/** To open on a list that exists, give its `database` and its `members`, each as `{ name, token, emails }`. */
export async function openOffice({ rate = null, database: given = null, members = null } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "intray-"));
  const [servers, dns] = await Promise.all([startInProcess(), startDns()]);
  const path = join(folder, "intray.db");
  const logged = [];
  let time = Date.parse("2027-01-04T09:00:00Z");
  const now = () => new Date(time);
  const log = createLog("info", { write: (line) => logged.push(line) });
  const database = given ?? (process.env.DATABASE === "postgres" ? await newDatabase(inject("postgres")) : path);
  const gateway = {
    store: await openDatabase(database),
    reader: createReader(dns.server),
    log,
    now,
  };
  const transport = createTransport(parseServerUrl(servers.smtpUrl, "smtp"));
  const { address } = servers;
  const mailbox = { address, authservId: AUTHSERV_ID, requireSigned: false, passTurnAfter: 5 * MINUTE };
  const post = {
    address,
    transport,
    plusAddressing: true,
    turnsPass: true,
    publicUrl: "http://intray.test",
    templates,
  };
  const patience = { claimTtl: DAY, remindAfter: 4 * HOUR };
  const health = { imap: "starting", smtp: "starting" };
  const api = createDoors(gateway, { health, waits: new Waits(), rate, publicUrl: null });
  const intake = createIntake(gateway, address, { swept() {}, failing() {} });
  const applier = new MailApplier(gateway, mailbox);
  const sender = new Sender(gateway, post, health);

  const webhookSender = new WebhookSender(gateway, createWebhooks(true), () => {});

  const drain = async (worker) => {
    for (let next = now(); next && next <= now(); ) next = await worker.step();
  };

  const office = {
    ...{ folder, path, database, servers, dns, gateway, mailbox, post, patience, health, intake, applier, logged, now },
    request: (url, init) => api.request(url, init),
    routes: api.routes,
    async settle() {
      await drain(applier);
      await drain(sender);
      for (
        let next = now();
        next && next <= now();
        next = await gateway.store.read((tx) => tx.outbox.nextDue("webhook"))
      ) {
        await webhookSender.step();
        await webhookSender.idle();
      }
    },
    /** Stores a mail as the poller would, without applying it. */
    arrive: (raw, { origin = "inbox", size = raw.length } = {}) =>
      intake.store([{ raw: Buffer.from(raw), size, arrivedAt: now(), origin }]),
    /** Gives the mail's fate, if it has one yet. */
    async deliver(raw, options) {
      const { cursor } = await office.owner.must("GET", "/v1/mail?fate=duplicate&limit=500");
      await office.arrive(raw, options);
      await office.settle();
      return (await office.owner.must("GET", `/v1/mail?since=${cursor}`)).mail[0];
    },
    fates: async () => (await office.owner.must("GET", "/v1/mail?limit=500")).mail.map(({ fate }) => fate),
    /** Moves the clock, and does nothing else. */
    skip(span) {
      time += span;
    },
    /** Moves the clock, then does what follows a sweep. */
    async wait(span) {
      await office.settle();
      time += span;
      await drain(applier);
      await checkTimers(gateway, patience, now());
      await office.settle();
    },
    /** What must end while the database is still open. */
    beforeClose: [],
    async close() {
      for (const end of office.beforeClose) await end();
      transport.close();
      await Promise.all([gateway.store.close(), servers.stop(), dns.stop()]);
      rmSync(folder, { recursive: true });
    },
  };
  if (!members) return withStaff(office, (await addFirstOwner(gateway, [])).token);
  for (const one of members) office[one.name] = member(office, one);
  return office;
}
