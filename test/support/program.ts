// The built program, run as a user would run it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { hasPostgres, startPostgres } from "./databases.ts";
import { startDns } from "./dkim.ts";
import { AUTHSERV_ID } from "./mail.ts";
import { inProcess, serverKinds } from "./mail-servers.ts";
import { withStaff } from "./staff.ts";

const built = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Unlike `expect.poll`, this works in a hook too, and in a script. */
async function soon(check, patience = 30_000) {
  for (const end = Date.now() + patience; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** A new, empty folder to run `intray` in. */
export function install(settings = {}, main = built) {
  const cwd = mkdtempSync(join(tmpdir(), "intray-"));
  const options = (env) => ({ cwd, env: { PATH: process.env.PATH, ...settings, ...env } });
  const running = new Set();

  function run(args, env, input) {
    return new Promise((resolve) => {
      execFile(process.execPath, [main, ...args], options(env), (error, stdout, stderr) => {
        resolve({ code: error?.code ?? 0, stdout, stderr });
      }).stdin.end(input);
    });
  }

  async function serve(env, { patience } = {}) {
    const child = spawn(process.execPath, [main, "serve"], options({ PORT: "0", INTRAY_LOCAL_SMTP_PORT: "0", ...env }));
    const exited = once(child, "close");
    const server = {
      stdout: "",
      stderr: "",
      pid: child.pid,
      exited,
      signal: (signal) => child.kill(signal),
      /** Gives the exit code. */
      async stop(signal = "SIGTERM") {
        running.delete(server);
        child.kill(signal);
        return (await exited)[0];
      },
    };
    running.add(server);
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (server[stream] += chunk));
    await soon(() => expect(server.stderr).toContain('"msg":"Started"'), patience);
    await soon(() => expect(server.stdout).toContain("Intray is running"));
    const started = JSON.parse(server.stderr.split("\n").find((line) => line.includes('"msg":"Started"')));
    return Object.assign(server, started, { token: /intray_\w+/.exec(server.stdout)?.[0] });
  }

  return {
    cwd,
    run,
    serve,
    async json(...args) {
      const { code, stdout, stderr } = await run([...args, "--json"]);
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    async remove() {
      await Promise.all([...running].map((server) => server.stop("SIGKILL")));
      rmSync(cwd, { recursive: true });
    },
  };
}

const mostReal = serverKinds.at(-1) ?? inProcess;

/** Each of this suite's kinds of mail server on SQLite, and the most real one on PostgreSQL too. */
export const storyKinds = [
  ...serverKinds,
  ...(hasPostgres ? [{ ...mostReal, name: `${mostReal.name}, with PostgreSQL`, database: startPostgres }] : []),
];

/** The built program on mail servers of this kind, with the same staff as the office of `office.ts`. */
export async function openLiveOffice(kind, settings = {}) {
  const [servers, dns, database] = await Promise.all([kind.start(), startDns(), kind.database?.()]);
  const program = install(database && { DATABASE_URL: database.url });
  const env = {
    INTRAY_ADDRESS: servers.address,
    INTRAY_IMAP_URL: servers.imapUrl,
    INTRAY_SMTP_URL: servers.smtpUrl,
    INTRAY_AUTHSERV_ID: AUTHSERV_ID,
    INTRAY_DNS_SERVER: dns.server,
    ...settings,
  };
  const office = {
    ...{ servers, dns, database, env, program, live: true, now: () => new Date(), settle: async () => {} },
    request: (path, init) => fetch(`${office.server.url}${path}`, init),
    health: async () => (await office.request("/healthz")).json(),
    async start(more) {
      office.server = await program.serve({ ...env, ...more });
    },
    post: (raw, from) => servers.send(raw, { from, to: [servers.address] }),
    /** Gives a function that waits for the fates of the next `count` mails. */
    async watch() {
      const { cursor } = await office.owner.must("GET", "/v1/mail?fate=duplicate&limit=500");
      return async (count = 1) => {
        const fates = async () => (await office.owner.must("GET", `/v1/mail?since=${cursor}&limit=500`)).mail;
        await expect.poll(async () => (await fates()).length).toBeGreaterThanOrEqual(count);
        return fates();
      };
    },
    async deliver(raw, { from }) {
      const fates = await office.watch();
      await office.post(raw, from);
      return (await fates())[0];
    },
    /** The kinds of all mail that was queued for a member about a task. */
    queued: async (who, task) =>
      (await office.outbox()).filter((mail) => mail.to === who.name && mail.task === task.id).map(({ kind }) => kind),
    async close() {
      await program.remove();
      await Promise.all([servers.stop(), dns.stop(), database?.stop()]);
    },
  };
  try {
    await office.start();
    await soon(async () => expect(await office.health()).toEqual({ imap: "ok", smtp: "ok" }));
    return await withStaff(office, office.server.token);
  } catch (error) {
    await office.close();
    throw error;
  }
}
