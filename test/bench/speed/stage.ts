// What every work runs beside: Dovecot, the SMTP sink, the bare libraries' process and, if asked for, PostgreSQL.

import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { startPostgres } from "../../support/databases.ts";
import { startMailstackServers } from "../../support/mailstack.ts";
import { startSink } from "./sink.ts";

export async function startStage({ postgres, ...options }) {
  const servers = await startMailstackServers({ address: "intray@gateway.test", password: "pass" });
  const database = postgres ? await startPostgres() : undefined;
  const sink = await startSink();
  let bare = startBare();
  return {
    ...options,
    imapPort: servers.imapPort,
    mailFolder: join(dirname(servers.extras.tls.caFile), "mail"),
    postgres: database?.url,
    sink,
    /** Runs one of the works of bare.mjs. */
    bare: (name, input) => bare.run(name, input),
    /** Or the program's commits would wait for Dovecot's files, which in real life are on another machine. */
    settleDisk: () => execFileSync("sync"),
    renewBare() {
      bare.stop();
      bare = startBare();
    },
    async stop() {
      bare.stop();
      await Promise.all([sink.stop(), servers.stop(), database?.stop()]);
    },
  };
}

function startBare() {
  const child = fork(new URL("bare.mjs", import.meta.url), { execArgv: [], serialization: "advanced" });
  const died = once(child, "exit").then(() => Promise.reject(new Error("The bare libraries' process ended")));
  died.catch(() => {});
  return {
    async run(name, input) {
      child.send([name, input]);
      return (await Promise.race([once(child, "message"), died]))[0].result;
    },
    stop: () => child.kill(),
  };
}
