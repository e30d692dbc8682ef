// Two mail systems with one shape, so that a story can run on both.

import nodemailer from "nodemailer";
import { startInProcessServers } from "./in-process.ts";
import { logIn, startMailstackServers } from "./mailstack.ts";
import { startProxy } from "./proxy.ts";
import { realServers } from "./real-servers.ts";

import { inFullSuite } from "./suite.ts";

export { realServers };

const account = { address: "intray@gateway.test", password: "pass" };

/** Needs only Node. Options: `idle: false`, `plus: false`, and hoodiecrow's `folders`. Adds `hoodiecrow`, the IMAP server. */
export async function startInProcess(options = {}) {
  return behindProxies(await startInProcessServers({ ...account, ...options }));
}

/** Dovecot and Postfix. Mail to unknown*@ is accepted and then bounced. Adds the `extras` of mailstack.ts. */
export async function startMailstack(options = {}) {
  return behindProxies(await startMailstackServers({ ...account, ...options }));
}

/** One Dovecot and Postfix for all the tests of a file. Each `start()` empties the mailboxes, and gives new proxies. */
function sharedMailstack() {
  let starting = null;
  return {
    async start() {
      starting ??= startMailstackServers(account);
      const servers = await starting;
      await servers.empty();
      return behindProxies({ ...servers, stop() {} });
    },
    async stop() {
      await (await starting)?.stop();
      starting = null;
    },
  };
}

export const inProcess = { name: "in-process servers", start: startInProcess };

/** For `describe.each(serverKinds)("on $name", …)`: those that are this suite's and can run here. */
export const serverKinds = [
  ...(inFullSuite ? [] : [inProcess]),
  ...(realServers ? [{ name: "Dovecot and Postfix", start: startMailstack, shared: sharedMailstack() }] : []),
];

/** A string may have bare line feeds. Bytes are left as they are. */
const asBytes = (raw) => Buffer.from(typeof raw === "string" ? raw.replace(/\r?\n/g, "\r\n") : raw);

async function behindProxies(servers) {
  const imap = await startProxy(servers.imapPort);
  const smtp = await startProxy(servers.smtpPort);
  const sender = nodemailer.createTransport({ pool: true, host: "127.0.0.1", port: servers.smtpPort, ignoreTLS: true });
  const login = `${encodeURIComponent(account.address)}:${account.password}`;

  return {
    ...servers.extras,
    /** The gateway's mailbox. Others are any address under .test. reject*@ gets 550 at RCPT, and tempfail*@ 450. */
    address: account.address,
    imapUrl: `imap://${login}@127.0.0.1:${imap.port}`,
    smtpUrl: `smtp://${login}@127.0.0.1:${smtp.port}`,
    /** The proxies behind those URLs. What is done to them does not affect the functions below. */
    imap,
    smtp,
    /** By SMTP. Postfix delivers a moment after this returns. */
    async send(raw, { from, to }) {
      await sender.sendMail({ envelope: { from, to }, raw: asBytes(raw) });
    },
    /** Straight into the gateway's mailbox. Options: `flags`, `folder` (there is a "Junk") and `date`. */
    async append(raw, options = {}) {
      await servers.append(asBytes(raw), options);
    },
    /** All that was delivered to this address so far, under any plus tag, in order. */
    mailFor: async (address) => servers.mailFor(address),
    /** Of the gateway's inbox. */
    changeUidValidity: async () => servers.changeUidValidity(),
    /** Lends `work` an imapflow client that has the gateway's inbox open, as its owner's mail program might. */
    async asOwner(work) {
      const client = await logIn(servers.imapPort, account.address, account.password);
      try {
        await client.mailboxOpen("INBOX");
        return await work(client);
      } finally {
        client.close();
      }
    },
    async stop() {
      sender.close();
      await Promise.all([imap.stop(), smtp.stop()]);
      await servers.stop();
    },
  };
}
