// The built program on real servers, with a disk of its own.

import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { AUTHSERV_ID } from "../support/mail.ts";
import { startMailstack } from "../support/mail-servers.ts";
import { install } from "../support/program.ts";
import { openDisk } from "./disk.ts";
import { PATIENCE, persist } from "./patience.ts";

/** `kind` is one of `allDatabases`. What must be undone is pushed on `closers`. */
export async function openSite(kind, ledger, closers) {
  const disk = openDisk();
  closers.push(disk.remove);
  const servers = await startMailstack();
  closers.push(servers.stop);
  const database = await kind.start({ under: disk.folder });
  closers.push(database.stop);
  const program = install({
    DATABASE_URL: database.url,
    INTRAY_ADDRESS: servers.address,
    INTRAY_IMAP_URL: servers.imapUrl,
    INTRAY_SMTP_URL: servers.smtpUrl,
    INTRAY_AUTHSERV_ID: AUTHSERV_ID,
    INTRAY_POLL_INTERVAL: "5s",
    INTRAY_RATE_LIMIT: "off",
  });
  const lives = [];
  /** The servers that should be running. */
  const wanted = new Set();
  closers.push(program.remove, () => wanted.clear());

  async function serve(env) {
    const server = await program.serve(env, { patience: PATIENCE });
    lives.push(server);
    wanted.add(server);
    server.exited.then(([code, signal]) => {
      if (!wanted.delete(server)) return;
      if (site.server === server) site.server = null;
      site.crashed = new Error(`The program ended by itself (${code ?? signal}): ${server.stderr.slice(-1000)}`);
      ledger.troubles.push(site.crashed.message);
    });
    return server;
  }

  const site = {
    disk,
    servers,
    database,
    onPostgres: kind.name === "PostgreSQL",
    /** The one that HTTP clients ask. Null while the program is down. */
    server: null,
    async start() {
      site.server = await serve({});
    },
    /** One more server on the same PostgreSQL, where its sessions have the name "second". */
    startSecond: () => serve({ DATABASE_URL: `${database.url}?application_name=second` }),
    async stop(server, signal) {
      wanted.delete(server);
      await server?.stop(signal);
    },
    async kill() {
      const { server } = site;
      site.server = null;
      await site.stop(server, "SIGKILL");
    },
    /** Behind the program's back. Gives the rows, if it is a query. */
    async sql(statement) {
      if (!site.onPostgres) {
        const file = new Sqlite(database.url);
        try {
          const prepared = file.prepare(statement);
          return prepared.reader ? prepared.all() : void prepared.run();
        } finally {
          file.close();
        }
      }
      const client = new pg.Client(database.url).on("error", () => {});
      await client.connect();
      return (await client.query(statement).finally(() => client.end())).rows;
    },
    /** How many mails in Junk lie past the program's position. */
    unreadJunk: () =>
      persist("a look at Junk", async () => {
        const uids = await servers.asOwner(async (client) => {
          await client.mailboxOpen("Junk", { readOnly: true });
          return client.search({ all: true }, { uid: true });
        });
        const [position] = await site.sql("select uid from positions where folder = 'Junk'");
        return uids.filter((uid) => uid > Number(position?.uid ?? 0)).length;
      }),
    /** Copies the logs, the mailboxes and the database to a new folder, with `findings` as JSON. */
    async keep(findings) {
      await site.kill();
      const folder = mkdtempSync(join(tmpdir(), "intray-faults-"));
      writeFileSync(join(folder, "findings.json"), JSON.stringify(findings, null, 1));
      writeFileSync(join(folder, "intray.log"), lives.map(({ stderr }) => stderr).join(""));
      for (const name of ["dovecot.log", "postfix.log", "mail"]) {
        cpSync(join(servers.directory, name), join(folder, name), { recursive: true, preserveTimestamps: true });
      }
      cpSync(disk.folder, join(folder, "database"), { recursive: true });
      return folder;
    },
  };
  await site.start();
  return site;
}
