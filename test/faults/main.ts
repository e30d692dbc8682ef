// The long run, as `npm run faults`.

import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { allDatabases } from "../support/databases.ts";
import { realServers } from "../support/real-servers.ts";
import { faults } from "./faults.ts";
import { runFaults } from "./run.ts";
import { summary } from "./summary.ts";

function whole(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const command = new Command("npm run faults --")
  .addOption(new Option("--database <name>", "only this one").choices(["sqlite", "postgresql"]))
  .option("--seed <number>", "chooses the stories and the faults", whole, randomInt(1_000_000))
  .option("--mails <count>", "the least that members send", whole, 10_000)
  .option("--faults <count>", "how many are caused", whole, 200)
  .addOption(new Option("--only <kind>", "cause only this kind of fault").choices(Object.keys(faults)))
  .option("--plant", "plant losses at the end, which the checks must find")
  .parse();
const { database, ...options } = command.opts();

if (!realServers) command.error("This needs Dovecot 2.3, Postfix and root. See docs/faults.md.");
const needsPostgres = faults[options.only]?.needsPostgres;
if (needsPostgres && database === "sqlite") command.error(`"${options.only}" needs --database postgresql.`);
const kinds = ["sqlite", "postgresql"]
  .filter((name) => (database ? name === database : !needsPostgres || name !== "sqlite"))
  .map(
    (name) =>
      allDatabases.find((kind) => kind.name.toLowerCase() === name) ??
      command.error("PostgreSQL is not installed. Install it, or give --database sqlite."),
  );

const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupted.abort());

function onFault({ kind, from, to }, ledger) {
  console.error(
    `${ledger.faults.length}/${options.faults} ${kind}, ${((to - from) / 1000).toFixed(1)} s, ${ledger.mails.length} mails`,
  );
}

try {
  for (const kind of kinds) {
    console.log(`${kind.name}: ${options.mails} mails and ${options.faults} faults, with --seed ${options.seed}`);
    const report = await runFaults(kind, { ...options, onFault, signal: interrupted.signal });
    console.log(`\n${summary(report)}\n`);
    if (!report.passed) process.exitCode = 1;
  }
} catch (error) {
  if (!interrupted.signal.aborted) throw error;
  process.exitCode = 130;
}
