// Two databases with one shape, so that a story can run on both.

import { execFile, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { listen } from "./proxy.ts";
import { inFullSuite, inQuickSuite } from "./suite.ts";

const setting = process.env.INTRAY_TEST_REAL_SERVERS;
const DEBIAN = "/usr/lib/postgresql";
const bin = (existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
  .map((version) => join(DEBIAN, version, "bin"))
  .findLast((folder) => existsSync(join(folder, "initdb")));

export const hasPostgres = !inQuickSuite && setting !== "off" && bin !== undefined;

/** Vitest's global set-up: starts the server that the stepped tests share, or says once why it cannot. */
export async function setup({ provide }) {
  if (hasPostgres) {
    const { url, stop } = await startPostgres();
    provide("postgres", url);
    return stop;
  }
  const why =
    setting === "off" ? "INTRAY_TEST_REAL_SERVERS is off." : "It is not installed: `apt-get install postgresql`.";
  if (setting === "required") throw new Error(`The tests on PostgreSQL are required. ${why}`);
  console.log(`Skipping the tests on PostgreSQL. ${why}`);
}

async function startSqlite({ under = tmpdir() } = {}) {
  const folder = mkdtempSync(join(under, "intray-db-"));
  return { url: join(folder, "intray.db"), stop: async () => rmSync(folder, { recursive: true }) };
}

/** A server of its own, on loopback. Adds `down()`, `up()` and `pid()`. */
export async function startPostgres({ under = tmpdir() } = {}) {
  const folder = mkdtempSync(join(under, "intray-pg-"));
  chmodSync(folder, 0o777);
  // PostgreSQL refuses to run as root.
  const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const command = (program, ...args) => [join(bin, program), ["-D", "data", ...args], { cwd: folder, ...nobody }];
  const run = (...words) => promisify(execFile)(...command(...words));
  const placeholder = createServer();
  const port = await listen(placeholder);
  await run("initdb", "--username=intray", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  await once(placeholder.close(), "close");
  const up = () => run("pg_ctl", "--log=log", `--options=-p ${port} -h 127.0.0.1 -c unix_socket_directories=`, "start");
  const down = () => run("pg_ctl", "--mode=immediate", "stop");
  const stopAtExit = () => spawnSync(...command("pg_ctl", "--mode=immediate", "stop"));
  process.once("exit", stopAtExit);
  await up();
  return {
    url: `postgres://intray@127.0.0.1:${port}/postgres`,
    up,
    down,
    pid: () => Number.parseInt(readFileSync(join(folder, "data/postmaster.pid"), "utf8"), 10),
    async stop() {
      await down();
      process.off("exit", stopAtExit);
      rmSync(folder, { recursive: true });
    },
  };
}

/** `start()` gives `{ url, stop }`, and takes `{ under }`, a folder for the data. */
export const sqlite = { name: "SQLite", start: startSqlite };
const postgres = hasPostgres ? [{ name: "PostgreSQL", start: startPostgres }] : [];

/** Those that can run here. */
export const allDatabases = [sqlite, ...postgres];
/** Those that are this suite's. */
export const databaseKinds = inFullSuite ? postgres : allDatabases;

/** The URL of a new, empty database on that server. */
export async function newDatabase(url) {
  const name = `list_${randomUUID().slice(0, 8)}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${name}`);
  await client.end();
  return url.replace(/\w+$/, name);
}
