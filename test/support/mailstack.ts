import { execFile, spawnSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, stat } from "node:fs/promises";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ImapFlow } from "imapflow";
import { listen } from "./proxy.ts";
import { serverEnv } from "./real-servers.ts";

const script = fileURLToPath(new URL("mailstack.sh", import.meta.url));
const run = (command, ...args) => promisify(execFile)(command, args.map(String), { env: serverEnv });

const QUEUES = ["incoming", "active", "deferred"];

/**
 * Postfix sets a queue file's execute bit when it accepts the mail. A stop can leave a file without it for good. One
 * that is gone by now may have moved to a queue that was already read, so it counts.
 */
const isAccepted = (path) =>
  stat(path).then(
    (file) => file.isFile() && Boolean(file.mode & 0o100),
    () => true,
  );

/** Paths from `root`, the queue's folder. */
async function mailIn(root, queue) {
  const names = (await readdir(`${root}/${queue}`, { recursive: true })).map((name) => `${queue}/${name}`);
  const accepted = await Promise.all(names.map((name) => isAccepted(`${root}/${name}`)));
  return names.filter((_, at) => accepted[at]);
}

/** A client that reaches a mailbox directly, not through the proxy. */
export async function logIn(port, user, pass) {
  const options = { host: "127.0.0.1", port, secure: false, doSTARTTLS: false, disableAutoIdle: true, logger: false };
  const client = new ImapFlow({ ...options, auth: { user, pass } });
  client.on("error", () => {});
  await client.connect();
  return client;
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(servers.map(listen));
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}

/** Another process can take a port between our finding it free and the server's binding it. */
async function start(directory, introspectionUrl, tries = 3) {
  const ports = await freePorts(6);
  try {
    await run("env", `INTROSPECTION_URL=${introspectionUrl}`, "bash", script, "start", directory, ...ports);
    return ports;
  } catch (error) {
    if (tries > 1) return start(directory, introspectionUrl, tries - 1);
    await rm(directory, { recursive: true, force: true });
    throw error;
  }
}

/** Dovecot and Postfix, as mailstack.sh describes them. */
export async function startMailstackServers({ address, password, introspectionUrl = "" }) {
  // Not TMPDIR: the servers drop root, and need a short path that anyone can search.
  const directory = await mkdtemp("/tmp/intray-mail-");
  const [imapPort, imaps, , smtpPort, submission, smtps] = await start(directory, introspectionUrl);
  const stopAtExit = () => spawnSync("bash", [script, "stop", directory]);
  process.once("exit", stopAtExit);

  // One lasting connection a mailbox, used by one call at a time, since tests poll.
  const clients = new Map();
  function using(who, work) {
    const user = who.toLowerCase().replace(/\+[^@]*/, "");
    const client = Promise.resolve(clients.get(user)).then((old) =>
      old?.usable ? old : logIn(imapPort, user, password),
    );
    const result = client.then(work);
    const free = result.catch(() => {}).then(() => client.catch(() => null));
    clients.set(user, free);
    return result;
  }
  async function closeClients() {
    for (const client of clients.values()) (await client)?.close();
  }

  const updateInbox = (...changes) =>
    run("doveadm", "-c", `${directory}/dovecot.conf`, "mailbox", "update", "-u", address, ...changes, "INBOX");

  let uidValidity = 1;
  return {
    imapPort,
    smtpPort,
    extras: {
      directory,
      /** `server` is "dovecot" or "postfix". Its mail and its queue are kept. */
      halt: (server) => run("bash", script, "stop", directory, server),
      resume: (server) => run("bash", script, "resume", directory, server),
      /** Leaves a gap in the inbox's UIDs, up to this one. */
      skipToUid: (uid) => updateInbox("--min-next-uid", uid),
      /** While Dovecot is halted. It then numbers the inbox anew from 1, under another UIDVALIDITY. */
      async loseIndex() {
        const inbox = `${directory}/mail/${address}/Maildir`;
        const files = (await readdir(inbox)).filter((name) => /^dovecot(-uidlist|\.index|\.list\.index)/.test(name));
        for (const name of files) await rm(`${inbox}/${name}`, { force: true });
      },
      /** The queue files of the mail that Postfix has accepted, and has yet to deliver. */
      queued: async () => (await Promise.all(QUEUES.map((name) => mailIn(`${directory}/queue`, name)))).flat(),
      tls: {
        caFile: `${directory}/cert.pem`,
        ca: await readFile(`${directory}/cert.pem`),
        ports: { imap: imapPort, imaps, submission, smtps },
      },
    },
    append: (raw, { flags = [], folder = "INBOX", date }) =>
      using(address, (client) => client.append(folder, raw, flags, date)),
    mailFor: (who) =>
      // Dovecot has no such user, which is what makes Postfix bounce the mail.
      who.startsWith("unknown")
        ? []
        : using(who, async (client) => {
            const { exists } = await client.mailboxOpen("INBOX", { readOnly: true });
            const rows = exists ? await client.fetchAll("1:*", { source: true }) : [];
            await client.mailboxClose();
            return rows.map((row) => row.source);
          }),
    /** Removes every mailbox. Dovecot makes each anew, with its first UID, at the next login or delivery. */
    async empty() {
      await closeClients();
      for (const name of await readdir(`${directory}/mail`)) {
        await rm(`${directory}/mail/${name}`, { recursive: true, force: true, maxRetries: 5 });
      }
    },
    async changeUidValidity() {
      await closeClients();
      await updateInbox("--uid-validity", ++uidValidity);
    },
    async stop() {
      await closeClients();
      await run("bash", script, "stop", directory);
      process.off("exit", stopAtExit);
      await rm(directory, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
